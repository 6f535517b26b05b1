//! Indexed sheets to one pack: equal images merge, and the rest get their final indices.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    frame::IndexedFrame,
    indexer::Trimmed,
    sheet::IndexedSheet,
    tables::{Share, Tables},
};
use crate::{
    Color, Pack, PackId, Palette, Result, Sheet, limits, memory,
    pack::{Catalog, Depth, Flip, IndexImage, Mask, Meaning, Placement, Transpose},
    palette::Entry,
};

/// Every look pays for the row. Past this length an image takes more bits rather than a new table.
const LONG_ROW: usize = 1024;

/// An image's depth and tables.
struct Layout {
    depth: Depth,
    fixed: Share,
    swappable: Share,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Art,
    Mask,
}

/// Takes sheets in order, some at a time, so that it can work while later ones are decoded and
/// the memory of earlier ones is used again.
pub(in crate::convert) struct Assembler {
    sheets: Vec<Sheet>,
    /// Each image's size and tables.
    images: Vec<([u16; 2], Kind, Layout)>,
    /// The number of each image, and how the first frame that showed it was turned.
    by_digest: HashMap<u128, (u32, Flip)>,
    /// By kind.
    fixed: [Tables<Color>; 2],
    row: Tables<Entry>,
    texels: Vec<u8>,
}

impl Assembler {
    pub fn new() -> Self {
        let (fixed, row) = ([Tables::new(1), Tables::new(4)], Tables::new(32));
        Self { sheets: Vec::new(), images: Vec::new(), by_digest: HashMap::default(), fixed, row, texels: Vec::new() }
    }

    pub fn add(&mut self, sheets: &[IndexedSheet]) -> Result<()> {
        let mut new = Vec::new();
        for IndexedSheet { sheet, frames, masks, .. } in sheets {
            let mut sheet = sheet.clone();
            for (frame, indexed) in sheet.frames.iter_mut().zip(frames) {
                frame.art = indexed.as_ref().map(|indexed| self.place(indexed, Kind::Art, &mut new));
            }
            for (mix, frames) in masks {
                for (frame, indexed) in sheet.frames.iter_mut().zip(frames) {
                    let Some(indexed) = indexed else { continue };
                    let mask = Mask { placement: self.place(indexed, Kind::Mask, &mut new), mix: *mix };
                    frame.masks[frame.masks().count()] = Some(mask);
                }
            }
            self.sheets.push(sheet);
        }

        let start = self.texels.len();
        let more = new.iter().map(|(trimmed, _)| trimmed.indices.len()).sum::<usize>();
        self.texels.try_reserve(more).map_err(|_| memory::shortage(start + more).about("the pack"))?;
        self.texels.resize(start + more, 0);
        let mut rest = &mut self.texels[start..];
        let places: Vec<_> =
            new.iter().filter_map(|(trimmed, _)| rest.split_off_mut(..trimmed.indices.len())).collect();
        (&new, places).into_par_iter().for_each(|((trimmed, indices), place)| renumber(trimmed, indices, place));
        Ok(())
    }

    /// Finds a frame's image. One that is new joins `new`, with its final indices.
    fn place<'a>(&mut self, frame: &'a IndexedFrame, kind: Kind, new: &mut Vec<(&'a Trimmed, Vec<u16>)>) -> Placement {
        let IndexedFrame { trimmed, meanings, digest } = frame;
        let &mut (image, first_flip) = self.by_digest.entry(*digest).or_insert_with(|| {
            let (layout, indices) = number(meanings, &mut self.fixed[kind as usize], &mut self.row);
            self.images.push((trimmed.size, kind, layout));
            new.push((trimmed, indices));
            (self.images.len() as u32 - 1, trimmed.flip)
        });
        // An image is stored the way its first frame shows it, like that frame's neighbours.
        Placement { image, offset: trimmed.offset, flip: Flip(trimmed.flip.0 ^ first_flip.0) }
    }

