//! A classic palette: one list of entries that index images count through.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use png::{BitDepth, ColorType};

use crate::{
    Appearance, Color, Image, Look, Pack, Range, Result, Sheet,
    convert::output::Png,
    memory,
    pack::{Ink, MaskInk, Meaning},
    palette::Entry,
};

/// A longer row of a palette image goes on in the next line. Twin of the shift in `shaders/export.wgsl`.
const LINE: usize = 2048;

/// What a sheet's pixels stand for.
pub(super) struct Survey<'a> {
    /// At home in the source ramps. The sheet's default look becomes a row of its own.
    pub inks: Vec<Ink>,
    pub default_look: Look,
    pub ranges: Vec<&'a Range>,
}

pub(super) struct Table {
    entries: Vec<Ink>,
    indices: HashMap<Ink, u32>,
}

impl<'a> Survey<'a> {
    pub fn of(pack: &'a Pack, sheet: &Sheet) -> Self {
        let plain = pack.images_of(sheet).flat_map(|image| image.histogram(pack));
        let mut inks: Vec<Ink> = plain.map(|(meaning, _)| meaning.into()).collect();
        let mut masked = HashSet::default();
        for frame in sheet.frames.iter().filter(|frame| frame.is_masked()) {
            let note = |ink| {
                inks.extend(masked.insert(ink).then_some(ink));
                0
            };
            frame.numbered_inks(pack, note).for_each(drop);
        }
        let homes: BTreeSet<_> = inks.iter().flat_map(shades_of).map(|entry| (entry.range, entry.home)).collect();
        let homes = homes.iter().map(|&(range, home)| (pack.palette().numbered(range), home));
        let chosen = homes.clone().filter(|(range, home)| range.source != *home);
        Self {
            inks: inks.into_iter().map(|ink| at_source(pack, ink)).collect(),
            default_look: chosen.map(|(range, home)| range.choice_of(&range.ramps[usize::from(home)])).collect(),
            ranges: homes.map(|(range, _)| range).collect(),
        }
    }
}

/// Its own shade, if it is one, and then each mask's.
fn shades_of(ink: &Ink) -> impl Iterator<Item = Entry> {
    let own = if let Meaning::Shade(entry) = ink.base { Some(entry) } else { None };
    own.into_iter().chain(ink.masks.iter().flatten().map(|mask| mask.key))
}

fn at_source(pack: &Pack, Ink { base, masks }: Ink) -> Ink {
    let moved = |entry: Entry| Entry { home: pack.palette().numbered(entry.range).source, ..entry };
    Ink {
        base: if let Meaning::Shade(entry) = base { Meaning::Shade(moved(entry)) } else { base },
        masks: masks.map(|mask| mask.map(|mask| MaskInk { key: moved(mask.key), ..mask })),
    }
}

impl Table {
    /// Clear, then each of `inks` once. `None` if that is more than `most`.
    pub fn within(most: usize, inks: impl IntoIterator<Item = Ink>) -> Option<Self> {
        let mut table = Self { entries: Vec::new(), indices: HashMap::default() };
        for ink in [Meaning::Fixed(Color::CLEAR).into()].into_iter().chain(inks) {
            table.indices.entry(ink).or_insert_with(|| {
                table.entries.push(ink);
                table.entries.len() as u32 - 1
            });
            if table.entries.len() > most {
                return None;
            }
        }
        Some(table)
    }

    pub fn lines_per_row(&self) -> usize {
        self.entries.len().div_ceil(LINE)
    }

    /// The colour of each entry, with a row for each look.
    pub fn image(&self, pack: &Pack, looks: &[Look]) -> Result<Image> {
        let shades: Vec<_> = self.entries.iter().flat_map(shades_of).collect();
        let width = self.entries.len().min(LINE);
        let mut image = Image::try_new(width as u32, (looks.len() * self.lines_per_row()) as u32)?;
        for (pixels, look) in image.pixels_mut().chunks_mut(width * self.lines_per_row()).zip(looks) {
            let mut colors = Appearance::from(look.clone()).row(pack.palette(), &shades).into_iter();
            let mut next = || colors.next().unwrap_or_default();
            for (pixel, ink) in pixels.iter_mut().zip(&self.entries) {
                let base = if let Meaning::Fixed(color) = ink.base { color } else { next() };
                let mut rgb = base.encoded();
                for &MaskInk { mix, key, texel } in ink.masks.iter().flatten() {
                    let team = next();
                    rgb = mix.apply(rgb, texel, team.encoded(), mix.strength(team, pack.palette().source_color(key)));
                }
                *pixel = Color::from_encoded(rgb).with_alpha(base.a);
            }
        }
        Ok(image)
    }

    /// What white stands for in an index image.
    pub fn max_index(&self) -> u32 {
        (1 << (8 * self.index_bytes())) - 1
    }

    fn index_bytes(&self) -> usize {
        match self.entries.len() {
            ..=256 => 1,
            257..=65_536 => 2,
            _ => 3,
        }
    }

    /// A sheet whose pixels are indices: in grey, or in RGB if two bytes are too few.
    pub fn index_png(&self, pack: &Pack, sheet: &Sheet) -> Result<Vec<u8>> {
        let (bytes, stride) = (self.index_bytes(), sheet.size[0] as usize);
        let mut samples = memory::zeroed::<u8>(stride * sheet.size[1] as usize * bytes)?;
        for (frame, art) in sheet.frames.iter().filter_map(|frame| Some((frame, frame.art?))) {
            let ([left, top], [columns, rows]) = (frame.corner_of(art), art.area(pack));
            let mut indices = frame.numbered_inks(pack, |ink| self.indices[&at_source(pack, ink)]);
            for y in top..top + rows.len() {
                let row = &mut samples[(y * stride + left) * bytes..][..columns.len() * bytes];
                for (sample, index) in row.chunks_exact_mut(bytes).zip(&mut indices) {
                    sample.copy_from_slice(&index.to_be_bytes()[4 - bytes..]);
                }
            }
        }
        let format = match bytes {
            1 => (ColorType::Grayscale, BitDepth::Eight),
            2 => (ColorType::Grayscale, BitDepth::Sixteen),
            _ => (ColorType::Rgb, BitDepth::Eight),
        };
        Png { size: sheet.size, format }.generated_from(|write| write(&samples))
    }
}
