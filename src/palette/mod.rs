//! The master palette, and the ways of choosing colours from it.

mod appearance;
mod cycle;
mod generate;
mod look;
mod range;
mod scheme;
mod shade_index;
mod spelling;
mod text;

use serde::{Deserialize, Serialize};

pub use appearance::Appearance;
pub(crate) use appearance::{Colorist, Entry};
pub(crate) use cycle::{Cycle, turned};
#[cfg(feature = "convert")]
pub(crate) use generate::default_key;
pub(crate) use look::Paint;
pub use look::{Choice, Look};
#[cfg(feature = "convert")]
pub(crate) use range::STAND_IN;
pub use range::{Ramp, Range};
pub use scheme::Scheme;
pub(crate) use shade_index::ShadeIndex;

use crate::{Color, Error, Result, limits};

/// The master palette: its ranges, its fixed colours, and the looks and schemes that it names.
///
/// It comes from a manifest, and every [`Pack`](crate::Pack) carries its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Palette {
    #[serde(deserialize_with = "ranges_within_limit")]
    pub(crate) ranges: Vec<Range>,
    pub(crate) fixed: Option<Vec<Color>>,
    pub(crate) looks: Vec<(String, Vec<Choice>)>,
    pub(crate) schemes: Vec<(String, Scheme)>,
    /// Each sheet's own version of a range that [is per sheet](Range::is_per_sheet). They are numbered after `ranges`.
    #[serde(skip)]
    pub(crate) own: Vec<Range>,
}

impl Palette {
    /// The ranges, in manifest order.
    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// The range called `name`.
    pub fn range(&self, name: &str) -> Result<&Range> {
        Ok(&self.ranges[self.range_number(name)?])
    }

    /// The colours of `[fixed]`, or `None` if the palette is open.
    pub fn fixed(&self) -> Option<&[Color]> {
        self.fixed.as_deref()
    }

    /// The manifest's named looks.
    pub fn looks(&self) -> impl Iterator<Item = (&str, Look)> {
        self.looks.iter().map(|(name, choices)| (name.as_str(), choices.iter().cloned().collect()))
    }

    /// The look called `name`.
    pub fn look(&self, name: &str) -> Result<Look> {
        let found = position("look", name, &self.looks, |(name, _)| name)?;
        Ok(self.looks[found].1.iter().cloned().collect())
    }

    /// Fails unless this palette has every range and ramp that `look` names.
    pub fn check_look(&self, look: &Look) -> Result<()> {
        look.check([self].into_iter())
    }

    /// The manifest's named schemes.
    pub fn schemes(&self) -> impl Iterator<Item = (&str, &Scheme)> {
        self.schemes.iter().map(|(name, scheme)| (name.as_str(), scheme))
    }

    /// The scheme called `name`.
    pub fn scheme(&self, name: &str) -> Result<&Scheme> {
        Ok(&self.schemes[position("scheme", name, &self.schemes, |(name, _)| name)?].1)
    }

    /// The colour of each shade under a choice, as a scheme shows it: for swatches in a lobby.
    pub fn colors(&self, choice: &Choice, scheme: &Scheme) -> Result<Vec<Color>> {
        let appearance = Appearance { scheme: scheme.clone(), ..choice.clone().into() };
        choice.check([self].into_iter())?;
        appearance.check_spelling(self)?;
        Ok(appearance.row(self, &self.opaque_entries(self.range_number(&choice.range)?).collect::<Vec<_>>()))
    }

    /// An entry for each shade of a range, at home in the source ramp.
    pub(crate) fn opaque_entries(&self, number: usize) -> impl Iterator<Item = Entry> + use<> {
        let (home, shades) = (self.ranges[number].source, self.ranges[number].shades() as u16);
        (0..shades).map(move |shade| Entry { range: number as u16, home, shade, alpha: 255 })
    }

    /// The range that an entry names.
    #[inline]
    pub(crate) fn numbered(&self, number: u16) -> &Range {
        let number = usize::from(number);
        self.ranges.get(number).unwrap_or_else(|| &self.own[number - self.ranges.len()])
    }

    /// A range's place among the sheets' own, if it is one of those.
    #[cfg(feature = "convert")]
    pub(crate) fn own_place(&self, number: u16) -> Option<usize> {
        usize::from(number).checked_sub(self.ranges.len())
    }

    /// The manifest's ranges and the sheets' own, in order of number.
    pub(crate) fn all_ranges(&self) -> impl Iterator<Item = &Range> + Clone {
        self.ranges.iter().chain(&self.own)
    }

    /// The opaque colour that an entry is drawn in.
    pub(crate) fn source_color(&self, entry: Entry) -> Color {
        self.numbered(entry.range).source().colors[usize::from(entry.shade)]
    }

    pub(crate) fn range_number(&self, name: &str) -> Result<usize> {
        position("range", name, &self.ranges, |range| &range.name)
    }

    /// Checks what the rest of the crate relies on, for palettes read from a pack.
    pub(crate) fn validate(&self) -> Result<()> {
        limits::check(self.ranges.len(), limits::RANGES, "ranges")?;
        limits::check(self.own.len(), limits::OWN_PALETTES, "sheets with palettes of their own")?;
        self.all_ranges().try_for_each(Range::validate)
    }
}

fn ranges_within_limit<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Range>, D::Error> {
    let ranges = Vec::deserialize(deserializer)?;
    limits::check(ranges.len(), limits::RANGES, "ranges").map_err(serde::de::Error::custom)?;
    Ok(ranges)
}

/// Where the item called `name` is, or an error that suggests the nearest name.
pub(crate) fn position<T>(kind: &str, name: &str, items: &[T], name_of: impl Fn(&T) -> &str) -> Result<usize> {
    let found = items.iter().position(|item| name_of(item) == name);
    found.ok_or_else(|| Error::unknown(kind, name, items.iter().map(name_of)))
}
