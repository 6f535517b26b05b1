use super::{flatten, parse};
use crate::{
    Color, Result,
    convert::{
        budget::Room,
        fault::Fault,
        input::{
            art::{Art, Mode},
            timeline::{self, Timeline},
        },
    },
};

pub fn read(bytes: &[u8], mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let file = parse::file(bytes)?;
    let indexed = file.depth == parse::Depth::Indexed;
    let mut art = flatten::draw(&file, if indexed { mode } else { Mode::Exact }, room)?;

    let micros = file.frames.iter().map(|frame| timeline::micros(frame.millis.into())).collect();
    art.slots = (indexed && mode == Mode::Slots).then(|| file.frames[0].palette.to_vec());
    art.set_timeline(Timeline::new(micros, file.tags, 0))?;
    art.set_pivots(&file.pivots, (0..art.cells.len() as u32).map(|frame| (frame, frame)));
    Ok(Art { has_profile: file.has_profile, layers: file.layers.len(), ..art })
}

/// The first frame's palette, up to its last colour.
pub fn palette(bytes: &[u8]) -> Result<Vec<Color>> {
    let file = parse::file(bytes)?;
    let mut colors = file.frames.first().map_or(Vec::new(), |frame| frame.palette.to_vec());
    colors.extend(file.colors_past_slots);
    colors.truncate(colors.iter().rposition(|&color| color != Color::CLEAR).map_or(0, |last| last + 1));
    Ok(colors)
}
