use std::sync::Arc;

use rayon::prelude::*;

use super::{MAGIC, SMALLEST, VERSION, ZSTANDARD, counted, smallest, wire};
use crate::{
    Animation, Choice, Error, Palette, Range, Result, Scheme, Sheet, limits,
    pack::{Catalog, Frame, IndexImage, Mask, Pack, PackId},
    palette::Paint,
};

/// How hard to compress a pack. [`Pack::from_bytes`] opens every kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// For the builds of a working day.
    #[default]
    Fast,
    /// For shipping: a fifth to a half smaller, at a few megabytes a second.
    Best,
    /// For slow connections: up to a third smaller again, and never larger, but much slower to open.
    Smallest,
}

impl Pack {
    /// The pack as a file: the same bytes on every run and thread count.
    pub fn to_bytes(&self, compression: Compression) -> Result<Vec<u8>> {
        if compression != Compression::Smallest {
            return self.write(compression);
        }
        // Zstandard wins on art with long exact repeats, such as a tiled background.
        let (best, smallest) = rayon::join(|| self.write(Compression::Best), || self.write(compression));
        Ok(std::cmp::min_by_key(best?, smallest?, Vec::len))
    }

    fn write(&self, compression: Compression) -> Result<Vec<u8>> {
        let (catalog, stored) = (&*self.catalog, self.catalog.stored()?);
        let sections = self.sections(&stored);
        let is_smallest = compression == Compression::Smallest;
        let compress = |section: usize| match section {
            1 if is_smallest => smallest::encode_colors(&catalog.fixed),
            2 if is_smallest => smallest::encode_indices(catalog, &self.texels),
            _ => zstandard(sections[section], compression),
        };
        let compressed: Vec<_> = (0..sections.len()).into_par_iter().map(compress).collect::<Result<_>>()?;

        let mut bytes = [*MAGIC, [0; 8]].concat();
        bytes.extend(self.id().0.to_le_bytes());
        bytes.extend(if is_smallest { SMALLEST } else { ZSTANDARD }.to_le_bytes());
        for (section, compressed) in sections.iter().zip(compressed) {
            bytes.extend((section.len() as u32).to_le_bytes());
            bytes.extend(counted(&compressed));
        }
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[8..16].copy_from_slice([VERSION, checksum].map(u32::to_le_bytes).as_flattened());
        Ok(bytes)
    }

    /// Whether `bytes` are a pack file as it was written, in any version.
    pub(crate) fn is_intact_file(bytes: &[u8]) -> bool {
        let Some((header, rest)) = bytes.split_first_chunk::<16>() else { return false };
        header.starts_with(MAGIC) && header.ends_with(&crc32fast::hash(rest).to_le_bytes())
    }

    /// A pack whose id is the checksum of its content.
    pub(crate) fn identified(catalog: Catalog, texels: Vec<u8>) -> Result<Self> {
        let stored = catalog.stored()?;
        let mut pack = Self { catalog: Arc::new(catalog), texels: Arc::new(texels) };
        let mut checksum = crc32fast::Hasher::new();
        pack.sections(&stored).iter().for_each(|section| checksum.update(section));
        Arc::make_mut(&mut pack.catalog).id = PackId(checksum.finalize());
        Ok(pack)
    }

    fn sections<'a>(&'a self, stored: &'a [u8]) -> [&'a [u8]; 3] {
        [stored, bytemuck::cast_slice(&self.catalog.fixed), &self.texels]
    }
}

/// Chunks of a fixed size compress in parallel, whatever the number of threads.
fn zstandard(section: &[u8], compression: Compression) -> Result<Vec<u8>> {
    let (level, chunk_size) = if compression == Compression::Fast { (1, 1 << 19) } else { (19, 1 << 22) };
    let chunks = section.par_chunks(chunk_size).with_max_len(1).map(|chunk| zstd::bulk::compress(chunk, level));
    Ok(chunks.collect::<Result<Vec<_>, _>>().map_err(Error::input)?.concat())
}

