//! The parts of the palette texture. Each holds every pack's share, in turn.
//!
//! ```text
//! fixed colours | links | range numbers: cycling, row | each look's row | each look's cycling shades | reduced pictures
//! ```
//!
//! An index leads to a fixed colour, to a place in the look's row, or to a link. A link is a column
//! and an alpha, and the columns are the cycling shades and then the row.

use super::{loaded::Loaded, ranges::Ranges};
use crate::{Color, pack::Link, palette::Entry, sprite::RangeKey};

/// How many entries each part has. The last two are for one look.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sections {
    pub fixed: usize,
    pub links: usize,
    pub cycling: usize,
    pub row: usize,
}

impl Sections {
    pub fn of<'a>(packs: impl Iterator<Item = &'a Loaded>) -> Self {
        packs.fold(Self::default(), Self::with)
    }

    pub fn with(self, loaded: &Loaded) -> Self {
        Self {
            fixed: self.fixed + loaded.pack.catalog.fixed.len(),
            links: self.links + loaded.row.links.len(),
            cycling: self.cycling + loaded.row.cycling.len(),
            row: self.row + loaded.row.entries.len(),
        }
    }

    /// The entries of a texture with rows for so many looks.
    pub fn len(self, looks: usize) -> usize {
        self.fixed + self.links + (self.cycling + self.row) * (looks + 1)
    }

    /// How many looks a texture of so many entries has rows for.
    pub fn rows_within(self, entries: usize) -> usize {
        let free = entries.checked_sub(self.len(0));
        free.map_or(0, |free| free.checked_div(self.cycling + self.row).unwrap_or(u32::MAX as usize))
    }

    pub fn row_start(self, look: usize) -> usize {
        self.len(0) + self.row * look
    }

    /// The links and the range numbers, which no look or scheme changes.
    pub fn tables(self, packs: &[Loaded], ranges: &Ranges) -> Vec<Color> {
        let (mut links, mut cycling, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for loaded in packs {
            let column =
                |link: &Link| link.place as usize + if link.cycles { cycling.len() } else { self.cycling + row.len() };
            links.extend(
                loaded.row.links.iter().map(|link| Color::from_bits(column(link) as u32).with_alpha(link.alpha)),
            );

            let numbers = loaded.pack.palette().all_ranges().map(|range| ranges.number(RangeKey::of(range.name())));
            let numbers: Vec<_> = numbers.map(|number| Color::from_bits(number.unwrap_or(0))).collect();
            let number = |entry: &Entry| numbers[usize::from(entry.range)];
            cycling.extend(loaded.row.cycling.iter().map(number));
            row.extend(loaded.row.entries.iter().map(number));
        }
        [links, cycling, row].concat()
    }
}
