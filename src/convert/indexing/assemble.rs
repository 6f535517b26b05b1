//! Indexed sheets to one pack: equal images merge, and the rest get their final indices.

use rayon::prelude::*;

use super::{
    IndexedSheet,
    indexer::Trimmed,
    tables::{Share, Tables},
};
use crate::{
    Color, Pack, PackId, Palette, Result,
    convert::HashMap,
    limits,
    pack::{Catalog, Depth, Flip, IndexImage, Meaning, Placement, Transpose},
    palette::Entry,
};

/// Every look pays for the row. Past this length an image takes more bits rather than a new table.
const LONG_ROW: usize = 1024;

/// An image that no earlier frame shows.
struct Unique {
    trimmed: Trimmed,
    meanings: Vec<Meaning>,
}

/// An image's depth and tables, and the final index for each of its own.
struct Numbering {
    depth: Depth,
    fixed: Share,
    swappable: Share,
    indices: Vec<u16>,
}

pub(in crate::convert) fn assemble(palette: Palette, indexed: Vec<IndexedSheet>) -> Result<Pack> {
    let (sheets, uniques) = merge(indexed);

    let (mut fixed, mut row) = (Tables::new(1), Tables::new(32));
    let numberings: Vec<_> = uniques.iter().map(|unique| number(&unique.meanings, &mut fixed, &mut row)).collect();
    limits::check(fixed.len() + row.len(), limits::PALETTE_ENTRIES, "palette entries in a pack")?;
    let ((fixed, fixed_span), (row, row_span)) = (fixed.finish(), row.finish());

    let mut len = 0;
    let mut images = Vec::with_capacity(uniques.len());
    for (unique, numbering) in uniques.iter().zip(&numberings) {
        let (fixed, swappable) = (fixed_span(numbering.fixed), row_span(numbering.swappable));
        let image =
            IndexImage { size: unique.trimmed.size, depth: numbering.depth, start: len as u32, fixed, swappable };
        len += image.byte_len();
        images.push(image);
    }
    limits::check(len, limits::INDEX_BYTES, "bytes of indices in a pack")?;

    let mut texels = vec![0; len];
    let mut rest = texels.as_mut_slice();
    let places: Vec<_> = images.iter().filter_map(|image| rest.split_off_mut(..image.byte_len())).collect();
    (uniques, numberings, places)
        .into_par_iter()
        .for_each(|(unique, numbering, place)| renumber(&unique.trimmed, &numbering, place));
    Pack::identified(Catalog { id: PackId(0), palette, sheets, images, fixed, row }, texels)
}

/// Points each frame at the first image that equals it, or mirrors it.
fn merge(indexed: Vec<IndexedSheet>) -> (Vec<crate::Sheet>, Vec<Unique>) {
    let (mut sheets, mut uniques) = (Vec::with_capacity(indexed.len()), Vec::<Unique>::new());
    let mut by_hash: HashMap<u64, Vec<usize>> = HashMap::default();
    for IndexedSheet { mut sheet, frames } in indexed {
        for (frame, (trimmed, meanings)) in
            sheet.frames.iter_mut().zip(frames).filter_map(|(frame, art)| Some((frame, art?)))
        {
            let (offset, flip) = (trimmed.offset, trimmed.flip);
            let candidates = by_hash.entry(trimmed.hash).or_default();
            let equal = |&image: &usize| {
                let other = &uniques[image];
                other.trimmed.size == trimmed.size
                    && other.meanings == meanings
                    && other.trimmed.indices == trimmed.indices
            };
            let image = candidates.iter().copied().find(equal).unwrap_or_else(|| {
                candidates.push(uniques.len());
                uniques.push(Unique { trimmed, meanings });
                uniques.len() - 1
            });
            // An image is stored the way its first frame shows it, like that frame's neighbours.
            frame.art =
                Some(Placement { image: image as u32, offset, flip: Flip(flip.0 ^ uniques[image].trimmed.flip.0) });
        }
        sheets.push(sheet);
    }
    (sheets, uniques)
}

fn number(meanings: &[Meaning], fixed_tables: &mut Tables<Color>, row: &mut Tables<Entry>) -> Numbering {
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
    Numbering { depth, fixed, swappable, indices: meanings.iter().filter_map(index).collect() }
}

/// Writes an image's final indices, column by column.
fn renumber(trimmed: &Trimmed, numbering: &Numbering, texels: &mut [u8]) {
    // Rows to columns is columns to rows with the axes swapped.
    let [width, height] = trimmed.size.map(usize::from);
    let transpose =
        Transpose { size: [height, width], flip: Flip::new(trimmed.flip.y(), trimmed.flip.x()), stride: height };
    if trimmed.is_wide() {
        let index = |own| numbering.indices[usize::from(u16::from_le_bytes(own))].to_le_bytes();
        transpose.run(trimmed.indices.as_chunks().0, texels.as_chunks_mut().0, index);
    } else {
        let mut indices = [0; 256];
        indices.iter_mut().zip(&numbering.indices).for_each(|(narrow, &index)| *narrow = index as u8);
        transpose.run(&trimmed.indices, texels, |own| indices[usize::from(own)]);
    }
}
