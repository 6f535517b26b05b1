//! Choices and looks as text, which reads back as the same value.

use std::{fmt, str::FromStr};

use super::{Choice, Look, Paint, look::Layer};
use crate::{
    Error, Result,
    quoting::{bare, quoted, unquoted},
};

impl Choice {
    fn parse(range: String, value: &str) -> Result<Self> {
        let value = value.trim();
        let list = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        Ok(match list.filter(|list| list.split_whitespace().all(|color| color.starts_with('#'))) {
            Some(list) => Self::colors(range, list.split_whitespace().map(str::parse).collect::<Result<Vec<_>>>()?),
            None if value.starts_with('#') => Self::color(range, value.parse()?),
            None => Self::ramp(range, unquoted(value)),
        })
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fault = || Error::Input(format!("`{text}` is not RANGE=RAMP"));
        let (range, value) = text.split_once(bare('=')).ok_or_else(fault)?;
        Self::parse(unquoted(range), value)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}=", quoted(&self.range))?;
        match &self.paint {
            Paint::Ramp(name) => f.write_str(&quoted(name)),
            Paint::Key(color) => color.fmt(f),
            Paint::Colors(colors) => write!(f, "[{}]", joined(colors, " ")),
        }
    }
}

impl FromStr for Look {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if weighted(text).is_none() {
            return choices(text);
        }
        let parts = text.trim_end().strip_suffix(')').and_then(|text| text.split(bare(')')).map(weighted).collect());
        let fault = || Error::Input(format!("`{text}` is not a fade; write 0.75 (faction=red) 0.25 (faction=blue)"));
        let parts: Vec<_> = parts.ok_or_else(fault)?;
        let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
        if !(parts.iter().all(|&(weight, _)| weight > 0.0) && (total - 1.0).abs() < 1e-3) {
            return Err(Error::Input(format!("the shares of the fade `{text}` must be above 0, and add up to 1")));
        }
        let layer = |(weight, text)| Ok(Layer { weight, choices: choices(text)?.choices().cloned().collect() });
        Ok(Self::mixed(parts.into_iter().map(layer).collect::<Result<Vec<_>>>()?))
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weighted = |layer: &Layer| format!("{} ({})", layer.weight, joined(&layer.choices, ","));
        match self.layers.as_slice() {
            [layer] => f.write_str(&joined(&layer.choices, ",")),
            layers => f.write_str(&joined(layers.iter().map(weighted), " ")),
        }
    }
}

/// The number before a bracket, and the text after it.
fn weighted(text: &str) -> Option<(f64, &str)> {
    let (weight, rest) = text.split_once('(')?;
    Some((weight.trim().parse().ok()?, rest))
}

fn choices(text: &str) -> Result<Look> {
    text.split(bare(',')).filter(|choice| !choice.trim().is_empty()).map(str::parse).collect()
}

fn joined(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

#[cfg(feature = "serde")]
impl serde::Serialize for Look {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Look {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "a look: \"RANGE=RAMP,...\", or a map of ranges to ramps")]
        enum Written {
            Text(String),
            Map(std::collections::BTreeMap<String, String>),
        }
        // A binary format cannot say which it holds.
        let written = match deserializer.is_human_readable() {
            true => Written::deserialize(deserializer)?,
            false => Written::Text(String::deserialize(deserializer)?),
        };
        match written {
            Written::Text(text) => text.parse(),
            Written::Map(map) => map.iter().map(|(range, value)| Choice::parse(range.trim().into(), value)).collect(),
        }
        .map_err(serde::de::Error::custom)
    }
}
