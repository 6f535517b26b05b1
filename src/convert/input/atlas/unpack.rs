//! Copying a frame out of the packed image, upright and untrimmed.

use super::{
    image::lies_within,
    schema::{Frame, Rect},
};
use crate::{
    Error, Image, Result,
    convert::input::art::{Cell, Turn},
    limits,
};

pub fn untrimmed_size(frame: &Frame) -> [u32; 2] {
    let rect = without_padding(frame);
    frame.source_size.map_or([rect.w, rect.h], |size| [size.w, size.h])
}

/// Where in its sprite a cell of "Split Grid" was, which is written as if it were a trim.
pub fn grid_offset(frame: &Frame) -> [i32; 2] {
    let trim = frame.sprite_source_size;
    let is_whole = frame.source_size.is_some_and(|size| [trim.w, trim.h] == [Some(size.w), Some(size.h)]);
    let rect = without_padding(frame);
    if is_whole && [rect.w, rect.h] == untrimmed_size(frame) { [trim.x, trim.y] } else { [0, 0] }
}

/// Aseprite's inner padding is in `frame`, and not in `spriteSourceSize`.
fn without_padding(frame: &Frame) -> Rect {
    let (rect, trim) = (frame.frame, frame.sprite_source_size);
    let extra = |outer: u32, inner: Option<u32>| outer.checked_sub(inner.filter(|&inner| inner > 0)?);
    match (extra(rect.w, trim.w), extra(rect.h, trim.h)) {
        (Some(across), Some(down)) if across == down && across % 2 == 0 => Rect {
            x: rect.x.saturating_add(across / 2),
            y: rect.y.saturating_add(down / 2),
            w: rect.w - across,
            h: rect.h - down,
        },
        _ => rect,
    }
}

/// Draws the frame into its `cell` of `strip`, and tells the cell where it came from.
pub fn unpack(frame: &Frame, packed: &Image, strip: &mut Image, cell: &mut Cell) -> Result<()> {
    if !lies_within(frame, [packed.width(), packed.height()]) {
        return Err(Error::Input(format!("it reaches outside the {}x{} image", packed.width(), packed.height())));
    }
    let (rect, trim, grid) = (without_padding(frame), frame.sprite_source_size, grid_offset(frame));
    let [x, y, width, height] = [rect.x, rect.y, rect.w, rect.h].map(i64::from);
    let [left, top] = [trim.x - grid[0], trim.y - grid[1]].map(i64::from);
    cell.source = match (frame.rotated, frame.is_anticlockwise) {
        (false, _) => ([x - left, y - top], Turn::None),
        (true, false) => ([x + height - 1 + top, y - left], Turn::Clockwise),
        (true, true) => ([x - top, y + width - 1 + left], Turn::Anticlockwise),
    };
    cell.pivot =
        frame.pivot.or(frame.anchor).map(|pivot| [pivot.x * cell.size[0] as f32, pivot.y * cell.size[1] as f32]);

    let triangles = triangles(frame)?;
    for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
        let source = cell.in_source([x, y]);
        let pixel = packed[(source[0] as u32, source[1] as u32)];
        if !triangles.is_empty() && !triangles.iter().any(|triangle| covers(triangle, source)) {
            continue;
        }
        if (0..cell.size[0].into()).contains(&x) && (0..cell.size[1].into()).contains(&y) {
            strip[(cell.position[0] + x as u32, cell.position[1] + y as u32)] = pixel;
        } else if pixel.a != 0 {
            // "Trim by Grid" can reach past the canvas, but only with clear pixels.
            return Err(Error::input("it reaches outside its `sourceSize`"));
        }
    }
    Ok(())
}

/// Keeps the work of unpacking in proportion to the limit on a sheet.
pub fn check_work(frames: &[Frame]) -> Result<()> {
    let (mut pixels, mut tests) = (0usize, 0usize);
    for frame in frames {
        let rect = without_padding(frame);
        let area = (rect.w as usize).saturating_mul(rect.h as usize);
        pixels = pixels.saturating_add(area);
        tests = tests.saturating_add(area.saturating_mul(frame.triangles.len()));
    }
    limits::check(pixels, limits::SHEET_PIXELS, "pixels in a file's frames")?;
    limits::check(tests / 8, limits::SHEET_PIXELS, "pixels in a file's polygons")
}

type Triangle = [[f32; 2]; 3];

/// The rectangles of a polygon atlas overlap, and these say which pixels are the frame's.
fn triangles(frame: &Frame) -> Result<Vec<Triangle>> {
    if frame.triangles.as_flattened().iter().any(|&corner| corner >= frame.vertices.len()) {
        return Err(Error::input("a triangle has a corner that is not in `verticesUV`"));
    }
    Ok(frame.triangles.iter().map(|corners| corners.map(|corner| frame.vertices[corner])).collect())
}

/// Whether the pixel's centre is in the triangle or on its edge.
fn covers(&[a, b, c]: &Triangle, pixel: [i64; 2]) -> bool {
    let [x, y] = pixel.map(|at| at as f64 + 0.5);
    let side = |(from, to): ([f32; 2], [f32; 2])| {
        let [from, to] = [from, to].map(|corner| corner.map(f64::from));
        (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])
    };
    let sides = [(a, b), (b, c), (c, a)].map(side);
    sides.iter().any(|&side| side > 0.0) != sides.iter().any(|&side| side < 0.0)
}
