//! The frames of APNG, GIF and WebP, each of which is a patch on the one before.

use super::{
    art::Art,
    timeline::{DEFAULT_MICROS, Timeline},
};
use crate::{Color, Image, Result};

pub(super) struct Patch {
    pub picture: Image,
    pub position: [u32; 2],
    /// Whether it is blended over what is there, rather than put in its place.
    pub blends: bool,
    pub dispose: Dispose,
    pub seconds: f64,
}

/// What a patch leaves in its rectangle for the next frame.
#[derive(Clone, Copy)]
pub(super) enum Dispose {
    Keep,
    Clear,
    Restore,
}

/// Some tools write a huge count for "for ever".
const MOST_PLAYS: u32 = 999;

/// Fills each cell of `art` from the patch of its number. It plays `plays` times, or with 0 for ever.
pub(super) fn compose(
    mut art: Art,
    plays: u32,
    mut patch: impl FnMut(usize) -> Result<Patch>,
    blend: impl Fn(Color, Color) -> Result<Color>,
) -> Result<Art> {
    let ([width, height], count) = (art.cells[0].size, art.cells.len());
    let mut micros = Vec::new();
    for number in 0..count {
        let Patch { picture, position: [left, top], blends, dispose, seconds } = patch(number)?;
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (here, inside) = ((number as u32 * width + x, y), (x.wrapping_sub(left), y.wrapping_sub(top)));
            let mut for_next = art.image[here];
            if inside.0 < picture.width() && inside.1 < picture.height() {
                art.image[here] = if blends { blend(art.image[here], picture[inside])? } else { picture[inside] };
                match dispose {
                    Dispose::Keep => for_next = art.image[here],
                    Dispose::Clear => for_next = Color::CLEAR,
                    Dispose::Restore => {}
                }
            }
            if number + 1 < count {
                art.image[(here.0 + width, y)] = for_next;
            }
        }
        // Browsers stretch delays of up to 10 ms.
        micros.push(if seconds > 0.0105 { (seconds * 1e6).round() as u32 } else { DEFAULT_MICROS });
    }
    art.set_timeline(Timeline::new(micros, Vec::new(), if plays > MOST_PLAYS { 0 } else { plays }))?;
    Ok(art)
}
