//! Text as sprites.

use palswap::Sprite;

use super::art;

pub const LETTER_WIDTH: f32 = 6.0;

/// A line of ASCII with its top left corner at x,y.
pub fn line(text: &str, x: f32, y: f32) -> impl Iterator<Item = Sprite> {
    let letters = text.bytes().enumerate().filter(|(_, code)| code.is_ascii_graphic());
    letters.map(move |(column, code)| {
        Sprite::new(art::FONT.frame(u32::from(code - b' '))).at(x + column as f32 * LETTER_WIDTH, y)
    })
}
