use std::borrow::Cow;

use super::{Color, byte, unit};

/// What a [`Tint`] does to a colour `c`, on sRGB-encoded channels in 0..1. Alpha never changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TintMode {
    /// `c * t`: darkens, and turns white into the tint.
    Modulate(Color),
    /// `min(1, c + t)`.
    Add(Color),
    /// `min(1, c * t + c)`: brightens towards the tint, and keeps black black.
    ModulateAdd(Color),
    /// Colours the mid-tones, and keeps white white and black black.
    Overlay(Color),
    /// `t`, for hit flashes and silhouettes.
    Fill(Color),
    /// Turns the HSV hue by so many degrees: 120 makes red green.
    HueShift(f32),
    /// The grey of the same Rec. 709 luma.
    Desaturate,
}

/// A change of colour applied after the palette lookup, to a sprite or a whole batch.
///
/// As text it is `MODE[:VALUE][,strength=0..1][,only=RANGE|,except=RANGE]`, and the default is `none`.
/// With the `serde` feature it serialises as that text.
///
/// ```
/// use palswap::{Color, Tint, TintMode};
///
/// let night = Tint::new(TintMode::Modulate(Color::hex(0x4050a0))).except("flash");
/// assert_eq!(night, "modulate:#4050a0,except=flash".parse()?);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tint {
    pub(crate) effect: Effect,
    pub(crate) reach: Reach<Cow<'static, str>>,
}

/// A mode and its strength, at the precision that the CPU and the GPU share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Effect {
    pub operation: Operation,
    /// RGB is the tint's colour, or RG its turn of hue. Alpha is the strength.
    pub value: Color,
}

/// Twin of the `TINT_` constants in `shaders/tint.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    #[default]
    None,
    Modulate,
    Add,
    ModulateAdd,
    Overlay,
    Fill,
    HueShift,
    Desaturate,
}

/// The pixels that a tint changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Reach<R> {
    #[default]
    All,
    Only(R),
    Except(R),
}

impl Tint {
    /// A tint of every pixel. The alpha of the mode's colour is its strength.
    pub fn new(mode: TintMode) -> Self {
        let (operation, value) = match mode {
            TintMode::Modulate(color) => (Operation::Modulate, color),
            TintMode::Add(color) => (Operation::Add, color),
            TintMode::ModulateAdd(color) => (Operation::ModulateAdd, color),
            TintMode::Overlay(color) => (Operation::Overlay, color),
            TintMode::Fill(color) => (Operation::Fill, color),
            TintMode::Desaturate => (Operation::Desaturate, Color::BLACK),
            TintMode::HueShift(degrees) => {
                let turn = (degrees / 360.0 * 65536.0).round() as i64 as u16;
                (Operation::HueShift, Color::from_bits(turn.into()).opaque())
            }
        };
        Self { effect: Effect { operation, value }, reach: Reach::All }
    }

    /// Sets how much of the tint shows, from 0 to 1 in steps of 1/255.
    #[must_use]
    pub fn strength(mut self, strength: f32) -> Self {
        self.effect.value.a = byte(strength);
        self
    }

    /// Keeps the tint to the shades of one range.
    #[must_use]
    pub fn only(self, range: impl Into<Cow<'static, str>>) -> Self {
        Self { reach: Reach::Only(range.into()), ..self }
    }

    /// Keeps the tint from the shades of one range.
    #[must_use]
    pub fn except(self, range: impl Into<Cow<'static, str>>) -> Self {
        Self { reach: Reach::Except(range.into()), ..self }
    }

    /// Its mode, with an opaque colour, or `None` for the default tint.
    pub fn mode(&self) -> Option<TintMode> {
        self.effect.mode()
    }

    /// The range that the tint is kept to or from.
    pub(crate) fn range(&self) -> Option<&str> {
        self.reach.range().map(AsRef::as_ref)
    }

    /// Tints a shade of `range`, or with `None` a fixed colour.
    pub(crate) fn apply(&self, color: Color, range: Option<&str>) -> Color {
        if self.effect.is_none() || color.a == 0 {
            return color;
        }
        let amount = self.reach.amount(|name| f32::from(range == Some(name)));
        Color::from_encoded(self.effect.apply(color.encoded(), amount)).with_alpha(color.a)
    }
}

impl<R> Reach<R> {
    /// How much of a tint a pixel takes, given how much of the pixel belongs to a range.
    pub fn amount(&self, share: impl FnOnce(&R) -> f32) -> f32 {
        match self {
            Self::All => 1.0,
            Self::Only(range) => share(range),
            Self::Except(range) => 1.0 - share(range),
        }
    }

    #[inline]
    pub fn range(&self) -> Option<&R> {
        match self {
            Self::All => None,
            Self::Only(range) | Self::Except(range) => Some(range),
        }
    }
}

impl Effect {
    pub fn mode(self) -> Option<TintMode> {
        let color = self.value.opaque();
        Some(match self.operation {
            Operation::None => return None,
            Operation::Modulate => TintMode::Modulate(color),
            Operation::Add => TintMode::Add(color),
            Operation::ModulateAdd => TintMode::ModulateAdd(color),
            Operation::Overlay => TintMode::Overlay(color),
            Operation::Fill => TintMode::Fill(color),
            Operation::HueShift => TintMode::HueShift(f32::from(self.value.bits() as u16) * (360.0 / 65536.0)),
            Operation::Desaturate => TintMode::Desaturate,
        })
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self.operation == Operation::None || self.value.a == 0
    }

    /// Whether a channel's result depends on the other channels.
    #[inline]
    pub fn mixes_channels(self) -> bool {
        !self.is_none() && matches!(self.operation, Operation::HueShift | Operation::Desaturate)
    }

    /// Twin of `tinted` in `shaders/tint.wgsl`.
    pub fn apply(self, c: [f32; 3], amount: f32) -> [f32; 3] {
        let t = self.value.encoded();
        let tinted = |i: usize| match self.operation {
            Operation::None => c[i],
            Operation::Modulate => c[i] * t[i],
            Operation::Add => (c[i] + t[i]).min(1.0),
            Operation::ModulateAdd => (c[i] * t[i] + c[i]).min(1.0),
            Operation::Overlay if c[i] < 0.5 => 2.0 * c[i] * t[i],
            Operation::Overlay => 1.0 - 2.0 * (1.0 - c[i]) * (1.0 - t[i]),
            Operation::Fill => t[i],
            Operation::HueShift => shift_hue(c, f32::from(self.value.bits() as u16) / 65536.0, i),
            Operation::Desaturate => 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2],
        };
        let strength = unit(self.value.a) * amount;
        [0, 1, 2].map(|i| c[i] + (tinted(i) - c[i]) * strength)
    }
}

/// One channel of a colour whose HSV hue is turned by a fraction of the circle.
fn shift_hue([r, g, b]: [f32; 3], turn: f32, channel: usize) -> f32 {
    let high = r.max(g).max(b);
    let chroma = high - r.min(g).min(b);
    let (sector, lean) = match high {
        _ if high == r => (0.0, g - b),
        _ if high == g => (2.0, b - r),
        _ => (4.0, r - g),
    };
    let phase = (sector + lean / chroma.max(1e-6) + turn * 6.0 + [5.0, 3.0, 1.0][channel]).rem_euclid(6.0);
    high - chroma * phase.min(4.0 - phase).clamp(0.0, 1.0)
}
