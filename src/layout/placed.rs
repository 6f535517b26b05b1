//! Sprites under an engine's own transforms.

use crate::Sprite;

/// A sprite under any affine transform, at an exact depth, for [`Sprites::encode_placed`](super::Sprites::encode_placed).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placed {
    pub(super) sprite: Sprite,
    pub(super) extra: Extra,
}

/// What a plain sprite has no room for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Extra {
    /// How far x moves for each unit of y, after the scale and before the turn.
    pub skew: f32,
    pub depth: f32,
}

/// Arithmetic on matrices leaves errors of up to about this, which must not blur a sprite.
const NOISE: f32 = 1e-5;

impl Placed {
    /// Puts the pivot at `origin`. `right` and `down` are where a step of one pixel along the frame leads in the world.
    /// They replace the sprite's scale and rotation.
    #[inline]
    pub fn new(sprite: Sprite, origin: [f32; 2], right: [f32; 2], down: [f32; 2]) -> Self {
        let (mut scale, mut rotation, mut skew) = ([right[0], down[1]], 0.0, 0.0);
        if right[1] != 0.0 || down[0] != 0.0 {
            let width = (right[0] * right[0] + right[1] * right[1]).sqrt();
            let area = right[0] * down[1] - right[1] * down[0];
            (scale, rotation) = ([width, area / width], right[1].atan2(right[0]));
            skew = Self::settled((right[0] * down[0] + right[1] * down[1]) / area);
        }
        let [x, y] = scale.map(Self::settled);
        Self {
            sprite: sprite.at(origin[0], origin[1]).scale(x, y).rotation(rotation),
            extra: Extra { skew, depth: 0.0 },
        }
    }

    /// Adds to the sprite's own [`depth`](Sprite::depth), with no rounding.
    #[inline]
    pub fn depth(self, depth: f32) -> Self {
        Self { extra: Extra { depth, ..self.extra }, ..self }
    }

    /// The whole number that a scale or zoom was meant to be, if it is within rounding of one.
    #[inline]
    pub fn settled(value: f32) -> f32 {
        let whole = (value + 0.5f32.copysign(value)) as i32 as f32;
        if (value - whole).abs() <= NOISE * whole.abs().max(1.0) { whole } else { value }
    }
}
