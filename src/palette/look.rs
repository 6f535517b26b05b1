use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
};

use serde::{Deserialize, Serialize};

use super::{Palette, Range};
use crate::{Color, Error, Result};

/// The colours for one range. The constants that a build script generates for ramps are these.
///
/// As text it is `faction=red`, `faction=#3c9b4a` for a generated ramp, or `faction=[#102030 #405060]`
/// for your own colours. A name with any of `,="()[#` goes in double quotes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub(crate) range: Cow<'static, str>,
    pub(crate) paint: Paint,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
        let ranges = palettes.clone().flat_map(Palette::all_ranges);
        let mut outcomes = ranges.filter(|range| range.name == self.range).map(|range| range.check(&self.paint));
        let first = outcomes
            .next()
            .ok_or_else(|| Error::unknown("range", &self.range, palettes.flat_map(Palette::ranges).map(Range::name)))?;
        first.or_else(|error| outcomes.find(Result::is_ok).unwrap_or(Err(error)))
    }
}

/// A choice of ramp for some or all ranges. The rest keep each sheet's default.
///
/// A look goes by names, so it applies to any pack. As text it is `faction=red,skintone=dark`, and a fade
/// `0.75 (faction=red) 0.25 (faction=blue)`. With the `serde` feature it serialises as that text, and also
/// deserialises from a map of ranges to ramps. The order of its choices makes no difference.
///
/// ```
/// use palswap::{Choice, Look};
///
/// let look = Look::from([Choice::ramp("faction", "red"), Choice::ramp("skintone", "dark")]);
/// assert_eq!(look, "faction=red, skintone=dark".parse()?);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    /// One, or more during a fade. They are in order of their choices, so that equal looks compare equal.
    pub(crate) layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// Above 0. A look's weights add up to 1.
    pub weight: f64,
    /// In order of range.
    pub choices: Vec<Choice>,
}

impl Eq for Layer {}

impl Hash for Layer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.weight.to_bits(), &self.choices).hash(state);
    }
}

impl Look {
    /// This look with one range chosen anew.
    #[must_use]
    pub fn with(mut self, choice: Choice) -> Self {
        for Layer { choices, .. } in &mut self.layers {
            match choices.binary_search_by(|old| old.range.cmp(&choice.range)) {
                Ok(place) => choices[place] = choice.clone(),
                Err(place) => choices.insert(place, choice.clone()),
            }
        }
        Self::mixed(self.layers)
    }

    /// A cross-fade that is `from` at 0 and `to` at 1, mixed on encoded values. `from` can be the last
    /// frame's fade, to ease towards `to` in steps of any size.
    pub fn fade(from: impl Into<Self>, to: impl Into<Self>, amount: f32) -> Self {
        let amount = if amount > 0.0 { f64::from(amount.min(1.0)) } else { 0.0 };
        let shared_out = |look: Self, share: f64| {
            look.layers.into_iter().map(move |layer| Layer { weight: layer.weight * share, ..layer })
        };
        let mut layers =
            Self::mixed(shared_out(from.into(), 1.0 - amount).chain(shared_out(to.into(), amount)).collect()).layers;
        // Layers too faint to see would pile up, but one that is only starting must stay to grow.
        let faintest = (amount.min(1.0 - amount) / 100.0).min(1e-4);
        layers.retain(|layer| layer.weight > faintest);
        let total: f64 = layers.iter().map(|layer| layer.weight).sum();
        layers.iter_mut().for_each(|layer| layer.weight /= total);
        Self { layers }
    }

    /// Puts layers in order, and merges equal ones.
    pub(super) fn mixed(mut layers: Vec<Layer>) -> Self {
        layers.sort_by(|a, b| a.choices.cmp(&b.choices));
        layers.dedup_by(|next, kept| {
            let is_same = next.choices == kept.choices;
            kept.weight += if is_same { next.weight } else { 0.0 };
            is_same
        });
        if let [only] = layers.as_mut_slice() {
            only.weight = 1.0;
        }
        Self { layers }
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.layers.iter().flat_map(|layer| &layer.choices)
    }

    /// Fails unless each choice suits one of the palettes.
    pub(crate) fn check<'a>(&self, palettes: impl Iterator<Item = &'a Palette> + Clone) -> Result<()> {
        self.choices().try_for_each(|choice| choice.check(palettes.clone()))
    }
}

/// The look that chooses nothing.
impl Default for Look {
    fn default() -> Self {
        Self { layers: vec![Layer { weight: 1.0, choices: Vec::new() }] }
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
