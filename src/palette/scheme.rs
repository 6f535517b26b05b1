use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Choice, Paint, Palette};
use crate::{Color, Error, Result, Vision};

/// An override of how one player sees every look: other ramps, other fixed colours, or both.
///
/// ```
/// use palswap::{Choice, Color, Scheme};
///
/// // Whatever the lobby chose, I am blue and my enemy is orange.
/// let mine = Scheme::default()
///     .replace(Choice::ramp("faction", "green"), Choice::ramp("faction", "blue"))
///     .replace(Choice::ramp("faction", "teal"), Choice::color("faction", Color::hex(0xff8800)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    pub(crate) ramps: Vec<(Choice, Choice)>,
    pub(crate) fixed: BTreeMap<Color, Color>,
    pub(crate) vision: Option<Vision>,
}

impl Scheme {
    /// Shows `to` wherever a look, a sheet's default or the source ramp would show `from`.
    /// Replacements do not chain, so two ramps can trade places.
    #[must_use]
    pub fn replace(mut self, from: Choice, to: Choice) -> Self {
        self.ramps.retain(|(old, _)| *old != from);
        self.ramps.push((from, to));
        self
    }

    /// Shows `to` for the fixed pixels whose RGB is `from`'s. Its alpha multiplies theirs.
    #[must_use]
    pub fn replace_fixed(mut self, from: Color, to: Color) -> Self {
        self.fixed.insert(from.opaque(), to);
        self
    }

    /// Shows every colour, after any replacement and tint, as a colour-blind player sees it.
    #[must_use]
    pub fn simulate(self, vision: impl Into<Vision>) -> Self {
        Self { vision: Some(vision.into()), ..self }
    }

    /// The first replacement for a paint of `range` that `matches`.
    pub(crate) fn replacement(&self, range: &str, matches: impl Fn(&Paint) -> bool) -> Option<&Paint> {
        self.ramps.iter().find(|(from, _)| from.range == range && matches(&from.paint)).map(|(_, to)| &to.paint)
    }

    pub(crate) fn keeps_fixed(&self) -> bool {
        self.fixed.is_empty()
    }

    pub(crate) fn fixed_color(&self, color: Color) -> Color {
        self.fixed.get(&color.opaque()).map_or(color, |to| to.faded(color.a))
    }

    pub(crate) fn seen(&self, color: Color) -> Color {
        self.vision.map_or(color, |vision| vision.simulate(color))
    }

    /// Fails on a replacement that none of the palettes could make.
    pub(crate) fn check<'a>(&self, palettes: impl Iterator<Item = &'a Palette> + Clone) -> Result<()> {
        self.check_each(|choice| choice.check(palettes.clone()))
    }

    pub(super) fn check_each(&self, check: impl Fn(&Choice) -> Result<()>) -> Result<()> {
        self.ramps.iter().try_for_each(|(from, to)| {
            if from.range != to.range {
                return Err(Error::Usage(format!("a ramp of `{}` cannot replace one of `{}`", to.range, from.range)));
            }
            check(from).and_then(|()| check(to))
        })
    }
}
