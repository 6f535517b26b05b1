//! Colour values, and the maths that needs no palette.

pub(crate) mod cam02;
mod image;
pub(crate) mod oklab;
mod tint;
mod tint_text;
mod vision;

use std::{fmt, str::FromStr};

use color_spaces::{ColorSpace, Srgb};
use serde::{Deserialize, Serialize};

pub use self::image::Image;
pub(crate) use tint::{Effect, Reach};
pub use tint::{Tint, TintMode};
pub use vision::{Deficiency, Vision};

use crate::{Error, Result};

/// An sRGB-encoded colour with straight (not premultiplied) alpha.
///
/// As text it is `#rrggbb` or `#rrggbbaa`, in either case; the `#` is optional.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[expect(missing_docs, reason = "the channels name themselves")]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    /// Nothing. Every pixel of alpha 0 converts to this.
    pub const CLEAR: Self = Self::rgba(0, 0, 0, 0);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// A colour from its four channels.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgba(r, g, b, 255)
    }

    /// The same RGB with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// This colour blended over `background`, on encoded values.
    #[must_use]
    pub fn over(self, background: Self) -> Self {
        let front = unit(self.a);
        let alpha = front + unit(background.a) * (1.0 - front);
        if alpha == 0.0 {
            return Self::CLEAR;
        }
        background.mix(self, front / alpha).with_alpha(byte(alpha))
    }

    pub(crate) const fn opaque(self) -> Self {
        self.with_alpha(255)
    }

    /// The channels as one number, red lowest.
    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        u32::from_le_bytes([self.r, self.g, self.b, self.a])
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        let [r, g, b, a] = bits.to_le_bytes();
        Self { r, g, b, a }
    }

    /// This colour with its alpha multiplied by `alpha`.
    #[inline]
    pub(crate) fn faded(self, alpha: u8) -> Self {
        match (u32::from(self.a) * u32::from(alpha) + 127) / 255 {
            0 => Self::CLEAR,
            alpha => self.with_alpha(alpha as u8),
        }
    }

    /// The largest difference in red, green or blue.
    #[inline]
    pub(crate) fn gap(self, other: Self) -> u8 {
        self.r.abs_diff(other.r).max(self.g.abs_diff(other.g)).max(self.b.abs_diff(other.b))
    }

    pub(crate) fn mix(self, other: Self, amount: f32) -> Self {
        let mix = |from, to| byte(unit(from) + (unit(to) - unit(from)) * amount);
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    pub(crate) fn encoded(self) -> [f32; 3] {
        [self.r, self.g, self.b].map(unit)
    }

    pub(crate) fn from_encoded(rgb: [f32; 3]) -> Self {
        let [r, g, b] = rgb.map(byte);
        Self::rgba(r, g, b, 255)
    }

    pub(crate) fn linear(self) -> [f32; 3] {
        Srgb::to_linear_srgb(self.encoded())
    }

    /// Clips what lies outside the gamut.
    pub(crate) fn from_linear(rgb: [f32; 3]) -> Self {
        Self::from_encoded(Srgb::from_linear_srgb(rgb))
    }
}

/// Whether any pixel has alpha. With no early exit this compiles to SIMD, and most of a sheet is clear.
#[inline]
pub(crate) fn any_visible(pixels: &[Color]) -> bool {
    pixels.iter().fold(0, |bits, pixel| bits | pixel.bits()) >> 24 != 0
}

/// Where a colour's bits go in a table of `1 << table_bits` slots. 0 goes in the first.
#[inline]
pub(crate) fn hash_slot(bits: u32, table_bits: u32) -> usize {
    (bits.wrapping_mul(0x9e37_79b1) >> (32 - table_bits)) as usize
}

/// A channel as a fraction.
#[inline]
pub(crate) fn unit(channel: u8) -> f32 {
    f32::from(channel) / 255.0
}

/// A fraction as a channel: rounded, clamped, and 0 for NaN.
#[inline]
pub(crate) fn byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

/// One write, where a derived hash makes four.
impl std::hash::Hash for Color {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.bits());
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a != 255 {
            write!(f, "{:02x}", self.a)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(rgb)) if !digits.starts_with('+') => Ok(Self::hex(rgb)),
            (8, Ok(rgba)) if !digits.starts_with('+') => Ok(Self::hex(rgba >> 8).with_alpha(rgba as u8)),
            _ => Err(Error::Input(format!("`{text}` is not a colour; write #rrggbb or #rrggbbaa"))),
        }
    }
}

/// Text in formats that people read, and four bytes in others.
impl Serialize for Color {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.collect_str(self);
        }
        self.bits().to_le_bytes().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom);
        }
        <[u8; 4]>::deserialize(deserializer).map(bytemuck::cast)
    }
}
