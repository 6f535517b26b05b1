use crate::Sprite;

/// What a batch's sprites have in common, which decides how little shader they can do with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    /// Whether all are upright, at whole-number scales.
    pub is_sharp: bool,
    pub tinted: bool,
    pub tints_mix_channels: bool,
    pub least_scale: f32,
    pub has_links: bool,
}

impl Default for Survey {
    fn default() -> Self {
        Self { is_sharp: true, tinted: false, tints_mix_channels: false, least_scale: f32::MAX, has_links: false }
    }
}

impl Survey {
    /// Adds a sprite's scale, turn and tint, and returns whether the scale is finite.
    #[inline]
    pub fn add_pose(&mut self, sprite: &Sprite) -> bool {
        self.is_sharp = self.is_sharp && sprite.turn.is_multiple_of(0x4000) && sprite.scale.into_iter().all(is_whole);
        if !sprite.effect.is_none() {
            self.tinted = true;
            self.tints_mix_channels |= sprite.effect.mixes_channels();
        }
        self.add_scale(sprite.scale);
        is_finite(sprite.scale)
    }

    #[inline]
    pub fn add_scale(&mut self, scale: [f32; 2]) {
        for scale in scale.map(f32::abs) {
            if scale < self.least_scale {
                self.least_scale = scale;
            }
        }
    }
}

#[inline]
pub(super) fn is_finite([x, y]: [f32; 2]) -> bool {
    (x.abs() + y.abs()).is_finite()
}

#[inline]
fn is_whole(x: f32) -> bool {
    // Adding this much rounds the fraction away, where `round` would be a library call.
    const ROUNDER: f32 = (3 << 22) as f32;
    (x + ROUNDER) - ROUNDER == x
}
