use std::{collections::HashMap, path::Path};

use serde::Deserialize;

use super::{
    image,
    schema::{self, Frame, Sheet},
    tags,
    unpack::{self, grid_offset},
};
use crate::{
    Animation, Error, Playback, Result,
    convert::{
        budget::Room,
        fault::Fault,
        files::contents,
        input::{
            art::{Art, Mode},
            decode::decode,
            timeline::{self, Timeline},
        },
        warning::Concern,
    },
    limits,
    pack::Step,
};

/// `image` takes the place of the sheet's own.
pub fn read(path: &Path, bytes: &[u8], image: Option<&Path>, mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let sheet = schema::parse(bytes)?;
    let (image, rival) = image.map_or_else(|| image::choose(path, &sheet), |image| Ok((image.to_owned(), None)))?;
    let mut art = pictures(&sheet, &image, mode, room).map_err(|fault| fault.about(image.display()))?;
    art.concerns.extend(rival.map(|other| Concern::TwoImages { read: image, other }));

    let micros: Vec<_> =
        sheet.frames.iter().map(|frame| timeline::micros(frame.duration.unwrap_or_default())).collect();
    let tags = tags::resolve(path, &first_cells(&sheet.frames), &sheet.meta, &mut art)?;
    place_grid_pivots(&sheet.frames, &mut art);
    if !sheet.meta.frame_tags.is_empty() {
        art.set_timeline(Timeline { micros: micros.clone(), tags })?;
    } else if sheet.frames.iter().any(|frame| frame.duration.is_some()) {
        art.set_timeline(Timeline::new(micros.clone(), tags, 0))?;
    }

    let mut numbers = HashMap::new();
    if sheet.frames.iter().any(|frame| !frame.filename.is_empty()) {
        for (Frame { filename, .. }, number) in sheet.frames.into_iter().zip(0..) {
            let name = if numbers.contains_key(&filename) { format!("{filename} {number}") } else { filename };
            numbers.insert(name.clone(), number);
            art.frame_names.push(name);
        }
    }
    for (name, members) in sheet.animations {
        let step = |member: String| match numbers.get(&member) {
            Some(&frame) => Ok(Step { frame, micros: micros[frame as usize] }),
            None => Err(Error::Input(format!("animation `{name}` shows `{member}`, which is not in this sheet"))),
        };
        let members = Vec::<String>::deserialize(members).map_err(schema::not_a_sheet)?;
        let steps = members.into_iter().map(step).collect::<Result<_>>()?;
        art.animations.push(Animation { name, playback: Playback::Loop, steps });
    }
    Ok(art)
}

/// The frames side by side, from the packed `image`.
fn pictures(sheet: &Sheet, image: &Path, mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    let (packed, _) = decode(image, contents(image, limits::FILE_BYTES)?, mode, None, room)?;
    unpack::check_work(&sheet.frames)?;
    let mut art = Art::strip(sheet.frames.iter().map(unpack::untrimmed_size), room)?;
    for (frame, cell) in sheet.frames.iter().zip(&mut art.cells) {
        unpack::unpack(frame, &packed.image, &mut art.image, cell)
            .map_err(|error| error.about(format_args!("frame `{}`", frame.filename)))?;
    }
    let (size, mut concerns) = ([packed.image.width(), packed.image.height()], packed.concerns);
    // Padding an image to a power of two moves no frame.
    let is_padded = |stated: [u32; 2]| (0..2).all(|axis| stated[axis].checked_next_power_of_two() == Some(size[axis]));
    if let Some(stated) = sheet.meta.size().filter(|&stated| stated != size && !is_padded(stated)) {
        concerns.push(Concern::OtherImageSize { stated, image: image.to_owned(), size });
    }
    Ok(Art { slots: packed.slots, has_profile: packed.has_profile, concerns, ..art })
}

/// The number and name of each frame. Of those that "Split Grid" cut from one, only the first counts.
fn first_cells(frames: &[Frame]) -> Vec<(u32, &str)> {
    let is_first = |&(number, _): &(u32, &str)| !is_further_cell(frames, number as usize);
    (0..).zip(frames.iter().map(|frame| frame.filename.as_str())).filter(is_first).collect()
}

/// Cells go along each row in turn.
fn is_further_cell(frames: &[Frame], number: usize) -> bool {
    let Some(before) = number.checked_sub(1) else { return false };
    let [[last_x, last_y], [x, y]] = [before, number].map(|number| grid_offset(&frames[number]));
    frames[before].filename == frames[number].filename && (last_y, last_x) < (y, x)
}

/// A slice's pivot is on the whole canvas, so each cell has it at another place.
fn place_grid_pivots(frames: &[Frame], art: &mut Art) {
    let mut on_canvas = None;
    for (number, (frame, cell)) in frames.iter().zip(&mut art.cells).enumerate() {
        if !is_further_cell(frames, number) {
            on_canvas = cell.pivot;
        }
        let offset = grid_offset(frame);
        cell.pivot = on_canvas.map(|[x, y]| [x - offset[0] as f32, y - offset[1] as f32]);
    }
}
