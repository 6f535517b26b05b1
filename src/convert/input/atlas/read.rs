use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use serde::Deserialize;

use super::{
    image,
    parse::parse,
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
    let sheet = parse(path, bytes)?;
    unpack::check_work(&sheet.frames)?;
    let mut art = Art::wrapped(sheet.frames.iter().map(unpack::untrimmed_size).collect(), room)?;
    for page in (0..sheet.pages.len()).filter(|&page| sheet.frames.iter().any(|frame| frame.page == page)) {
        let (image, rival) =
            image.map_or_else(|| image::choose(path, &sheet, page), |image| Ok((image.to_owned(), None)))?;
        unpack_page(&sheet, page, &image, mode, &mut art, room).map_err(|fault| fault.about(image.display()))?;
        art.concerns.extend(rival.map(|other| Concern::TwoImages { read: image, other }));
    }

    let micros: Vec<_> =
        sheet.frames.iter().map(|frame| timeline::micros(frame.duration.unwrap_or_default())).collect();
    let tags = tags::resolve(path, &first_cells(&sheet.frames), &sheet.meta, &mut art)?;
    place_grid_pivots(&sheet.frames, &mut art);
    if !sheet.meta.frame_tags.is_empty() {
        art.set_timeline(Timeline { micros: micros.clone(), tags })?;
    } else if sheet.frames.iter().any(|frame| frame.duration.is_some()) {
        art.set_timeline(Timeline::new(micros.clone(), tags, 0))?;
    }

    art.animations.extend(numbered_animations(&sheet.frames));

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

/// Draws one page's frames into their cells.
fn unpack_page(
    sheet: &Sheet,
    page: usize,
    image: &Path,
    mode: Mode,
    art: &mut Art,
    room: &Room<'_>,
) -> Result<(), Fault> {
    let (packed, _) = decode(image, contents(image, limits::FILE_BYTES)?, mode, None, room)?;
    if art.slots.is_some() && art.slots != packed.slots {
        return Err(Fault::input("its palette differs from the first page's, so match the atlas by colour"));
    }
    for (frame, cell) in sheet.frames.iter().zip(&mut art.cells).filter(|(frame, _)| frame.page == page) {
        unpack::unpack(frame, &packed.image, &mut art.image, cell)
            .map_err(|error| error.about(format_args!("frame `{}`", frame.filename)))?;
    }
    let size = [packed.image.width(), packed.image.height()];
    art.concerns.extend(packed.concerns);
    // Padding an image to a power of two moves no frame.
    let is_padded = |stated: [u32; 2]| (0..2).all(|axis| stated[axis].checked_next_power_of_two() == Some(size[axis]));
    if let Some(stated) = sheet.pages[page].size.filter(|&stated| stated != size && !is_padded(stated)) {
        art.concerns.push(Concern::OtherImageSize { stated, image: image.to_owned(), size });
    }
    (art.slots, art.has_profile) = (packed.slots, art.has_profile || packed.has_profile);
    Ok(())
}

/// One for each name that several frames have, with a number each.
fn numbered_animations(frames: &[Frame]) -> Vec<Animation> {
    let mut runs = BTreeMap::<&str, Vec<(u64, u32)>>::new();
    for (frame, (name, number)) in (0..).zip(frames).filter_map(|(place, frame)| Some((place, frame.step.as_ref()?))) {
        runs.entry(if name.is_empty() { "default" } else { name }).or_default().push((*number, frame));
    }
    let animation = |(name, mut run): (&str, Vec<(u64, u32)>)| {
        run.sort_unstable();
        let steps = run.into_iter().map(|(_, frame)| Step { frame, micros: timeline::DEFAULT_MICROS }).collect();
        Animation { name: name.into(), playback: Playback::Loop, steps }
    };
    runs.into_iter().filter(|(_, run)| run.len() > 1).map(animation).collect()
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
