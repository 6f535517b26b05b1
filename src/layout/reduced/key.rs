//! Which picture a sprite needs. Twin of `shaders/reduced.wgsl`, so it is all in integers.

use crate::layout::{
    fields::{IS_LINEAR, LEVEL_X, LEVEL_Y, SLOT},
    store::{Art, Store},
};

/// Levels 0, 1, 2, 3, 4 and so on are the scales 1, 3/4, 1/2, 3/8, 1/4.
const FIRST_LEVEL: u32 = 3;
/// 1/64. Twin of `MAX_FOOTPRINT` in `shaders/filter.wgsl`.
const LAST_TAPPED_LEVEL: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub row: u32,
    /// The slot, the levels, and the space that it is averaged in.
    pub frame: u32,
}

/// The top bits of a float are nearly its logarithm, and never more. So adding them multiplies.
#[inline]
pub fn scale_class(scale: f32) -> u16 {
    (scale.abs().to_bits() >> 20) as u16
}

impl Key {
    /// `None` if the sprite is too large to need a picture. `scale` and `zoom` are classes.
    pub fn new(slot: u32, row: u32, scale: [u16; 2], zoom: u16, is_linear: bool) -> Option<Self> {
        let level = |scale: u16| u32::from((scale_class(1.0) / 2).saturating_sub((scale + zoom) / 4).min(31));
        let [x, y] = scale.map(level);
        let frame = SLOT.of(slot) | LEVEL_X.of(x) | LEVEL_Y.of(y) | IS_LINEAR.of(is_linear.into());
        (x.max(y) >= FIRST_LEVEL).then_some(Self { frame, row })
    }

    pub fn hash_word(self) -> u32 {
        self.frame.wrapping_add(self.row.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0x9e37_79b1) >> 16
    }

    /// Whether a pixel covers more texels than the shader will take taps.
    pub fn is_past_the_taps(self) -> bool {
        LEVEL_X.read(self.frame).max(LEVEL_Y.read(self.frame)) > LAST_TAPPED_LEVEL
    }

    pub fn is_linear(self) -> bool {
        IS_LINEAR.read(self.frame) == 1
    }

    /// What it is a picture of. No key is made for a frame that has no art.
    pub fn art(self, store: &Store) -> Art<'_> {
        store.art(SLOT.read(self.frame)).expect("the frame has art")
    }

    /// Rounded down, so that a texel is never smaller than a pixel, unless it is the only one.
    pub fn size(self, store: &Store) -> [u16; 2] {
        let (size, levels) = (self.art(store).image.size, [LEVEL_X, LEVEL_Y].map(|field| field.read(self.frame)));
        let scales = levels.map(|level| f32::from_bits(1f32.to_bits() - (level << 22)));
        [0, 1].map(|axis| ((f32::from(size[axis]) * scales[axis]) as u16).max(1))
    }
}
