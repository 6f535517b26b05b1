//! The frame table, from which the vertex stage gets each sprite's geometry.

use super::{Gpu, halves, texture::LinearTexture};
use crate::{Frame, FrameId, Result, limits, pack::Catalog};

/// The slots that an instance has bits for.
const SLOTS: usize = 1 << 18;

/// Each frame's place in the table. A reload only adds places, so prepared batches stay right.
#[derive(Clone, Debug, Default)]
pub(super) struct Slots {
    by_sheet: Vec<Vec<u32>>,
    len: usize,
}

impl Slots {
    /// A frame takes two texels.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

    #[inline]
    pub fn get(&self, frame: FrameId) -> Option<u32> {
        self.by_sheet.get(frame.sheet.index as usize)?.get(frame.index as usize).copied()
    }

    /// Makes a place for each frame that has none.
    pub fn grow(&mut self, catalog: &Catalog) -> Result<()> {
        self.by_sheet.resize(self.by_sheet.len().max(catalog.sheets.len()), Vec::new());
        for (slots, sheet) in self.by_sheet.iter_mut().zip(&catalog.sheets) {
            let new = sheet.frames.len().saturating_sub(slots.len());
            slots.extend(self.len as u32..(self.len + new) as u32);
            self.len += new;
        }
        limits::check(self.len, SLOTS, "frames, with those that reloads have removed,")
    }

    /// `addresses` are those of the images in the atlas.
    pub fn upload(&self, gpu: &Gpu, catalog: &Catalog, addresses: &[u32]) -> LinearTexture {
        let mut records = vec![[[0; 4]; 2]; self.len];
        for (slots, sheet) in self.by_sheet.iter().zip(&catalog.sheets) {
            for (&slot, frame) in slots.iter().zip(&sheet.frames) {
                records[slot as usize] = record(frame, catalog, addresses);
            }
        }
        let texture = LinearTexture::new(gpu, "palswap frames", Self::FORMAT, self.len * 2);
        texture.fill(gpu, records.into_flattened());
        texture
    }
}

/// Twin of `palswap_frame` in `shaders/lookup.wgsl`.
fn record(frame: &Frame, catalog: &Catalog, addresses: &[u32]) -> [[u32; 4]; 2] {
    let pivot = halves(frame.pivot.map(|pivot| pivot as u16 ^ 0x8000));
    let Some(art) = frame.art else {
        return [[halves(frame.size), 0, 0, pivot], [0; 4]];
    };
    let image = &catalog.images[art.image as usize];
    let nibbles = 1u32 << image.depth as u32;
    // The frame's pixel 0,0 lies outside the trimmed image, so its address can wrap around.
    let corner = |axis: usize, flipped: bool| {
        let (offset, side) = (i64::from(art.offset[axis]), i64::from(image.size[axis]));
        if flipped { side - 1 + offset } else { -offset }
    };
    let texels = corner(0, art.flip.x()) * i64::from(image.size[1]) + corner(1, art.flip.y());
    let origin = (i64::from(addresses[art.image as usize]) + texels * i64::from(nibbles)) as u32;
    [
        [halves(frame.size), halves(art.offset), halves(image.size), pivot],
        [
            origin,
            image.fixed.start | nibbles << 24 | u32::from(art.flip.0) << 27,
            image.swappable.start,
            image.fixed.len,
        ],
    ]
}
