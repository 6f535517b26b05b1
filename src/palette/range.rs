use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Choice, Cycle, Paint, generate, position};
use crate::{Color, Error, Result, limits};

pub(crate) const STAND_IN: &str = "stand-in";

/// A named set of swappable shades, with the ramps that can colour them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Range {
    pub(crate) name: String,
    pub(crate) ramps: Vec<Ramp>,
    pub(crate) source: u16,
    pub(crate) key: u16,
    pub(crate) cycle: Option<Cycle>,
    /// The slot of each shade in the palette of indexed art, or nothing.
    pub(crate) slots: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename = "Range")]
struct Unchecked {
    name: String,
    ramps: Vec<Ramp>,
    source: u16,
    key: u16,
    cycle: Option<Cycle>,
    slots: Vec<u8>,
}

impl TryFrom<Unchecked> for Range {
    type Error = Error;

    fn try_from(Unchecked { name, ramps, source, key, cycle, slots }: Unchecked) -> Result<Self> {
        let range = Self { name, ramps, source, key, cycle, slots };
        range.validate().map(|()| range)
    }
}

/// One named list of colours for a range: a colour for each shade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    /// Its name within the range.
    pub name: String,
    /// A colour for each shade.
    pub colors: Vec<Color>,
}

impl Range {
    /// Its name in the manifest.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The ramps, in manifest order.
    pub fn ramps(&self) -> &[Ramp] {
        &self.ramps
    }

    /// The ramp called `name`.
    pub fn ramp(&self, name: &str) -> Result<&Ramp> {
        Ok(&self.ramps[self.ramp_number(name)?])
    }

    /// The ramp that the art is drawn in.
    pub fn source(&self) -> &Ramp {
        &self.ramps[usize::from(self.source)]
    }

    /// The shade that a single colour stands for, from 0.
    pub fn key(&self) -> usize {
        self.key.into()
    }

    /// Whether each sheet has ramps of its own, from the manifest's `beside`. This range then has all their names, and
    /// no colours. [`Pack::ranges_on`](crate::Pack::ranges_on) gives a sheet's.
    pub fn is_per_sheet(&self) -> bool {
        self.shades() == 0
    }

    /// Whether its colours change with time.
    pub fn cycles(&self) -> bool {
        self.cycle.is_some()
    }

    /// A [`Choice`] of each ramp, in manifest order. A source ramp called `stand-in` is left out: it has
    /// the colours that `learn` drew new art in, and is no team.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.teams().map(|(_, ramp)| self.choice_of(ramp))
    }

    pub(crate) fn choice_of(&self, ramp: &Ramp) -> Choice {
        Choice::ramp(self.name.clone(), ramp.name.clone())
    }

    /// The ramps of [`choices`](Self::choices), with their numbers.
    pub(crate) fn teams(&self) -> impl Iterator<Item = (usize, &Ramp)> + Clone {
        let has_stand_in = self.ramps.len() > 1 && self.source().name.trim_end_matches('_') == STAND_IN;
        self.ramps.iter().enumerate().filter(move |&(number, _)| !has_stand_in || number != usize::from(self.source))
    }

    /// A ramp shaded like the source ramp, whose key shade is `color`.
    ///
    /// Only a colour too near black or white to leave room for the other shades is moved. A shade that
    /// most ramps leave alone, such as the whites of eyes in a range of skins, keeps its colour.
    pub fn generate(&self, color: Color) -> Vec<Color> {
        if self.is_per_sheet() {
            return Vec::new();
        }
        let kept: Vec<_> =
            (0..self.shades()).map(|shade| self.usual_color(shade).filter(|_| shade != self.key())).collect();
        let changing = self.source().colors.iter().zip(&kept).filter(|(_, kept)| kept.is_none());
        let key = kept[..self.key()].iter().filter(|kept| kept.is_none()).count();
        let mut generated = generate::ramp(&Vec::from_iter(changing.map(|(&color, _)| color)), key, color).into_iter();
        kept.into_iter().filter_map(|kept| kept.map(|kept| kept.faded(color.a)).or_else(|| generated.next())).collect()
    }

    /// The colour that a shade has in three quarters of the first few teams, if there are at least three.
    fn usual_color(&self, shade: usize) -> Option<Color> {
        const SAMPLE: usize = 12;
        // A manifest's one-colour ramps are still waiting to be generated.
        let whole = self.teams().map(|(_, ramp)| &ramp.colors).filter(|colors| colors.len() == self.shades());
        let colors = whole.take(SAMPLE).map(|colors| colors[shade]);
        let teams = colors.clone().count();
        let is_usual = |color: &Color| colors.clone().filter(|other| other == color).count() * 4 >= teams * 3;
        colors.clone().take(SAMPLE / 4 + 1).find(is_usual).filter(|_| teams >= 3)
    }

    pub(crate) fn shades(&self) -> usize {
        self.source().colors.len()
    }

    /// How many steps its colours have moved.
    pub(crate) fn phase(&self, seconds: f64) -> f64 {
        self.cycle.map_or(0.0, |cycle| cycle.phase(seconds, self.shades()))
    }

    pub(crate) fn ramp_number(&self, name: &str) -> Result<usize> {
        position("ramp", name, &self.ramps, |ramp| &ramp.name).map_err(|error| self.about(error))
    }

    pub(crate) fn check(&self, paint: &Paint) -> Result<()> {
        match paint {
            Paint::Ramp(name) => self.ramp_number(name).map(drop),
            Paint::Colors(colors) => self.check_length(colors),
            Paint::Key(_) => Ok(()),
        }
    }

    /// The paint's colour for each shade, or `None` if it does not suit this range.
    pub(crate) fn colors<'a>(&'a self, paint: &'a Paint) -> Option<Cow<'a, [Color]>> {
        match paint {
            Paint::Ramp(name) => self.ramps.iter().find(|ramp| ramp.name == *name).map(|ramp| Cow::from(&ramp.colors)),
            Paint::Colors(colors) => (colors.len() == self.shades()).then(|| colors.into()),
            Paint::Key(color) => Some(self.generate(*color).into()),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        limits::check(self.ramps.len(), limits::RAMPS, "ramps in a range")?;
        if usize::from(self.source) >= self.ramps.len() || self.key() >= self.shades().max(1) {
            return Err(self.about(Error::input("its source ramp or key shade is missing")));
        }
        limits::check(self.shades(), limits::SHADES, "shades in a range")?;
        self.ramps.iter().try_for_each(|ramp| self.check_length(&ramp.colors))
    }

    pub(crate) fn check_length(&self, colors: &[Color]) -> Result<()> {
        if self.is_per_sheet() && !colors.is_empty() {
            return Err(self.about(Error::Usage(format!("no sheet's palette has {} colours", colors.len()))));
        }
        if colors.len() != self.shades() {
            let cause = format!("a ramp needs {} colours, like the source ramp, not {}", self.shades(), colors.len());
            return Err(self.about(Error::Usage(cause)));
        }
        Ok(())
    }

    /// Fails if it [is per sheet](Self::is_per_sheet), and so has no colours to work with.
    pub(crate) fn require_shades(&self) -> Result<()> {
        if self.is_per_sheet() {
            return Err(self
                .about(Error::Usage("this needs one set of shades, and with `beside` each sheet has its own".into())));
        }
        Ok(())
    }

    fn about(&self, error: Error) -> Error {
        error.about(format_args!("range `{}`", self.name))
    }
}
