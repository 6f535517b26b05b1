//! Palettes that are saved as pictures, at any magnification.

use std::path::Path;

use super::{Mode, read};
use crate::{Color, Image, Result};

/// One ramp for each row of swatches.
pub(in crate::convert) fn read_ramps(path: &Path) -> Result<Vec<Vec<Color>>> {
    read(path, Mode::Exact).map(|art| rows(&art.image)).map_err(|error| error.about(path.display()))
}

/// The colours of each row of swatches, without the transparent ones.
pub(super) fn rows(image: &Image) -> Vec<Vec<Color>> {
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
    let colors = |&y: &u32| columns.iter().map(|&x| image[(x, y)]).filter(|color| color.a != 0).collect();
    rows.iter().map(colors).filter(|row: &Vec<Color>| !row.is_empty()).collect()
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
