//! Aseprite files, flattened the way Aseprite shows them.
//!
//! No crate for them keeps palette slots, draws tilemaps and bounds what it inflates.

mod blend;
mod flatten;
mod parse;

use super::{Art, Mode, tags};
use crate::{Color, Result};

pub(super) fn read(bytes: &[u8], mode: Mode) -> Result<Art> {
    let file = parse::file(bytes)?;
    let indexed = file.depth == parse::Depth::Indexed;
    let mut art = flatten::draw(&file, if indexed { mode } else { Mode::Exact })?;

    let micros: Vec<_> = file.frames.iter().map(|frame| tags::micros(f64::from(frame.millis) / 1e3)).collect();
    art.slots = (indexed && mode == Mode::Slots).then(|| file.frames[0].palette.to_vec());
    art.animations = tags::animations(file.tags, &micros, 0)?;
    art.set_pivots(file.pivots);
    art.has_profile = file.has_profile;
    Ok(art)
}

/// The first frame's palette, up to its last colour.
pub(super) fn palette(bytes: &[u8]) -> Result<Vec<Color>> {
    let file = parse::file(bytes)?;
    let colors = file.frames.first().map_or(&[][..], |frame| &frame.palette[..]);
    Ok(colors[..colors.iter().rposition(|&color| color != Color::CLEAR).map_or(0, |last| last + 1)].to_vec())
}
