//! Decoded art to index images: each sheet on its own thread, then all of them into one pack.

mod assemble;
mod classify;
mod indexer;
mod slice;
mod strays;
mod tables;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

pub(super) use assemble::Assembler;
pub(super) use classify::Classifier;
pub use strays::{Stray, StrayReport};
pub(super) use strays::{mark, warning};

use self::indexer::Trimmed;
use super::{
    SheetOptions,
    converter::Source,
    input::{Bands, Cell},
};
use crate::{Color, Frame, Result, Sheet, limits, pack::Meaning, palette::Entry};

/// From this many pixels on, the frames of one band are shared among the threads.
const LARGE_BAND: usize = 1 << 20;

/// A sheet whose frames do not yet share images or tables.
pub(super) struct IndexedSheet {
    sheet: Sheet,
    /// `None` for each that is empty.
    frames: Vec<Option<IndexedFrame>>,
}

struct IndexedFrame {
    trimmed: Trimmed,
    /// Of each index.
    meanings: Vec<Meaning>,
    /// Stands for the picture, in any mirroring. It is wide enough that no two share one by chance.
    digest: u128,
}

impl IndexedFrame {
    fn new(trimmed: Trimmed, meanings: Vec<Meaning>) -> Self {
        let numbers = |meaning: &Meaning| match *meaning {
            Meaning::Fixed(Color { r, g, b, a }) => {
                [u16::from_le_bytes([r, g]), u16::from_le_bytes([b, a]), 0, u16::MAX]
            }
            Meaning::Shade(Entry { range, home, shade, alpha }) => [range, home, shade, alpha.into()],
        };
        let mut digest = Xxh3Default::new();
        digest.update(bytemuck::bytes_of(&trimmed.size));
        digest.update(&meanings.len().to_le_bytes());
        digest.update(bytemuck::cast_slice(&meanings.iter().map(numbers).collect::<Vec<_>>()));
        digest.update(&trimmed.indices);
        Self { trimmed, meanings, digest: digest.digest128() }
    }
}

/// Running totals, so that too much art is refused before it is all in memory.
#[derive(Default)]
pub(super) struct Budget {
    frames: AtomicUsize,
    index_bytes: AtomicUsize,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.frames.load(Relaxed) > limits::FRAMES || self.index_bytes.load(Relaxed) > limits::INDEX_BYTES
    }

    fn spend_frames(&self, count: usize) -> Result<()> {
        limits::check(self.frames.fetch_add(count, Relaxed) + count, limits::FRAMES, "frames in a pack")
    }

    fn spend_index_bytes(&self, count: usize) -> Result<()> {
        limits::check(
            self.index_bytes.fetch_add(count, Relaxed) + count,
            limits::INDEX_BYTES,
            "bytes of indices in a pack",
        )
    }
}

pub(super) fn sheet(
    source: &Source,
    mut bands: Bands<'_>,
    options: &SheetOptions,
    classifier: &Classifier<'_>,
    budget: &Budget,
) -> Result<(IndexedSheet, Option<StrayReport>)> {
    let size = bands.size();
    let cells = slice::cells(&bands.art, size, options, budget)?;
    let mut frames = Vec::with_capacity(cells.len());
    for band in cells.chunks(cells.len() / bands.count()) {
        if !frames.is_empty() {
            bands.advance()?;
        }
        let (art, first) = (&*bands.art, frames.len());
        let index = |(number, cell): (usize, &Cell)| {
            let in_frame = |error: crate::Error| error.about(format_args!("frame {}", first + number));
            let position = [cell.position[0], cell.position[1] % art.image.height()];
            let Some(trimmed) = indexer::index(&art.image, position, cell.size, budget).map_err(in_frame)? else {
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
    let strays = strays::find(source, art, &cells, &frames, classifier);

    let frame = |cell: &Cell| {
        let pivot = slice::half_pixels(options.pivot.or(cell.pivot).unwrap_or_default())?;
        Ok(Frame { position: cell.position, size: cell.size.map(|side| side as u16), pivot, art: None })
    };
    let sheet = Sheet {
        name: source.name.clone(),
        size,
        frames: cells.iter().map(frame).collect::<Result<_>>()?,
        frame_names: art.frame_names.clone(),
        animations: slice::animations(art, options, cells.len())?,
    };
    Ok((IndexedSheet { sheet, frames }, strays))
}
