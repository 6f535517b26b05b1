//! Drawing sprites into an image, as the GPU does with `Filter::Nearest` on a plain target.

use std::{array::from_fn, borrow::Borrow, ops::Range};

use super::{Baker, pixel::FramePainter};
use crate::{
    Color, Frame, Image, Look, Packs, Result, Sprite,
    color::{byte, unit},
};

/// Twin of `NUDGE` in `shaders/place.wgsl`.
const NUDGE: f32 = 1.0 / 64.0;

impl Baker<'_> {
    /// Draws sprites over what `image` holds, in order, all in this baker's look. The image's top left corner is
    /// the world's 0,0. The baker's tint follows each sprite's own, as a batch's does.
    pub fn draw(&self, image: &mut Image, sprites: impl IntoIterator<Item: Borrow<Sprite>>) -> Result<()> {
        for sprite in sprites {
            let frame = self.pack.frame(sprite.borrow().frame)?;
            let (sprite, painter) = (on_whole_pixels(*sprite.borrow(), frame), FramePainter::new(self, frame));
            let outline = self.appearance.scheme.seen(sprite.outline);
            let [columns, rows] = bounds(&sprite, frame, image);
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let pixel = sprite.pixel_at(frame, [x, y].map(|at| at as f32 + 0.5 + NUDGE));
                let art = sprite.kept(pixel).filter(|_| !sprite.hides_art);
                let mut color = art.map_or(Color::CLEAR, |at| painter.pixel(at, Some(&sprite)));
                if outline.a > 0 && is_on_outline(&sprite, &painter, pixel) {
                    color = color.over(outline);
                }
                if color.a > 0 {
                    image[(x, y)] = blend(&sprite, color, image[(x, y)]);
                }
            }
        }
        Ok(())
    }
}

impl Packs {
    /// [`Baker::draw`], for sprites of any of the packs, each with a look of its own.
    pub fn draw<'a>(&self, image: &mut Image, sprites: impl IntoIterator<Item = (Sprite, &'a Look)>) -> Result<()> {
        let sprites = Vec::from_iter(sprites);
        for run in sprites.chunk_by(|a, b| a.0.frame.sheet.pack == b.0.frame.sheet.pack && a.1 == b.1) {
            let (first, look) = run[0];
            self.baker(first.frame.sheet.pack, look.clone())?.draw(image, run.iter().map(|(sprite, _)| sprite))?;
        }
        Ok(())
    }
}

/// An upright sprite moves to the nearest pixel, along each axis on which its scale is whole.
fn on_whole_pixels(mut sprite: Sprite, frame: &Frame) -> Sprite {
    const QUARTER: u16 = 0x4000;
    let corner = sprite.in_world(frame, [0.0; 2]);
    for axis in (0..2).filter(|_| sprite.turn.is_multiple_of(QUARTER)) {
        if sprite.scale[(axis + usize::from(sprite.turn / QUARTER)) % 2].fract() == 0.0 {
            sprite.position[axis] += ((corner[axis] * 256.0).round() / 256.0 - 0.5).ceil() - corner[axis];
        }
    }
    sprite
}

/// The columns and rows of the image that a sprite can touch, with an outline.
fn bounds(sprite: &Sprite, frame: &Frame, image: &Image) -> [Range<u32>; 2] {
    let [right, bottom] = frame.size().map(|side| side as f32 + 1.0);
    let corners =
        [[-1.0, -1.0], [right, -1.0], [-1.0, bottom], [right, bottom]].map(|corner| sprite.in_world(frame, corner));
    from_fn(|axis| {
        let edges = corners.iter().map(|corner| corner[axis] as u32);
        let end = edges.clone().max().unwrap_or(0).saturating_add(1);
        edges.min().unwrap_or(0)..end.min([image.width(), image.height()][axis])
    })
}

fn is_on_outline(sprite: &Sprite, painter: &FramePainter<'_>, [x, y]: [i32; 2]) -> bool {
    let is_solid = |pixel: [i32; 2]| sprite.kept(pixel).is_some_and(|at| painter.alpha(at) >= 128);
    !is_solid([x, y]) && [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter().any(is_solid)
}

fn blend(sprite: &Sprite, color: Color, below: Color) -> Color {
    let alpha = unit(color.a) * sprite.get_opacity();
    let covered = if sprite.additive { 0.0 } else { alpha };
    let (front, back, behind) = (color.encoded(), below.encoded(), unit(below.a) * (1.0 - covered));
    let light: [f32; 3] = from_fn(|i| (front[i] * alpha + back[i] * behind).min(1.0));
    // Added light takes the least alpha that can carry it.
    let total = light.into_iter().fold(covered + behind, f32::max);
    Color::from_encoded(light.map(|light| light / total)).with_alpha(byte(total))
}
