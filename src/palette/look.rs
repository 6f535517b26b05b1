use std::{borrow::Cow, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Palette, Range};
use crate::{Color, Error, Result};

/// The colours for one range. The constants that a build script generates for ramps are these.
///
/// As text it is `faction=red`, or `faction=#3c9b4a` for a generated ramp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub(crate) range: Cow<'static, str>,
    pub(crate) paint: Paint,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Paint {
    Ramp(Cow<'static, str>),
    Key(Color),
    Colors(Vec<Color>),
}

impl Choice {
    /// [`Choice::ramp`], for constants.
    pub const fn named(range: &'static str, ramp: &'static str) -> Self {
        Self { range: Cow::Borrowed(range), paint: Paint::Ramp(Cow::Borrowed(ramp)) }
    }

    /// One of the palette's ramps.
    pub fn ramp(range: impl Into<Cow<'static, str>>, ramp: impl Into<Cow<'static, str>>) -> Self {
        Self { range: range.into(), paint: Paint::Ramp(ramp.into()) }
    }

    /// A ramp generated from one colour, as [`Range::generate`](crate::Range::generate) makes it.
    pub fn color(range: impl Into<Cow<'static, str>>, color: Color) -> Self {
        Self { range: range.into(), paint: Paint::Key(color) }
    }

    /// A ramp of the caller's own, with a colour for each shade.
    pub fn colors(range: impl Into<Cow<'static, str>>, colors: impl Into<Vec<Color>>) -> Self {
        Self { range: range.into(), paint: Paint::Colors(colors.into()) }
    }

    /// The name of the range that this colours.
    pub fn range(&self) -> &str {
        &self.range
    }

    /// The name of the chosen ramp, if it is one of the palette's.
    pub fn ramp_name(&self) -> Option<&str> {
        match &self.paint {
            Paint::Ramp(name) => Some(name),
            Paint::Key(_) | Paint::Colors(_) => None,
        }
    }

    /// Fails unless one of the palettes has this range, and in it this ramp.
    pub(crate) fn check<'a>(&self, palettes: impl Iterator<Item = &'a Palette> + Clone) -> Result<()> {
        let ranges = palettes.flat_map(Palette::ranges);
        let mut outcomes =
            ranges.clone().filter(|range| range.name == self.range).map(|range| range.check(&self.paint));
        let first = outcomes.next().ok_or_else(|| Error::unknown("range", &self.range, ranges.map(Range::name)))?;
        first.or_else(|error| outcomes.find(Result::is_ok).unwrap_or(Err(error)))
    }

    fn parse(range: &str, value: &str) -> Result<Self> {
        let (range, value) = (range.trim().to_owned(), value.trim());
        Ok(if value.starts_with('#') {
            Self::color(range, value.parse()?)
        } else {
            Self::ramp(range, value.to_owned())
        })
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (range, value) = text.split_once('=').ok_or_else(|| Error::Input(format!("`{text}` is not RANGE=RAMP")))?;
        Self::parse(range, value)
    }
}

/// A choice of ramp for some or all ranges. The rest keep each sheet's default.
///
/// A look goes by names, so it applies to any pack. As text it is `faction=red,skintone=dark`.
/// With the `serde` feature it deserialises from that text, or from a map of ranges to ramps.
///
/// ```
/// use palswap::{Choice, Look};
///
/// let look = Look::from([Choice::ramp("faction", "red"), Choice::ramp("skintone", "dark")]);
/// assert_eq!(look, "faction=red, skintone=dark".parse()?);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// Weighted sets of choices: one, or more during a fade.
    pub(crate) layers: Vec<(f32, Vec<Choice>)>,
}

impl Look {
    /// This look with one range chosen anew.
    #[must_use]
    pub fn with(mut self, choice: Choice) -> Self {
        for (_, choices) in &mut self.layers {
            choices.retain(|old| old.range != choice.range);
            choices.push(choice.clone());
        }
        self
    }

    /// A cross-fade that is `from` at 0 and `to` at 1, mixed on encoded values.
    pub fn fade(from: impl Into<Self>, to: impl Into<Self>, amount: f32) -> Self {
        let amount = if amount > 0.0 { amount.min(1.0) } else { 0.0 };
        let mut layers: Vec<(f32, Vec<Choice>)> = Vec::new();
        for (look, share) in [(from.into(), 1.0 - amount), (to.into(), amount)] {
            // Equal layers merge, so easing a look towards another on every frame stays small.
            for (weight, choices) in look.layers {
                match layers.iter_mut().find(|(_, known)| *known == choices) {
                    Some((total, _)) => *total += weight * share,
                    None => layers.push((weight * share, choices)),
                }
            }
        }
        layers.retain(|&(weight, _)| weight > 1e-4);
        Self { layers }
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.layers.iter().flat_map(|(_, choices)| choices)
    }
}

/// The look that chooses nothing.
impl Default for Look {
    fn default() -> Self {
        Self { layers: vec![(1.0, Vec::new())] }
    }
}

impl FromIterator<Choice> for Look {
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        choices.into_iter().fold(Self::default(), Self::with)
    }
}

impl<const N: usize> From<[Choice; N]> for Look {
    fn from(choices: [Choice; N]) -> Self {
        choices.into_iter().collect()
    }
}

impl From<Choice> for Look {
    fn from(choice: Choice) -> Self {
        [choice].into()
    }
}

impl FromStr for Look {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(',').filter(|choice| !choice.trim().is_empty()).map(str::parse).collect()
    }
}

#[cfg(feature = "serde")]
impl<'de> Deserialize<'de> for Look {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a look: \"RANGE=RAMP,...\", or a map of ranges to ramps")]
        enum Written {
            Text(String),
            Map(std::collections::BTreeMap<String, String>),
        }
        match Written::deserialize(deserializer)? {
            Written::Text(text) => text.parse(),
            Written::Map(map) => map.iter().map(|(range, value)| Choice::parse(range, value)).collect(),
        }
        .map_err(serde::de::Error::custom)
    }
}
