use crate::Sprite;

/// What a batch's sprites have in common, which decides how little shader they can do with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    /// Bits that are set only by a fraction of a pixel, or of a quarter turn.
    off_grid: u32,
    tint_rules: u32,
    /// As bits, which order as positive floats do.
    least_scale: u32,
}

impl Survey {
    pub const EMPTY: Self = Self { off_grid: 0, tint_rules: 0, least_scale: u32::MAX };

    /// Returns whether the sprite is anywhere. GPUs differ on what a quad at NaN or infinity covers.
    #[inline]
    pub fn add(&mut self, sprite: &Sprite, tint_rule: u32) -> bool {
        let numbers = [sprite.position, sprite.scale, sprite.pivot];
        // The fraction of one that is not finite is NaN, whose bits are the greatest.
        let fractions = numbers.as_flattened().iter().fold(0, |bits, &x| fraction(x).max(bits));
        self.off_grid |= fractions | u32::from(sprite.turn % 0x4000);
        self.tint_rules |= tint_rule;
        self.least_scale = sprite.scale.iter().fold(self.least_scale, |least, scale| least.min(scale.abs().to_bits()));
        f32::from_bits(fractions).is_finite()
    }

    /// Whether all texels land on whole pixels, under a camera that keeps whole numbers whole.
    pub fn is_on_grid(&self) -> bool {
        self.off_grid == 0
    }

    pub fn is_tinted(&self) -> bool {
        self.tint_rules != 0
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
