//! Tints as text, which reads back as the same value.

use std::{fmt, str::FromStr};

use super::{Reach, Tint, TintMode, unit};
use crate::{
    Error, Result,
    quoting::{bare, quoted, unquoted},
};

impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode() {
            None => write!(f, "none"),
            Some(TintMode::Modulate(color)) => write!(f, "modulate:{color}"),
            Some(TintMode::Add(color)) => write!(f, "add:{color}"),
            Some(TintMode::ModulateAdd(color)) => write!(f, "modulate-add:{color}"),
            Some(TintMode::Overlay(color)) => write!(f, "overlay:{color}"),
            Some(TintMode::Fill(color)) => write!(f, "fill:{color}"),
            Some(TintMode::HueShift(degrees)) => write!(f, "hue:{}", (degrees * 1000.0).round() / 1000.0),
            Some(TintMode::Desaturate) => write!(f, "desaturate"),
        }?;
        if self.effect != self.mode().map(Self::new).unwrap_or_default().effect {
            write!(f, ",strength={:.3}", unit(self.effect.value.a))?;
        }
        match &self.reach {
            Reach::All => Ok(()),
            Reach::Only(range) => write!(f, ",only={}", quoted(range)),
            Reach::Except(range) => write!(f, ",except={}", quoted(range)),
        }
    }
}

impl FromStr for Tint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(bare(','));
        let mode = parts.next().unwrap_or_default();
        let (mode, value) = mode.split_once(':').unwrap_or((mode, ""));
        let parsed = parse_mode(mode.trim(), value.trim()).and_then(|tint| parts.try_fold(tint, apply_option));
        parsed.map_err(|error| Error::Input(format!("tint `{text}`: {error}")))
    }
}

fn parse_mode(mode: &str, value: &str) -> Result<Tint> {
    const MODES: [&str; 8] = ["none", "modulate", "add", "modulate-add", "overlay", "fill", "hue", "desaturate"];
    Ok(Tint::new(match mode {
        "none" if value.is_empty() => return Ok(Tint::default()),
        "modulate" => TintMode::Modulate(value.parse()?),
        "add" => TintMode::Add(value.parse()?),
        "modulate-add" => TintMode::ModulateAdd(value.parse()?),
        "overlay" => TintMode::Overlay(value.parse()?),
        "fill" => TintMode::Fill(value.parse()?),
        "hue" => TintMode::HueShift(number(value, -360.0, 360.0)?),
        "desaturate" if value.is_empty() => TintMode::Desaturate,
        "desaturate" => return Err(Error::input("write `desaturate` or `desaturate,strength=0.5`")),
        _ => return Err(Error::unknown("mode", mode, MODES)),
    }))
}

fn apply_option(tint: Tint, option: &str) -> Result<Tint> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    match (name.trim(), value.trim()) {
        ("strength", value) => Ok(tint.strength(number(value, 0.0, 1.0)?)),
        ("only" | "except", _) if tint.range().is_some() => Err(Error::input("a tint is kept to or from one range")),
        ("only", range) => Ok(tint.only(unquoted(range))),
        ("except", range) => Ok(tint.except(unquoted(range))),
        (name, _) => Err(Error::unknown("option", name, ["strength", "only", "except"])),
    }
}

fn number(text: &str, low: f32, high: f32) -> Result<f32> {
    let number = text.parse().ok().filter(|number| (low..=high).contains(number));
    number.ok_or_else(|| Error::Input(format!("`{text}` is not a number from {low} to {high}")))
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Tint {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Tint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
