//! Palettes that are saved as pictures, at any magnification.

use std::{collections::HashSet, path::Path};

use super::{
    art::{Art, Mode},
    open::read,
    png,
};
use crate::{Color, Image, Result, convert::budget};

/// A palette's colours in order. `None` is a clear swatch, which has a number but is no colour.
pub(in crate::convert) type Slots = Vec<Option<Color>>;

/// The colours of each row of swatches, and of each column, without the clear ones.
pub(in crate::convert) fn read_ramps(path: &Path) -> Result<[Vec<Vec<Color>>; 2]> {
    let image = budget::alone(|room| read(path, Mode::Exact, room)).map_err(|error| error.about(path.display()))?.image;
    let turned = Image::from_fn(image.height(), image.width(), |x, y| image[(y, x)]);
    Ok([image, turned].map(|image| {
        let visible = |row: Vec<Color>| Vec::from_iter(row.into_iter().filter(|color| color.a != 0));
        rows(&image).into_iter().map(visible).filter(|row| !row.is_empty()).collect()
    }))
}

/// The swatches of a picture, or the palette of an indexed sprite.
pub(super) fn slots(path: &Path, bytes: &[u8]) -> Result<Slots> {
    let art = budget::alone(|room| read(path, Mode::Exact, room))?;
    let rows = rows(&art.image);
    let swatches = rows.concat();
    let visible = || swatches.iter().filter(|color| color.a != 0);
    let slot = |&color: &Color| (color.a != 0).then_some(color);

    if png::is_indexed(bytes) {
        let Art { image, slots: palette, .. } = budget::alone(|room| read(path, Mode::Slots, room))?;
        let palette = palette.unwrap_or_default();
        let repeats = rows.len() > 1 && visible().count() > 2 * HashSet::<_>::from_iter(visible()).len();
        let is_sprite = repeats && (swatches.len() >= 64 || visible().count() < swatches.len());
        if is_sprite || lists_its_slots(&image, palette.len()) {
            return Ok(palette.iter().map(slot).collect());
        }
    }
    // A clear row is a margin or a gap, unless it is one swatch, or unused at the end.
    let is_clear = |row: &Vec<Color>| row.iter().all(|color| color.a == 0);
    let used_rows = &rows[..rows.iter().rposition(|row| !is_clear(row)).unwrap_or(0)];
    let touch = |pair: &[Color]| pair[0].a != 0 && pair[1].a != 0;
    let are_spaced = used_rows.iter().any(|row| row.len() > 1 && is_clear(row))
        || (visible().count() > 1 && !swatches.windows(2).any(touch));
    Ok(if are_spaced { visible().map(slot).collect() } else { swatches.iter().map(slot).collect() })
}

/// Whether the picture is its slots in order, and then slot 0 to fill the last row, as Aseprite saves a palette.
fn lists_its_slots(image: &Image, count: usize) -> bool {
    let shown = rows(image).concat();
    let expected = |place: usize| if place < count { place } else { 0 };
    shown.len() >= count && shown.iter().enumerate().all(|(place, pixel)| usize::from(pixel.r) == expected(place))
}

/// A pixel of each swatch, row by row.
fn rows(image: &Image) -> Vec<Vec<Color>> {
    let (width, height) = (image.width(), image.height());
    let mut columns: Vec<u32> =
        (0..width).filter(|&x| x == 0 || (0..height).any(|y| image[(x, y)] != image[(x - 1, y)])).collect();
    let mut rows: Vec<u32> =
        (0..height).filter(|&y| y == 0 || (0..width).any(|x| image[(x, y)] != image[(x, y - 1)])).collect();
    // A ramp can repeat a colour, so where swatches are of one size, that size decides.
    let size = |edges: &[u32], end: u32| edges.iter().fold(end, |size, &edge| greatest_common_divisor(size, edge));
    let (swatch_width, swatch_height) = (size(&columns, width), size(&rows, height));
    if swatch_height == 1 || swatch_width > 1 {
        // Wide swatches in a picture that is not magnified are repeats.
        let (across, down) = (if swatch_height == 1 { 1 } else { swatch_width }, swatch_height);
        (columns, rows) = ((0..width).step_by(across as usize).collect(), (0..height).step_by(down as usize).collect());
    }
    rows.iter().map(|&y| columns.iter().map(|&x| image[(x, y)]).collect()).collect()
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
