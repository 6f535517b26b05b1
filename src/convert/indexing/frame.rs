use xxhash_rust::xxh3::Xxh3Default;

use super::indexer::Trimmed;
use crate::{Color, Result, limits, pack::Meaning, palette::Entry};

pub(super) struct IndexedFrame {
    pub trimmed: Trimmed,
    /// Of each index.
    pub meanings: Vec<Meaning>,
    /// Stands for the picture, in any mirroring. It is wide enough that no two share one by chance.
    pub digest: u128,
}

impl IndexedFrame {
    /// The key shade takes one more index, which no texel has.
    pub fn of_mask(mut trimmed: Trimmed, key: Entry) -> Result<Self> {
        limits::check(trimmed.colors.len() + 1, limits::FRAME_COLORS, "colours in a frame")?;
        let meanings = trimmed.colors.iter().map(|&color| Meaning::Fixed(color)).chain([Meaning::Shade(key)]).collect();
        if trimmed.colors.len() == 256 {
            trimmed.widen()?;
        }
        trimmed.colors.push(Color::CLEAR);
        Ok(Self::new(trimmed, meanings))
    }

    pub fn new(trimmed: Trimmed, meanings: Vec<Meaning>) -> Self {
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
