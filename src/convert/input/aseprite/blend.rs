//! Aseprite's blend modes. The rounding is its own too, because one level off is another colour.

use crate::Color;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blend {
    Normal,
    /// Blends each channel on its own, by the file's number for the mode.
    Separable(u16),
    Hue,
    Saturation,
    Color,
    Luminosity,
}

impl Blend {
    pub fn from_number(number: u16) -> Option<Self> {
        match number {
            0 => Some(Self::Normal),
            1..=11 | 16..=18 => Some(Self::Separable(number)),
            12..=15 => Some([Self::Hue, Self::Saturation, Self::Color, Self::Luminosity][usize::from(number) - 12]),
            _ => None,
        }
    }

    /// `above` already has the layer's opacity in its alpha.
    pub fn apply(self, below: Color, above: Color) -> Color {
        let plain = over(below, above);
        if self == Self::Normal || below.a == 0 {
            return plain;
        }
        let (b, s) = (channels(below), channels(above));
        let [bf, sf] = [b, s].map(|rgb| rgb.map(|channel| f64::from(channel) / 255.0));
        let whole = |rgb: [f64; 3]| rgb.map(|channel| (channel * 255.0) as i32);
        let mixed = match self {
            Self::Normal => s,
            Self::Separable(mode) => [0, 1, 2].map(|i| separable(mode, b[i], s[i])),
            Self::Hue => whole(with_luma(with_saturation(sf, saturation(bf)), luma(bf))),
            Self::Saturation => whole(with_luma(with_saturation(bf, saturation(sf)), luma(bf))),
            Self::Color => whole(with_luma(sf, luma(bf))),
            Self::Luminosity => whole(with_luma(bf, luma(sf))),
        };
        let blended = over(below, color(mixed, above.a.into()));
        // The mode counts for as much as there is a backdrop to blend with.
        let backdrop = i32::from(below.a);
        merge(merge(plain, blended, backdrop), blended, multiply(backdrop, above.a.into()))
    }
}

/// `a * b / 255`, rounded.
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

fn channels(color: Color) -> [i32; 3] {
    [color.r, color.g, color.b].map(i32::from)
}

fn color([r, g, b]: [i32; 3], alpha: i32) -> Color {
    Color::rgba(r as u8, g as u8, b as u8, alpha as u8)
}

#[inline]
fn over(below: Color, above: Color) -> Color {
    if below.a == 0 || above.a == 255 {
        return above;
    }
    let (b, s, back, front) = (channels(below), channels(above), i32::from(below.a), i32::from(above.a));
    let alpha = front + back - multiply(back, front);
    color([0, 1, 2].map(|i| b[i] + (s[i] - b[i]) * front / alpha), alpha)
}

/// Mixes two colours of the same alpha.
fn merge(from: Color, to: Color, amount: i32) -> Color {
    let (a, b) = (channels(from), channels(to));
    color([0, 1, 2].map(|i| a[i] + multiply(b[i] - a[i], amount)), from.a.into())
}

fn separable(mode: u16, b: i32, s: i32) -> i32 {
    let screen = |b, s| b + s - multiply(b, s);
    let hard_light = |b, s| if s < 128 { multiply(b, s * 2) } else { screen(b, s * 2 - 255) };
    let divide = |a: i32, by: i32| match a {
        0 => 0,
        _ if a >= by => 255,
        _ => (a * 255 + by / 2) / by,
    };
    match mode {
        1 => multiply(b, s),
        2 => screen(b, s),
        3 => hard_light(s, b), // overlay
        4 => b.min(s),
        5 => b.max(s),
        6 => divide(b, 255 - s),       // colour dodge
        7 => 255 - divide(255 - b, s), // colour burn
        8 => hard_light(b, s),
        9 => (soft_light(f64::from(b) / 255.0, f64::from(s) / 255.0) * 255.0 + 0.5) as i32,
        10 => (b - s).abs(),
        11 => b + s - 2 * multiply(b, s), // exclusion
        16 => (b + s).min(255),
        17 => (b - s).max(0),
        _ => divide(b, s),
    }
}

fn soft_light(b: f64, s: f64) -> f64 {
    let lifted = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    if s <= 0.5 { b - (1.0 - 2.0 * s) * b * (1.0 - b) } else { b + (2.0 * s - 1.0) * (lifted - b) }
}

fn luma([r, g, b]: [f64; 3]) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: [f64; 3]) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn saturation(rgb: [f64; 3]) -> f64 {
    let (low, high) = extremes(rgb);
    high - low
}

fn with_luma(rgb: [f64; 3], wanted: f64) -> [f64; 3] {
    let shift = wanted - luma(rgb);
    let mut rgb = rgb.map(|channel| channel + shift);
    let (level, (low, high)) = (luma(rgb), extremes(rgb));
    if low < 0.0 {
        rgb = rgb.map(|channel| level + (channel - level) * level / (level - low));
    }
    if high > 1.0 {
        rgb = rgb.map(|channel| level + (channel - level) * (1.0 - level) / (high - level));
    }
    rgb
}

/// As Aseprite has it from 1.3.15.1 on.
fn with_saturation(rgb: [f64; 3], wanted: f64) -> [f64; 3] {
    let (low, high) = extremes(rgb);
    rgb.map(|channel| if high > low { (channel - low) * wanted / (high - low) } else { 0.0 })
}
