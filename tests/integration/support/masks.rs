//! Smoothly shaded art, and the formulas of `docs/masks.md` at full precision.

use palswap::{Color, Image, convert::MaskMode};

pub const MODES: [(&str, MaskMode); 3] =
    [("luma", MaskMode::Luma), ("multiply", MaskMode::Multiply), ("layer", MaskMode::Layer)];

/// Gradients, with a soft left edge and a clear margin.
pub fn painted(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| {
        let alpha = if y < 2 { 0 } else { (x * 60).min(255) };
        Color::rgba((x * 255 / width) as u8, (y * 255 / height) as u8, 250 - ((x + y) % 200) as u8, alpha as u8)
    })
}

/// Noise in all four channels, over part of the picture.
pub fn noisy_mask(seed: u64, width: u32, height: u32) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::from_fn(width, height, |x, y| {
        let alpha = [255, random.u8(..)][random.usize(..2)];
        if x < width * 3 / 4 && y < height - 3 {
            Color::hex(random.u32(..1 << 24)).with_alpha(alpha)
        } else {
            Color::CLEAR
        }
    })
}

fn fractions(color: Color) -> [f64; 4] {
    [color.r, color.g, color.b, color.a].map(|channel| f64::from(channel) / 255.0)
}

pub fn masked(art: &Image, mask: &Image, mode: MaskMode, team: Color) -> Image {
    Image::from_fn(art.width(), art.height(), |x, y| {
        let [c, m, t] = [art[(x, y)], mask[(x, y)], team].map(fractions);
        let (w, luma) = (m[0] * m[3], 0.299 * c[0] + 0.587 * c[1] + 0.114 * c[2]);
        let alpha = if mode == MaskMode::Layer { m[3] + c[3] * (1.0 - m[3]) } else { c[3] };
        let [r, g, b] = [0, 1, 2].map(|i| match mode {
            MaskMode::Luma => (1.0 - w) * c[i] + w * luma * t[i],
            MaskMode::Multiply => c[i] * (1.0 - w + w * t[i]),
            _ => (m[i] * t[i] * m[3] + c[i] * c[3] * (1.0 - m[3])) / alpha,
        });
        bytemuck::cast([r, g, b, alpha].map(|channel| (channel * 255.0).round() as u8))
    })
}
