//! A classic palette: one list of entries that index images count through.

use std::collections::{BTreeSet, HashMap};

use png::{BitDepth, ColorType};

use crate::{
    Appearance, Choice, Color, Image, Look, Pack, Result, Sheet,
    convert::output::Png,
    memory,
    pack::{Meaning, Transpose},
    palette::Entry,
};

/// A longer row of a palette image goes on in the next line. Twin of the shift in `shaders/export.wgsl`.
const LINE: usize = 2048;

pub(super) struct Table {
    entries: Vec<Meaning>,
    indices: HashMap<Meaning, usize>,
}

/// What a sheet's texels stand for. Its default look is taken out, to become a row of its own.
pub(super) fn survey(pack: &Pack, sheet: &Sheet) -> (Vec<Meaning>, Look) {
    let meanings: Vec<_> =
        pack.images_of(sheet).flat_map(|image| image.histogram(pack)).map(|(meaning, _)| meaning).collect();
    let home = |meaning: &Meaning| match *meaning {
        Meaning::Shade(entry) if at_source(pack, *meaning) != *meaning => Some((entry.range, entry.home)),
        _ => None,
    };
    let homes: BTreeSet<_> = meanings.iter().filter_map(home).collect();
    let choice = |(range, home): (u16, u16)| -> Option<Choice> {
        let range = pack.palette().numbered(range);
        range.ramps.get(usize::from(home)).map(|ramp| range.choice_of(ramp))
    };
    (
        meanings.into_iter().map(|meaning| at_source(pack, meaning)).collect(),
        homes.into_iter().filter_map(choice).collect(),
    )
}

fn at_source(pack: &Pack, meaning: Meaning) -> Meaning {
    match meaning {
        Meaning::Shade(entry) => Meaning::Shade(Entry { home: pack.palette().numbered(entry.range).source, ..entry }),
        fixed => fixed,
    }
}

impl Table {
    /// Clear, then each of `meanings` once.
    pub fn new(meanings: impl IntoIterator<Item = Meaning>) -> Self {
        let mut table = Self { entries: Vec::new(), indices: HashMap::new() };
        for meaning in [Meaning::Fixed(Color::CLEAR)].into_iter().chain(meanings) {
            table.indices.entry(meaning).or_insert_with(|| {
                table.entries.push(meaning);
                table.entries.len() - 1
            });
        }
        table
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn lines_per_row(&self) -> usize {
        self.len().div_ceil(LINE)
    }

    /// The colour of each entry, with a row for each look.
    pub fn image(&self, pack: &Pack, looks: &[(String, Look)]) -> Result<Image> {
        let shade = |meaning: &Meaning| if let Meaning::Shade(entry) = *meaning { Some(entry) } else { None };
        let shades: Vec<_> = self.entries.iter().filter_map(shade).collect();
        let width = self.len().min(LINE);
        let mut image = Image::try_new(width as u32, (looks.len() * self.lines_per_row()) as u32)?;
        for (pixels, (_, look)) in image.pixels_mut().chunks_mut(width * self.lines_per_row()).zip(looks) {
            let mut colors = Appearance::from(look.clone()).row(pack.palette(), &shades).into_iter();
            for (pixel, meaning) in pixels.iter_mut().zip(&self.entries) {
                *pixel = if let Meaning::Fixed(color) = *meaning { color } else { colors.next().unwrap_or_default() };
            }
        }
        Ok(image)
    }

    /// What white stands for in an index image.
    pub fn max_index(&self) -> u16 {
        if self.len() > 256 { u16::MAX } else { u8::MAX.into() }
    }

    /// A sheet in grey, where each value is an index.
    pub fn index_png(&self, pack: &Pack, sheet: &Sheet) -> Result<Vec<u8>> {
        let (indices, is_wide) = (self.indices_of(pack, sheet)?, self.max_index() == u16::MAX);
        let format = (ColorType::Grayscale, if is_wide { BitDepth::Sixteen } else { BitDepth::Eight });
        let samples = |row: &[u16]| -> Vec<u8> {
            match is_wide {
                true => row.iter().flat_map(|index| index.to_be_bytes()).collect(),
                false => row.iter().map(|&index| index as u8).collect(),
            }
        };
        Png { size: sheet.size, format }
            .generated_from(|write| indices.chunks(1 << 16).try_for_each(|part| write(&samples(part))))
    }

    /// The index of each pixel of a sheet, row by row.
    fn indices_of(&self, pack: &Pack, sheet: &Sheet) -> Result<Vec<u16>> {
        let stride = sheet.size[0] as usize;
        let mut pixels = memory::zeroed(stride * sheet.size[1] as usize)?;
        for (frame, art) in sheet.frames.iter().filter_map(|frame| Some((frame, frame.art?))) {
            let image = &pack.catalog.images[art.image as usize];
            let mut known = vec![None; image.depth.capacity()];
            let renumber = |own: usize| {
                *known[own].get_or_insert_with(|| self.indices[&at_source(pack, image.meaning(pack, own))] as u16)
            };
            let mut columns: Vec<u16> = memory::zeroed(image.area())?;
            columns.iter_mut().zip(image.indices(pack).map(renumber)).for_each(|(place, index)| *place = index);
            let [x, y] = frame.corner_of(art);
            let transpose = Transpose { size: image.size.map(usize::from), flip: art.flip, stride };
            transpose.run(&columns, &mut pixels[y * stride + x..], |index| index);
        }
        Ok(pixels)
    }
}
