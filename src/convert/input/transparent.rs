//! Colour keys.

use super::art::Art;
use crate::Color;

/// The pixels of a sheet that stand for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::convert) enum Transparent {
    Color(Color),
    /// Of indexed art.
    Slot(u8),
}

impl Transparent {
    pub fn clear(self, art: &mut Art) {
        let slots = art.slots.as_deref().unwrap_or_default();
        let is_clear_slot: [bool; 256] = std::array::from_fn(|slot| match self {
            Self::Color(key) => slots.get(slot).is_some_and(|color| color.opaque() == key.opaque()),
            Self::Slot(key) => slot == usize::from(key),
        });
        for pixel in art.image.pixels_mut() {
            let is_key = match (self, &art.slots) {
                (Self::Color(key), None) => pixel.opaque() == key.opaque(),
                _ => is_clear_slot[usize::from(pixel.r)],
            };
            if is_key {
                *pixel = Color::CLEAR;
            }
        }
    }
}

/// The colour that art with no transparency probably means as that: a pure one in its corner, which
/// no artist would paint with. Only magenta is that sure by itself; others must fill all four corners.
pub(in crate::convert) fn likely_key(art: &Art) -> Option<Color> {
    let [right, bottom] = [art.image.width().checked_sub(1)?, art.image.height().checked_sub(1)?];
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|at| art.color(art.image[at]));
    let is_pure =
        |color: &Color| color.a == 255 && [color.r, color.g, color.b].iter().all(|channel| !(8..248).contains(channel));
    let is_key = |color: &Color| match [color.r, color.g, color.b].map(|channel| channel > 127) {
        [true, false, true] => true,
        [false, true, _] | [false, false, true] => corners.iter().all(|corner| corner == color),
        _ => false,
    };
    let key = corners.into_iter().filter(is_pure).find(is_key)?;
    let pixels = art.image.pixels();
    // A plain tile of water has a sparkle or two.
    let others = pixels.iter().filter(|&&pixel| art.color(pixel) != key).count();
    let is_enough = others > if key.r > 127 { 0 } else { pixels.len() / 10 };
    (is_enough && pixels.iter().all(|pixel| pixel.a != 0)).then_some(key)
}
