//! The pack file. `docs/pack-format.md` is its specification.

mod read;
#[cfg(feature = "convert")]
mod write;

use serde::{Deserialize, Serialize};

#[cfg(feature = "convert")]
pub use write::Compression;

use super::Animation;
use crate::{Palette, palette::Entry};

const MAGIC: &[u8; 8] = b"PALSWAP\0";
const VERSION: u32 = 1;

/// The catalog as stored: numbers are in columns of differences, because a grid of
/// frames or a run of images then compresses to almost nothing.
#[derive(Serialize, Deserialize)]
struct Stored {
    palette: Palette,
    row: Vec<Entry>,
    /// For each sheet: its name, its frames' names, its animations.
    labels: Vec<Labels>,
    /// Width, height, frame count.
    sheets: [Vec<i32>; 3],
    /// x, y, width, height, pivot x and y, image + 1 or 0, offset x and y, flip.
    frames: [Vec<i32>; 10],
    /// Width, height, depth, start and length of the fixed table, and of the swappable one.
    images: [Vec<i32>; 7],
}

type Labels = (String, Vec<String>, Vec<Animation>);