    pub fn finish(self, mut palette: Palette) -> Result<Pack> {
        let Self { sheets, images, fixed: [art, masks], row, mut texels, .. } = self;
        limits::check(art.len() + masks.len() + row.len(), limits::PALETTE_ENTRIES, "palette entries in a pack")?;
        let ((mut fixed, art_span), (row, row_span)) = (art.finish(0), row.finish(0));
        choose_own_keys(&mut palette, &row);
        let art_colors = fixed.len();
        let (mask_colors, mask_span) = masks.finish(art_colors);
        fixed.extend(mask_colors);

        let mut start = 0;
        let image = |(size, kind, Layout { depth, fixed, swappable })| {
            let fixed = if kind == Kind::Art { art_span(fixed) } else { mask_span(fixed) };
            let image = IndexImage { size, depth, start, fixed, swappable: row_span(swappable) };
            start += image.byte_len() as u32;
            image
        };
        let images = images.into_iter().map(image).collect();
        texels.shrink_to_fit();
        Pack::identified(Catalog { id: PackId(0), palette, sheets, images, fixed, art_colors, row }, texels)
    }
}

/// A palette file has slots that the art does not show, such as its background, and none of those can be the key shade.
fn choose_own_keys(palette: &mut Palette, row: &[Entry]) {
    let mut used = vec![Vec::new(); palette.own.len()];
    for entry in row {
        if let Some(own) = palette.own_place(entry.range) {
            used[own].push(entry.shade);
        }
    }
    for (range, mut shades) in palette.own.iter_mut().zip(used).filter(|(_, shades)| !shades.is_empty()) {
        shades.sort_unstable();
        shades.dedup();
        let colors: Vec<_> = shades.iter().map(|&shade| range.source().colors[usize::from(shade)]).collect();
        range.key = shades[crate::palette::default_key(&colors)];
    }
}

/// Finds tables for an image, and gives the final index for each of its own.
fn number(meanings: &[Meaning], fixed_tables: &mut Tables<Color>, row: &mut Tables<Entry>) -> (Layout, Vec<u16>) {
    let (mut colors, mut entries) = (Vec::with_capacity(meanings.len()), Vec::new());
    for &meaning in meanings {
        match meaning {
            Meaning::Fixed(color) => colors.push(color),
            Meaning::Shade(entry) => entries.push(entry),
        }
    }
    let fit = |depth: Depth| row.best_fit(depth, &entries, depth.capacity() - colors.len());
    let mut depth = Depth::ALL.into_iter().find(|depth| meanings.len() <= depth.capacity()).unwrap_or(Depth::Sixteen);
    if depth == Depth::Four && row.len() >= LONG_ROW && fit(depth).is_none() {
        depth = Depth::Eight;
    }
    let (swappable, entry_places) = row.insert(depth, fit(depth), &entries);
    let fit = fixed_tables.best_fit(depth, &colors, depth.capacity() - swappable.len);
    let (fixed, color_places) = fixed_tables.insert(depth, fit, &colors);

    let top = (depth.capacity() - 1) as u16;
    let (mut color_places, mut entry_places) = (color_places.into_iter(), entry_places.into_iter());
    let index = |meaning: &Meaning| match meaning {
        Meaning::Fixed(_) => color_places.next(),
        Meaning::Shade(_) => entry_places.next().map(|place| top - place),
    };
    (Layout { depth, fixed, swappable }, meanings.iter().filter_map(index).collect())
}

/// Writes an image's final indices, column by column.
fn renumber(trimmed: &Trimmed, indices: &[u16], texels: &mut [u8]) {
    // Rows to columns is columns to rows with the axes swapped.
    let [width, height] = trimmed.size.map(usize::from);
    let transpose =
        Transpose { size: [height, width], flip: Flip::new(trimmed.flip.y(), trimmed.flip.x()), stride: height };
    if trimmed.is_wide() {
        let index = |own| indices[usize::from(u16::from_le_bytes(own))].to_le_bytes();
        transpose.run(trimmed.indices.as_chunks().0, texels.as_chunks_mut().0, index);
    } else {
        let mut narrow = [0; 256];
        narrow.iter_mut().zip(indices).for_each(|(narrow, &index)| *narrow = index as u8);
        transpose.run(&trimmed.indices, texels, |own| narrow[usize::from(own)]);
    }
}