impl Catalog {
    fn stored(&self) -> Result<Vec<u8>> {
        let sheets = || self.sheets.iter();
        let stored = wire::Catalog {
            palette: palette(&self.palette),
            row: self.row.iter().map(|entry| (entry.range, entry.home, entry.shade, entry.alpha)).collect(),
            labels: sheets().map(labels).collect(),
            sheets: columns(sheets().map(|sheet| [sheet.size[0], sheet.size[1], sheet.frames.len() as u32])),
            frames: columns(sheets().flat_map(|sheet| &sheet.frames).map(frame_row)),
            images: columns(self.images.iter().map(image_row)),
        };
        let frames = sheets().flat_map(|sheet| &sheet.frames).zip(0..);
        let additions = wire::Additions {
            masks: columns(frames.flat_map(|(frame, number)| frame.masks().map(move |mask| mask_row(number, mask)))),
            own_ranges: self.palette.own.iter().map(range).collect(),
            mask_colors: (self.fixed.len() - self.art_colors) as u32,
        };
        let bytes = postcard::to_vec(&(stored, additions)).map_err(Error::input)?;
        limits::check(bytes.len(), limits::CATALOG_BYTES, "bytes of catalog")?;
        Ok(bytes)
    }
}

fn palette(palette: &Palette) -> wire::Palette {
    let scheme = |scheme: &Scheme| wire::Scheme {
        ramps: scheme.ramps.iter().map(|(from, to)| (choice(from), choice(to))).collect(),
        fixed: scheme.fixed.iter().map(|(&from, &to)| (from, to)).collect(),
        vision: scheme.vision.map(|vision| (wire::Deficiency(vision.deficiency), vision.severity)),
    };
    wire::Palette {
        ranges: palette.ranges.iter().map(range).collect(),
        fixed: palette.fixed.clone(),
        looks: palette
            .looks
            .iter()
            .map(|(name, choices)| (name.clone(), choices.iter().map(choice).collect()))
            .collect(),
        schemes: palette.schemes.iter().map(|(name, own)| (name.clone(), scheme(own))).collect(),
    }
}

fn range(range: &Range) -> wire::Range {
    wire::Range {
        name: range.name.clone(),
        ramps: range.ramps.iter().map(|ramp| (ramp.name.clone(), ramp.colors.clone())).collect(),
        source: range.source,
        key: range.key,
        cycle: range.cycle.map(|cycle| (cycle.speed, cycle.blend)),
        slots: range.slots.clone(),
    }
}

fn choice(choice: &Choice) -> wire::Choice {
    let paint = match &choice.paint {
        Paint::Ramp(name) => wire::Paint::Ramp(name.to_string()),
        Paint::Key(color) => wire::Paint::Key(*color),
        Paint::Colors(colors) => wire::Paint::Colors(colors.clone()),
    };
    (choice.range.to_string(), paint)
}

fn labels(sheet: &Sheet) -> wire::Labels {
    let animation = |animation: &Animation| wire::Animation {
        name: animation.name.clone(),
        playback: animation.playback,
        steps: animation.steps.iter().map(|step| (step.frame, step.micros)).collect(),
    };
    let animations = sheet.animations.iter().map(animation).collect();
    wire::Labels { name: sheet.name.clone(), frame_names: sheet.frame_names.clone(), animations }
}

fn frame_row(frame: &Frame) -> [u32; 10] {
    let ([x, y], [width, height], [pivot_x, pivot_y]) = (frame.position, frame.size(), frame.pivot.map(|p| p as u32));
    let [image, left, top, flip] =
        frame.art.map_or([0; 4], |art| [art.image + 1, art.offset[0].into(), art.offset[1].into(), art.flip.0.into()]);
    [x, y, width, height, pivot_x, pivot_y, image, left, top, flip]
}

fn mask_row(frame: u32, Mask { placement, mix }: Mask) -> [u32; 6] {
    let [left, top] = placement.offset.map(u32::from);
    [frame, mix as u32, placement.image, left, top, placement.flip.0.into()]
}

fn image_row(&IndexImage { size, depth, fixed, swappable, .. }: &IndexImage) -> [u32; 7] {
    [size[0].into(), size[1].into(), depth as u32, fixed.start, fixed.len, swappable.start, swappable.len]
}

/// Turns rows into columns, each value as its difference from the one above.
fn columns<const N: usize>(rows: impl Iterator<Item = [u32; N]>) -> [Vec<i32>; N] {
    let mut columns = [const { Vec::new() }; N];
    let mut above = [0; N];
    for row in rows {
        (0..N).for_each(|i| columns[i].push(row[i].wrapping_sub(above[i]) as i32));
        above = row;
    }
    columns
}
