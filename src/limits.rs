//! The most of each thing that palswap takes. More is refused with [`Error::Limit`].

use crate::{Error, Result};

/// Pixels along a side of a source image or a frame.
pub const IMAGE_SIDE: usize = 16_384;
/// Pixels in a sheet, with all the frames of an animated source counted.
pub const SHEET_PIXELS: usize = IMAGE_SIDE * IMAGE_SIDE;
/// Colours in a frame, counting transparency as one.
pub const FRAME_COLORS: usize = 65_536;
/// Masks on a sheet.
pub const MASKS: usize = 2;
/// Shades in a range.
pub const SHADES: usize = 4_096;
/// Ramps in a range.
pub const RAMPS: usize = 65_535;
/// Ranges in a palette, and differently named ranges in a renderer.
pub const RANGES: usize = 4_095;
/// Sets of palette files that `beside` finds.
pub const OWN_PALETTES: usize = 60_000;
/// Frames in a pack.
pub const FRAMES: usize = 250_000;
/// Frames of all the packs in a renderer.
pub const LOADED_FRAMES: usize = 1_000_000;
/// Bytes of indices in a pack, after trimming.
pub const INDEX_BYTES: usize = 1 << 29;
/// Palette entries in a pack: its fixed colours and one row of shades.
pub const PALETTE_ENTRIES: usize = 1 << 24;
/// Bytes of names, ramps, frames and animations in a pack, uncompressed.
pub const CATALOG_BYTES: usize = 1 << 25;
/// Bytes of a manifest, a JSON sheet or a palette file.
pub const TEXT_BYTES: usize = 1 << 24;
/// Bytes of an image file.
pub const FILE_BYTES: usize = 1 << 30;
/// Tags in a JSON sheet, times its sprites.
pub const TAG_PAIRINGS: usize = 1 << 22;
/// Sprites in a batch.
pub const SPRITES: usize = 4_000_000;
/// Live looks in a renderer, if the device's palette texture holds as many rows.
pub const LOOKS: usize = 100_000;
/// Teams in a search or a safe scheme.
pub const TEAMS: usize = 128;
/// Ramps of a range whose every pair is compared.
pub const COMPARED_RAMPS: usize = 1_024;

pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::Limit(format!("{count} {what} is past the limit of {limit}")));
    }
    Ok(())
}
