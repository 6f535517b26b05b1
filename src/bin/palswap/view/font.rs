//! The letters of the labels.

use font8x8::legacy::BASIC_LEGACY;
use palswap::{Color, Image};

pub const SIZE: u32 = 8;
/// The glyph that fills its square, for backgrounds.
pub const BLOCK: usize = 0;

/// An image for each ASCII code.
pub fn glyphs() -> Vec<Image> {
    let draw = |(code, rows): (usize, &[u8; 8])| {
        Image::from_fn(SIZE, SIZE, |x, y| {
            if code == BLOCK || rows[y as usize] >> x & 1 == 1 { Color::WHITE } else { Color::CLEAR }
        })
    };
    BASIC_LEGACY.iter().enumerate().map(draw).collect()
}

/// The glyph and the place of each letter of a line.
pub fn spell(text: &str, [x, y]: [u32; 2]) -> Vec<(usize, [u32; 2])> {
    let letters = deunicode::deunicode(text).into_bytes().into_iter().zip(0..);
    letters
        .filter(|(code, _)| code.is_ascii_graphic())
        .map(|(code, column)| (code.into(), [x + column * SIZE, y]))
        .collect()
}
