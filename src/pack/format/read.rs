use std::sync::Arc;

use super::{MAGIC, SMALLEST, VERSION, ZSTANDARD, smallest, take_counted, take_word, wire};
use crate::{
    Animation, Choice, Error, Palette, Ramp, Range, Result, Scheme, Vision, limits, memory,
    pack::{
        Catalog, Depth, Flip, Frame, IndexImage, Mask, Mix, Pack, PackId, Placement, Sheet, Span, Step,
        validate::{damaged, require},
    },
    palette::{Cycle, Entry, Paint},
};

impl Pack {
    /// Loads a pack. It is checked throughout, so the bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or_else(|| Error::input("this is not a palswap pack"))?;
        let version = take_word(&mut rest)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Input(format!(
                "the pack needs a palswap that reads format version {version}; this one reads up to version {VERSION}"
            )));
        }
        require(take_word(&mut rest)? == crc32fast::hash(rest), "its checksum is wrong")?;
        let id = PackId(take_word(&mut rest)?);
        let codec = if version == 1 { ZSTANDARD } else { take_word(&mut rest)? };
        require([ZSTANDARD, SMALLEST].contains(&codec), "its codec is unknown")?;
        let stored = Section::take(&mut rest, limits::CATALOG_BYTES, "bytes of catalog")?.zstandard()?;
        let fixed = Section::take(&mut rest, limits::PALETTE_ENTRIES * 4, "bytes of fixed colours")?;
        let texels = Section::take(&mut rest, limits::INDEX_BYTES, "bytes of indices")?;

        let (stored, rest): (wire::Catalog, _) = postcard::take_from_bytes(&stored).map_err(damaged)?;
        let additions: wire::Additions =
            if version == 1 { Default::default() } else { postcard::from_bytes(rest).map_err(damaged)? };
        let mut frames = read_frames(&stored.frames)?;
        add_masks(&mut frames, &additions.masks)?;
        let catalog = Catalog {
            id,
            sheets: read_sheets(stored.labels, &stored.sheets, frames)?,
            images: read_images(&stored.images, texels.len)?,
            fixed: match codec {
                SMALLEST => smallest::decode_colors(fixed.compressed, fixed.len / 4)?,
                _ => bytemuck::try_cast_slice(&fixed.zstandard()?).map_err(damaged)?.to_vec(),
            },
            art_colors: (fixed.len / 4).wrapping_sub(additions.mask_colors as usize),
            palette: read_palette(stored.palette, additions.own_ranges),
            row: stored
                .row
                .into_iter()
                .map(|(range, home, shade, alpha)| Entry { range, home, shade, alpha })
                .collect(),
        };
        catalog.validate()?;
        let texels = match codec {
            SMALLEST => smallest::decode_indices(&catalog, texels.compressed)?,
            _ => texels.zstandard()?,
        };
        let pack = Self { catalog: Arc::new(catalog), texels: Arc::new(texels) };
        pack.validate_indices()?;
        Ok(pack)
    }
}

struct Section<'a> {
    /// Uncompressed.
    len: usize,
    compressed: &'a [u8],
}

impl<'a> Section<'a> {
    fn take(rest: &mut &'a [u8], limit: usize, what: &str) -> Result<Self> {
        let len = take_word(rest)? as usize;
        limits::check(len, limit, what)?;
        Ok(Self { len, compressed: take_counted(rest)? })
    }

    fn zstandard(&self) -> Result<Vec<u8>> {
        let mut bytes = memory::zeroed(self.len)?;
        if self.len > 0 {
            let len = zrip_decode::decompress_to_slice(self.compressed, &mut bytes).map_err(damaged)?;
            require(len == self.len, "a section is short")?;
        }
        Ok(bytes)
    }
}

/// Turns columns of differences back into rows.
fn rows<const N: usize>(columns: &[Vec<i32>; N]) -> Result<impl ExactSizeIterator<Item = [u32; N]>> {
    limits::check(columns[0].len(), limits::FRAMES * (1 + limits::MASKS), "frames and masks in a pack")?;
    require(columns.iter().all(|column| column.len() == columns[0].len()), "a table is ragged")?;
    let mut row = [0u32; N];
    Ok((0..columns[0].len()).map(move |i| {
        row.iter_mut().zip(columns).for_each(|(value, column)| *value = value.wrapping_add_signed(column[i]));
        row
    }))
}

