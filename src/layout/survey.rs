use super::{loaded::Needs, placed::Extra};
use crate::Sprite;

/// What a batch's sprites have in common, which decides how little shader they can do with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    /// How many are turned, or at a scale that is not a whole number.
    pub unsharp: usize,
    pub has_turned_crop: bool,
    pub has_extras: bool,
    pub has_outlines: bool,
    pub tinted: bool,
    pub tints_mix_channels: bool,
    pub least_scale: f32,
    /// All that their frames need.
    pub needs: Needs,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            unsharp: 0,
            has_turned_crop: false,
            has_extras: false,
            has_outlines: false,
            tinted: false,
            tints_mix_channels: false,
            least_scale: f32::MAX,
            needs: Needs::default(),
        }
    }
}

impl Survey {
    /// Adds a sprite's scale, turn and tint, and returns whether the scale is finite.
    #[inline]
    pub fn add_pose(&mut self, sprite: &Sprite) -> bool {
        self.unsharp += usize::from(is_turned(sprite) || !sprite.scale.into_iter().all(is_whole));
        if !sprite.effect.is_none() {
            self.tinted = true;
            self.tints_mix_channels |= sprite.effect.mixes_channels();
        }
        self.add_scale(sprite.scale);
        is_finite(sprite.scale)
    }

    /// Adds a sprite's pivot and crop, and returns whether the pivot is finite.
    #[inline]
    pub fn add_cut(&mut self, sprite: &Sprite) -> bool {
        self.has_turned_crop |= is_turned(sprite) && is_cropped(sprite);
        is_finite(sprite.pivot)
    }

    /// Adds a sprite's outline, skew and depth, and returns whether the last two are finite.
    #[inline]
    pub fn add_extra(&mut self, sprite: &Sprite, extra: Extra) -> bool {
        self.has_extras |= extra != Extra::default();
        self.has_outlines |= sprite.outline.a > 0 || sprite.hides_art;
        if extra.skew != 0.0 {
            self.unsharp += 1;
            self.has_turned_crop |= is_cropped(sprite);
        }
        is_finite([extra.skew, extra.depth])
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
fn is_turned(sprite: &Sprite) -> bool {
    !sprite.turn.is_multiple_of(0x4000)
}

#[inline]
fn is_cropped(sprite: &Sprite) -> bool {
    sprite.crop != Sprite::new(sprite.frame).crop
}

#[inline]
fn is_whole(x: f32) -> bool {
    // Adding this much rounds the fraction away, where `round` would be a library call.
    const ROUNDER: f32 = (3 << 22) as f32;
    (x + ROUNDER) - ROUNDER == x
}
