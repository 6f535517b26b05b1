use std::borrow::Borrow;

use super::Sprite;
use crate::{Color, Pack, Packs, Range, color::unit, pack::Meaning};

/// A pixel of the art.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pixel<'a> {
    /// As it is drawn, before any look.
    pub color: Color,
    /// Its range and the number of its shade, unless it is fixed.
    pub shade: Option<(&'a Range, usize)>,
    /// The range of the mask that is strongest there, if any, and its weight from 0 to 1.
    pub mask: Option<(&'a Range, f32)>,
}

impl Packs {
    /// The place among `sprites` of the last one, so the topmost, that shows a pixel at a world point.
    pub fn pick(&self, sprites: impl IntoIterator<Item: Borrow<Sprite>>, point: [f32; 2]) -> Option<usize> {
        topmost(sprites, |sprite| self.alpha_at(sprite, point))
    }

    /// [`Pack::alpha_at`], of the sprite's own pack.
    pub fn alpha_at(&self, sprite: &Sprite, point: [f32; 2]) -> u8 {
        self.find(sprite.frame.sheet.pack).map_or(0, |pack| pack.alpha_at(sprite, point))
    }
}

fn topmost(sprites: impl IntoIterator<Item: Borrow<Sprite>>, alpha: impl Fn(&Sprite) -> u8) -> Option<usize> {
    sprites.into_iter().enumerate().filter(|(_, sprite)| alpha(sprite.borrow()) > 0).last().map(|(place, _)| place)
}

impl Pack {
    /// [`Packs::pick`], for this pack's sprites alone.
    pub fn pick(&self, sprites: impl IntoIterator<Item: Borrow<Sprite>>, point: [f32; 2]) -> Option<usize> {
        topmost(sprites, |sprite| self.alpha_at(sprite, point))
    }

    /// The alpha of the sprite's art at a world point, before its look and opacity. It lets a
    /// game pick through soft shadows. An invisible sprite, or another pack's, gives 0.
    pub fn alpha_at(&self, sprite: &Sprite, point: [f32; 2]) -> u8 {
        self.meaning_at(sprite, point).map_or(0, |(meaning, _)| meaning.alpha())
    }

    /// The pixel that a sprite shows at a world point, if any.
    pub fn pixel_at(&self, sprite: &Sprite, point: [f32; 2]) -> Option<Pixel<'_>> {
        let (meaning, at) = self.meaning_at(sprite, point).filter(|(meaning, _)| meaning.alpha() > 0)?;
        let shade = match meaning {
            Meaning::Fixed(_) => None,
            Meaning::Shade(entry) => Some((self.palette().numbered(entry.range), usize::from(entry.shade))),
        };
        let weights = self.frame(sprite.frame).ok()?.masks().map(|mask| (mask.at(self, at).a, mask.key(self).range));
        let mask = weights.filter(|&(weight, _)| weight > 0).max();
        let mask = mask.map(|(weight, range)| (self.palette().numbered(range), unit(weight)));
        Some(Pixel { color: meaning.as_drawn(self), shade, mask })
    }

    /// With the pixel of the frame.
    fn meaning_at(&self, sprite: &Sprite, point: [f32; 2]) -> Option<(Meaning, [usize; 2])> {
        let frame = self.frame(sprite.frame).ok().filter(|_| sprite.opacity > 0 && !sprite.hides_art)?;
        let pixel = sprite.kept(sprite.pixel_at(frame, point))?;
        Some((frame.art?.meaning_at(self, pixel)?, pixel))
    }
}