fn read_frames(columns: &[Vec<i32>; 10]) -> Result<Vec<Frame>> {
    limits::check(columns[0].len(), limits::FRAMES, "frames in a pack")?;
    let frame = |[x, y, width, height, pivot_x, pivot_y, image, left, top, flip]: [u32; 10]| Frame {
        position: [x, y],
        size: [width as u16, height as u16],
        pivot: [pivot_x as i16, pivot_y as i16],
        art: image.checked_sub(1).map(|image| read_placement([image, left, top, flip])),
        masks: Default::default(),
    };
    Ok(rows(columns)?.map(frame).collect())
}

fn add_masks(frames: &mut [Frame], columns: &[Vec<i32>; 6]) -> Result<()> {
    for [frame, mix, placement @ ..] in rows(columns)? {
        let mix = *Mix::ALL.get(mix as usize).ok_or_else(|| damaged("a mask has no mode"))?;
        let free = frames.get_mut(frame as usize).and_then(|frame| frame.masks.iter_mut().find(|mask| mask.is_none()));
        *free.ok_or_else(|| damaged("a mask has no frame"))? = Some(Mask { placement: read_placement(placement), mix });
    }
    Ok(())
}

fn read_placement([image, left, top, flip]: [u32; 4]) -> Placement {
    Placement { image, offset: [left as u16, top as u16], flip: Flip(flip as u8 & 3) }
}

fn read_sheets(labels: Vec<wire::Labels>, sheets: &[Vec<i32>; 3], frames: Vec<Frame>) -> Result<Vec<Sheet>> {
    let mut frames = frames.into_iter();
    let sheet = |([width, height, count], wire::Labels { name, frame_names, animations }): ([u32; 3], _)| Sheet {
        name,
        size: [width, height],
        frames: frames.by_ref().take(count as usize).collect(),
        frame_names,
        animations: animations.into_iter().map(read_animation).collect(),
        removed_frames: 0,
    };
    Ok(rows(sheets)?.zip(labels).map(sheet).collect())
}

fn read_images(columns: &[Vec<i32>; 7], texel_bytes: usize) -> Result<Vec<IndexImage>> {
    let mut start = 0;
    let image = |[width, height, depth, fixed, fixed_len, swappable, swappable_len]: [u32; 7]| {
        require(
            [width, height].iter().all(|side| (1..=limits::IMAGE_SIDE as u32).contains(side)),
            "an image has no size",
        )?;
        let image = IndexImage {
            size: [width as u16, height as u16],
            depth: *Depth::ALL.get(depth as usize).ok_or_else(|| damaged("an image has no depth"))?,
            start: start as u32,
            fixed: Span { start: fixed, len: fixed_len },
            swappable: Span { start: swappable, len: swappable_len },
        };
        start += image.byte_len();
        require(start <= texel_bytes, "an image has no indices")?;
        Ok(image)
    };
    rows(columns)?.map(image).collect()
}

fn read_animation(wire::Animation { name, playback, steps }: wire::Animation) -> Animation {
    Animation { name, playback, steps: steps.into_iter().map(|(frame, micros)| Step { frame, micros }).collect() }
}

fn read_palette(wire::Palette { ranges, fixed, looks, schemes }: wire::Palette, own: Vec<wire::Range>) -> Palette {
    let range = |wire::Range { name, ramps, source, key, cycle, slots }| {
        let ramps = ramps.into_iter().map(|(name, colors)| Ramp { name, colors }).collect();
        Range { name, ramps, source, key, cycle: cycle.map(|(speed, blend)| Cycle { speed, blend }), slots }
    };
    let scheme = |wire::Scheme { ramps, fixed, vision }| Scheme {
        ramps: ramps.into_iter().map(|(from, to)| (read_choice(from), read_choice(to))).collect(),
        fixed: fixed.into_iter().collect(),
        vision: vision.map(|(wire::Deficiency(deficiency), severity)| Vision { deficiency, severity }),
    };
    Palette {
        ranges: ranges.into_iter().map(range).collect(),
        own: own.into_iter().map(range).collect(),
        fixed,
        looks: looks
            .into_iter()
            .map(|(name, choices)| (name, choices.into_iter().map(read_choice).collect()))
            .collect(),
        schemes: schemes.into_iter().map(|(name, stored)| (name, scheme(stored))).collect(),
    }
}

fn read_choice((range, paint): wire::Choice) -> Choice {
    let paint = match paint {
        wire::Paint::Ramp(name) => Paint::Ramp(name.into()),
        wire::Paint::Key(color) => Paint::Key(color),
        wire::Paint::Colors(colors) => Paint::Colors(colors),
    };
    Choice { range: range.into(), paint }
}
