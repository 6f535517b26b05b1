//! Numbered files, as the frames of one sheet.

use super::{
    art::{Art, rgba_bytes},
    timeline::{DEFAULT_MICROS, Timeline},
};
use crate::{
    Image,
    convert::{budget::Room, fault::Fault},
};

/// What comes before the number that a name ends in, without separators, and that number.
pub(in crate::convert) fn split_number(name: &str) -> Option<(&str, u64)> {
    let name = name.strip_suffix(')').unwrap_or(name);
    let before = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((before.trim_end_matches(['_', '-', '.', ' ', '(', '/']), name[before.len()..].parse().ok()?))
}

/// The name of the sheet that a numbered file is a frame of, and its number. `walk_1.png` is of
/// `walk.png`, and so is `walk/1.png`.
pub(in crate::convert) fn sheet_of(file: &str) -> Option<(String, u64)> {
    let (stem, extension) = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'))?;
    let (name, number) = split_number(stem)?;
    Some((format!("{}.{extension}", if name.is_empty() { "frames" } else { name }), number))
}

/// The frames side by side, with an animation of them all.
pub(in crate::convert) fn join(frames: Vec<Art>, room: &Room<'_>) -> Result<Art, Fault> {
    let mut art = Art::strip(frames.iter().map(|frame| [frame.image.width(), frame.image.height()]), room)?;
    art.slots = frames[0].slots.clone();
    for (frame, cell) in frames.into_iter().zip(&mut art.cells) {
        if frame.slots != art.slots {
            return Err(Fault::input("its files have different palettes, so it cannot be `indexed = true`"));
        }
        art.image.paste(&frame.image, cell.position[0], 0);
        for (joined, mask) in art.masks.iter_mut().zip(&frame.masks) {
            let Some(mask) = mask else { continue };
            let (width, height) = (art.image.width(), art.image.height());
            if joined.is_none() {
                room.take(rgba_bytes([width, height]))?;
            }
            joined.get_or_insert_with(|| Image::new(width, height)).paste(mask, cell.position[0], 0);
        }
        cell.pivot = frame.cells.first().and_then(|own| own.pivot);
        art.has_profile |= frame.has_profile;
        art.concerns.extend(frame.concerns);
    }
    art.set_timeline(Timeline::new(vec![DEFAULT_MICROS; art.cells.len()], Vec::new(), 0))?;
    Ok(art)
}
