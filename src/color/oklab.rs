//! The perceptual space in which ramps are generated and colours are matched.

use color_spaces::{ColorSpace, Oklab};

use super::Color;

/// Oklab in polar form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lch {
    pub lightness: f32,
    pub chroma: f32,
    /// In radians.
    pub hue: f32,
}

pub(crate) fn lab(color: Color) -> [f32; 3] {
    Oklab::from_linear_srgb(color.linear())
}

pub(crate) fn distance_squared(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

/// The shorter turn from one hue to another.
pub(crate) fn hue_turn(from: f32, to: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    (to - from + PI).rem_euclid(TAU) - PI
}

impl Lch {
    pub fn of(color: Color) -> Self {
        let [lightness, a, b] = lab(color);
        Self { lightness, chroma: a.hypot(b), hue: b.atan2(a) }
    }

    /// The colour of this lightness and hue, with as much of the chroma as sRGB can show.
    pub fn to_color(self) -> Color {
        let (sin, cos) = self.hue.sin_cos();
        let linear = |chroma: f32| Oklab::to_linear_srgb([self.lightness, chroma * cos, chroma * sin]);
        let fits = |chroma| linear(chroma).iter().all(|channel| (-1e-5..=1.0 + 1e-5).contains(channel));
        let (mut inside, mut outside) = (0.0, self.chroma);
        if fits(outside) {
            return Color::from_linear(linear(outside));
        }
        for _ in 0..10 {
            let middle = (inside + outside) / 2.0;
            if fits(middle) { inside = middle } else { outside = middle }
        }
        Color::from_linear(linear(inside))
    }
}
