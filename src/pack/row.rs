//! What a look costs on the GPU.
//!
//! The converter gives images tables of their own where sharing would cost bits, so soft-edged art
//! can repeat each shade thousands of times. Such art reaches its colours through links, which no
//! look changes. So does art that cycles, which leaves only the cycling shades to upload at each step.

use std::collections::{HashMap, HashSet};

use super::Pack;
use crate::palette::Entry;

/// A row this short is not worth the load that a link adds to each pixel.
const SHORT: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Row {
    /// What each look has a colour for.
    pub entries: Vec<Entry>,
    /// And every shade of each ramp that cycles.
    pub cycling: Vec<Entry>,
    /// One for each entry of [`Catalog::row`](super::Catalog::row), or none.
    pub links: Vec<Link>,
    /// By image.
    pub is_linked: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// Whether its place is in `cycling`, rather than `entries`.
    pub cycles: bool,
    pub place: u32,
    pub alpha: u8,
}

impl Row {
    pub fn of(pack: &Pack) -> Self {
        let (stored, palette) = (&pack.catalog.row, pack.palette());
        let cycles = |entry: &Entry| palette.numbered(entry.range).cycle.is_some();
        let repeats = stored.len() > SHORT && stored.len() > HashSet::<&Entry>::from_iter(stored).len() * 3 / 2;
        let mut row = Self { entries: if repeats { Vec::new() } else { stored.clone() }, ..Self::default() };
        let mut cycling_before = vec![0];
        if repeats || stored.iter().any(cycles) {
            let mut places = HashMap::new();
            for (place, entry) in (0..).zip(stored) {
                let opaque = Entry { alpha: 255, ..*entry };
                let link = if cycles(entry) {
                    let shades = palette.numbered(entry.range).shades() as u16;
                    let ramp = (0..shades).map(|shade| Entry { shade, ..opaque });
                    let start =
                        *places.entry(Entry { shade: 0, ..opaque }).or_insert_with(|| add(&mut row.cycling, ramp));
                    Link { cycles: true, place: start + u32::from(entry.shade), alpha: entry.alpha }
                } else if repeats {
                    let place = *places.entry(opaque).or_insert_with(|| add(&mut row.entries, [opaque]));
                    Link { cycles: false, place, alpha: entry.alpha }
                } else {
                    Link { cycles: false, place, alpha: 255 }
                };
                cycling_before.push(cycling_before[place as usize] + u32::from(link.cycles));
                row.links.push(link);
            }
        }
        let spans = pack.catalog.images.iter().map(|image| image.swappable.range());
        let has_cycling =
            |start: usize, end: usize| !row.links.is_empty() && cycling_before[end] > cycling_before[start];
        row.is_linked = spans.map(|span| !span.is_empty() && (repeats || has_cycling(span.start, span.end))).collect();
        row
    }

    pub fn cycling_ramps(&self) -> impl Iterator<Item = &[Entry]> {
        self.cycling.chunk_by(|_, next| next.shade > 0)
    }
}

/// Gives the place of the first.
fn add(list: &mut Vec<Entry>, entries: impl IntoIterator<Item = Entry>) -> u32 {
    let place = list.len() as u32;
    list.extend(entries);
    place
}
