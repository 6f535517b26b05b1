use crate::Sprite;

/// What a batch's sprites have in common, which decides how little shader they can do with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    /// Bits that are set only by a fraction of a pixel, or of a quarter turn.
    off_grid: u32,
    tinted: bool,
    tints_mix_channels: bool,
    /// As bits, which order as positive floats do.
    least_scale: u32,
}

impl Survey {
    pub const EMPTY: Self = Self { off_grid: 0, tinted: false, tints_mix_channels: false, least_scale: u32::MAX };

    /// Adds a position, a scale or a pivot, and returns whether it is finite.
    #[inline]
    pub fn add_pair(&mut self, [x, y]: [f32; 2]) -> bool {
        // The fraction of one that is not finite is NaN, whose bits are the greatest.
        let fractions = fraction(x).max(fraction(y));
        self.off_grid |= fractions;
        f32::from_bits(fractions).is_finite()
    }

    /// Adds a sprite's scale, turn and tint, and returns whether the scale is finite.
    #[inline]
    pub fn add_pose(&mut self, sprite: &Sprite) -> bool {
        self.off_grid |= u32::from(sprite.turn % 0x4000);
        self.tinted |= !sprite.effect.is_none();
        self.tints_mix_channels |= sprite.effect.mixes_channels();
        self.add_scale(sprite.scale);
        self.add_pair(sprite.scale)
    }

    #[inline]
    pub fn add_scale(&mut self, scale: [f32; 2]) {
        self.least_scale = scale.iter().fold(self.least_scale, |least, scale| least.min(scale.abs().to_bits()));
    }

    /// Whether all texels land on whole pixels, under a camera that keeps whole numbers whole.
    pub fn is_on_grid(&self) -> bool {
        self.off_grid == 0
    }

    pub fn is_tinted(&self) -> bool {
        self.tinted
    }

    pub fn tints_mix_channels(&self) -> bool {
        self.tints_mix_channels
    }

    pub fn least_scale(&self) -> f32 {
        f32::from_bits(self.least_scale)
    }
}

/// The bits of the distance to the nearest whole number: 0 if there is none.
#[inline]
pub(super) fn fraction(x: f32) -> u32 {
    // Adding this much rounds the fraction away, where `round` would be a library call.
    const ROUNDER: f32 = (3 << 22) as f32;
    ((x + ROUNDER) - ROUNDER - x).abs().to_bits()
}
