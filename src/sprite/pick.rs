use std::borrow::Borrow;

use super::{Sprite, rotate};
use crate::{Color, Pack, Packs, Range, pack::Meaning};

/// A pixel of the art.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pixel<'a> {
    /// As it is drawn, before any look.
    pub color: Color,
    /// Its range and the number of its shade, unless it is fixed.
    pub shade: Option<(&'a Range, usize)>,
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
        match self.meaning_at(sprite, point) {
            Some(Meaning::Fixed(color)) => color.a,
            Some(Meaning::Shade(entry)) => entry.alpha,
            None => 0,
        }
    }

    /// The pixel that a sprite shows at a world point, if any.
    pub fn pixel_at(&self, sprite: &Sprite, point: [f32; 2]) -> Option<Pixel<'_>> {
        match self.meaning_at(sprite, point)? {
            Meaning::Fixed(color) => (color.a > 0).then_some(Pixel { color, shade: None }),
            Meaning::Shade(entry) => {
                let (range, shade) = (&self.palette().ranges[usize::from(entry.range)], usize::from(entry.shade));
                Some(Pixel { color: range.source().colors[shade].with_alpha(entry.alpha), shade: Some((range, shade)) })
            }
        }
    }

    fn meaning_at(&self, sprite: &Sprite, point: [f32; 2]) -> Option<Meaning> {
        let frame = self.frame(sprite.frame).ok().filter(|_| sprite.opacity > 0)?;
        let pivot = if sprite.has_pivot { sprite.pivot } else { frame.pivot() };
        let mut offset = [0, 1].map(|axis| point[axis] - sprite.position[axis]);
        if sprite.turn != 0 {
            offset = rotate(offset, -sprite.get_rotation());
        }
        let size = frame.size.map(usize::from);
        let inside = |axis: usize| {
            let at = offset[axis] / sprite.scale[axis] + pivot[axis];
            (0.0..size[axis] as f32).contains(&at).then_some(at as usize)
        };
        let pixel = sprite.flip.apply([inside(0)?, inside(1)?], size);

        let art = frame.art?;
        let image = &self.catalog.images[art.image as usize];
        let trimmed = |axis: usize| {
            let kept = (sprite.crop[axis]..sprite.crop[axis + 2]).contains(&(pixel[axis] as u16));
            pixel[axis].checked_sub(art.offset[axis].into()).filter(|&at| kept && at < image.size[axis].into())
        };
        let texel = art.flip.apply([trimmed(0)?, trimmed(1)?], image.size.map(usize::from));
        Some(image.meaning(self, image.index(self, texel)))
    }
}
