use std::borrow::Cow;

use rayon::prelude::*;

use super::{
    classify::Classifier,
    frame::IndexedFrame,
    indexer, slice, slots,
    strays::{self, StrayReport},
    totals::Totals,
};
use crate::{
    Frame, Result, Sheet,
    convert::{
        input::{Art, Bands, Cell, likely_key},
        mask,
        options::SheetOptions,
        warning::Concern,
    },
    pack::Mix,
};

/// From this many pixels on, the frames of one band are shared among the threads.
const LARGE_BAND: usize = 1 << 20;

/// A sheet whose frames do not yet share images or tables.
pub(in crate::convert) struct IndexedSheet {
    pub(super) sheet: Sheet,
    /// `None` for each that is empty.
    pub(super) frames: Vec<Option<IndexedFrame>>,
    /// Each mask, likewise.
    pub(super) masks: Vec<(Mix, Vec<Option<IndexedFrame>>)>,
    /// It does not yet name the file.
    pub strays: Option<StrayReport>,
    pub concerns: Vec<Concern>,
}

pub(in crate::convert) fn index_sheet(
    name: &str,
    mut bands: Bands<'_>,
    options: &SheetOptions,
    classifier: &Classifier<'_>,
    totals: &Totals,
) -> Result<IndexedSheet> {
    let size = bands.size();
    let planes = if options.masks.is_empty() { Vec::new() } else { mask::planes(bands.art.to_mut(), &options.masks)? };
    let mut classifier = Cow::Borrowed(classifier);
    let keys: Vec<_> = planes.iter().map(|plane| classifier.to_mut().mask(plane.range)).collect::<Result<_>>()?;
    let classifier = &*classifier;
    let cells = slice::cells(&bands.art, size, options, totals)?;
    let key =
        options.transparent.is_none().then(|| likely_key(&bands.art)).flatten().filter(|&key| classifier.is_fixed(key));
    let mut frames = Vec::with_capacity(cells.len());
    for band in cells.chunks(cells.len() / bands.count()) {
        if !frames.is_empty() {
            bands.advance()?;
        }
        let (art, first) = (&*bands.art, frames.len());
        let index = |(number, cell): (usize, &Cell)| {
            let in_frame = |error: crate::Error| error.about(format_args!("frame {}", first + number));
            let position = [cell.position[0], cell.position[1] % art.image.height()];
            let Some(trimmed) = indexer::index(&art.image, position, cell.size, totals).map_err(in_frame)? else {
                return Ok(None);
            };
            let mut meanings = Vec::with_capacity(trimmed.colors.len());
            for &pixel in &trimmed.colors {
                meanings.push(classifier.meaning(art, pixel).map_err(in_frame)?);
            }
            Ok(Some(IndexedFrame::new(trimmed, meanings)))
        };
        // All outcomes are collected, so that the error is the first frame's on any number of threads.
        let outcomes: Vec<Result<_>> = match art.image.pixels().len() {
            ..LARGE_BAND => band.iter().enumerate().map(index).collect(),
            _ => band.par_iter().enumerate().map(index).collect(),
        };
        outcomes.into_iter().try_for_each(|outcome| outcome.map(|frame| frames.push(frame)))?;
    }
    let art = &*bands.art;
    // Painted art has every colour, so none of them is a stray.
    let strays = planes.is_empty().then(|| strays::find(art, &cells, &frames, classifier)).flatten();
    let mut concerns = concerns(art, &frames, classifier)?;
    let mut masks = Vec::new();
    for (plane, key) in planes.iter().zip(keys) {
        let index = |cell: &Cell| {
            let trimmed = indexer::index(&plane.image, cell.position, cell.size, totals)?;
            trimmed.map(|trimmed| IndexedFrame::of_mask(trimmed, key)).transpose()
        };
        let frames: Vec<_> = cells.iter().map(index).collect::<Result<_>>().map_err(|error| error.about("its mask"))?;
        masks.push((plane.mix, frames));
    }
    concerns.extend(key.map(|key| Concern::ColorKey { key }));

    let frame = |cell: &Cell| {
        let pivot = slice::half_pixels(options.pivot.or(cell.pivot).unwrap_or_default())?;
        Ok(Frame { position: cell.position, size: cell.size.map(|side| side as u16), pivot, ..Frame::default() })
    };
    let sheet = Sheet {
        name: name.into(),
        size,
        frames: cells.iter().map(frame).collect::<Result<_>>()?,
        frame_names: art.frame_names.iter().chain(options.rects.iter().map(|(name, _)| name)).cloned().collect(),
        animations: slice::animations(name, art, options, &cells)?,
        removed_frames: 0,
    };
    Ok(IndexedSheet { sheet, frames, masks, strays, concerns })
}

fn concerns(art: &Art, frames: &[Option<IndexedFrame>], classifier: &Classifier<'_>) -> Result<Vec<Concern>> {
    let mut concerns = art.concerns.clone();
    if frames.iter().all(Option::is_none) {
        concerns.push(Concern::NothingVisible);
    }
    if let Some(palette) = &art.slots {
        let mut is_used = [false; 256];
        for pixel in frames.iter().flatten().flat_map(|frame| &frame.trimmed.colors).filter(|pixel| pixel.a != 0) {
            is_used[usize::from(pixel.r)] = true;
        }
        for range in classifier.ranges().filter(|range| !range.slots.is_empty()) {
            // Art with palette files beside it is often saved in a placeholder palette.
            let other_colors = slots::check(range, &palette[..palette.len().min(256)], &is_used)?;
            concerns.extend(other_colors.filter(|_| !classifier.is_per_sheet(range)));
        }
    }
    Ok(concerns)
}
