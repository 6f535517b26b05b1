//! Team colour on smoothly shaded art. Twin of `shaders/mask.wgsl`.

use std::array::from_fn;

use super::{IndexImage, Meaning, Pack, Placement};
use crate::{
    Color,
    color::{byte, unit},
    palette::Entry,
};

/// How much of a range's colour each pixel of a frame takes.
///
/// It is an index image like any other. Its fixed colours have the weight as their alpha, and its
/// last swappable entry, which no texel shows, is the range's key shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mask {
    pub placement: Placement,
    pub mix: Mix,
}

/// What a pixel becomes at full weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mix {
    /// The team's colour, times the pixel's luma.
    Luma,
    /// The team's colour, times the pixel's.
    Multiply,
    /// The team's colour, times the mask's.
    Layer,
    /// The team's colour where the pixel is as light as the mask's grey, and lighter or darker as it is.
    Like,
}

/// A mask, with the colour that one look gives it.
#[derive(Clone, Copy)]
pub(crate) struct Team {
    pub mask: Mask,
    color: [f32; 3],
    strength: f32,
}

/// Under [`Mix::Like`] a team's channels stay between these, so that black and white have shading too.
const DARKEST: f32 = 0.08;
const LIGHTEST: f32 = 0.88;
/// Under [`Mix::Like`] a team shows fully once it is so many levels from the source ramp's colour.
const NEAR_SOURCE: f32 = 24.0;

pub(crate) fn luma([r, g, b]: [f32; 3]) -> f32 {
    0.299 * r + 0.587 * g + 0.114 * b
}

impl Mix {
    pub const ALL: [Self; 4] = [Self::Luma, Self::Multiply, Self::Layer, Self::Like];

    /// How much of a team's colour shows. Art that is painted in the source colour shows as painted, and a fade leaves it smoothly.
    pub fn strength(self, team: Color, source: Color) -> f32 {
        if self == Self::Like { unit(byte(f32::from(team.gap(source)) / NEAR_SOURCE)) } else { 1.0 }
    }

    #[inline]
    pub fn apply(self, pixel: [f32; 3], texel: Color, team: [f32; 3], strength: f32) -> [f32; 3] {
        if texel.a == 0 {
            return pixel;
        }
        let (paint, weight) = (self.paint(pixel, texel.encoded(), team), unit(texel.a) * strength);
        from_fn(|i| pixel[i] + (paint[i] - pixel[i]) * weight)
    }

    /// All the colours are sRGB-encoded.
    pub fn paint(self, pixel: [f32; 3], mask: [f32; 3], team: [f32; 3]) -> [f32; 3] {
        match self {
            Self::Luma => team.map(|team| team * luma(pixel)),
            Self::Multiply => from_fn(|i| team[i] * pixel[i]),
            Self::Layer => from_fn(|i| team[i] * mask[i]),
            Self::Like => {
                // Shadows fall towards black, a little more gently than as painted, and highlights rise towards white.
                let (luma, middle) = (luma(pixel), mask[0]);
                let shadow = (luma / middle).min(1.0);
                let highlight = ((luma - middle) / (1.0 - middle)).max(0.0);
                let dimming = LIGHTEST / team.into_iter().fold(LIGHTEST, f32::max);
                let team = team.map(|team| (team * dimming).max(DARKEST));
                team.map(|team| team * (shadow + shadow.sqrt()) / 2.0 + (1.0 - team) * highlight)
            }
        }
    }
}

impl Mask {
    pub fn image(self, pack: &Pack) -> &IndexImage {
        &pack.catalog.images[self.placement.image as usize]
    }

    /// The place of its key shade in [`Catalog::row`](super::Catalog::row).
    pub fn key_place(self, pack: &Pack) -> usize {
        self.image(pack).swappable.range().end - 1
    }

    pub fn key(self, pack: &Pack) -> Entry {
        pack.catalog.row[self.key_place(pack)]
    }

    /// Its key shade in the source ramp.
    pub fn source_color(self, pack: &Pack) -> Color {
        pack.palette().source_color(self.key(pack))
    }

    /// Its colour at a pixel of the frame, with the weight as alpha.
    #[inline]
    pub fn at(self, pack: &Pack, pixel: [usize; 2]) -> Color {
        match self.placement.meaning_at(pack, pixel) {
            Some(Meaning::Fixed(color)) => color,
            _ => Color::CLEAR,
        }
    }

    /// `color` is what a look gives the key shade.
    pub fn in_color(self, pack: &Pack, color: Color) -> Team {
        Team { mask: self, color: color.encoded(), strength: self.mix.strength(color, self.source_color(pack)) }
    }
}

impl Team {
    /// `pixel`, where the mask has the colour and weight of `texel`.
    #[inline]
    pub fn mix(&self, pixel: [f32; 3], texel: Color) -> [f32; 3] {
        self.mask.mix.apply(pixel, texel, self.color, self.strength)
    }
}
