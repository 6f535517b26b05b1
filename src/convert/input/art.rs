use super::memory::{Room, room_for};
use crate::{Animation, Color, Error, Image, Result, limits};

/// A decoded file.
#[derive(Clone, Debug)]
pub(in crate::convert) struct Art {
    pub image: Image,
    /// The file's own frames, if it has any.
    pub cells: Vec<Cell>,
    pub frame_names: Vec<String>,
    pub animations: Vec<Animation>,
    /// The palette of indexed art whose slots were asked for. Each pixel then holds its slot as red.
    pub slots: Option<Vec<Color>>,
    pub has_profile: bool,
}

/// A frame's rectangle in [`Art::image`].
#[derive(Clone, Copy, Debug)]
pub(in crate::convert) struct Cell {
    pub position: [u32; 2],
    pub size: [u32; 2],
    pub pivot: Option<[f32; 2]>,
    /// Where its top left pixel is in the source file, and whether it is turned clockwise there.
    pub source: ([i64; 2], bool),
}

impl Art {
    /// A transparent sheet with frames of these sizes side by side, and room for
    /// `working` more bytes.
    pub fn strip(sizes: impl IntoIterator<Item = [u32; 2]>, working: usize) -> Result<(Self, Room)> {
        let (mut cells, mut width, mut height) = (Vec::new(), 0, 0);
        for size in sizes {
            check_size(size)?;
            cells.push(Cell { position: [width, 0], ..Cell::at([0, 0], size) });
            (width, height) = (width + size[0], height.max(size[1]));
            limits::check(width as usize * height as usize, limits::SHEET_PIXELS, "pixels in a file's frames")?;
            limits::check(cells.len(), limits::FRAMES, "frames in a pack")?;
        }
        if cells.is_empty() {
            return Err(Error::input("it has no frames"));
        }
        let room = room_for(rgba_bytes([width, height]).saturating_add(working))?;
        Ok((Self { cells, ..Image::new(width, height).into() }, room))
    }

    pub fn set_frame(&mut self, frame: usize, image: &Image) {
        self.image.paste(image, self.cells[frame].position[0], 0);
    }

    /// Each key is a frame and the pivot from that frame on.
    pub fn set_pivots(&mut self, mut keys: Vec<(u32, [f32; 2])>) {
        keys.sort_by_key(|&(frame, _)| frame);
        for (cell, number) in self.cells.iter_mut().zip(0..) {
            let so_far = &keys[..keys.partition_point(|&(frame, _)| frame <= number)];
            cell.pivot = so_far.last().or(keys.first()).map(|&(_, pivot)| pivot).or(cell.pivot);
        }
    }

    /// The colour that a pixel of the image stands for.
    pub fn color(&self, pixel: Color) -> Color {
        self.slots
            .as_ref()
            .and_then(|slots| slots.get(usize::from(pixel.r)))
            .map_or(pixel, |color| color.with_alpha(pixel.a))
    }
}

impl From<Image> for Art {
    fn from(image: Image) -> Self {
        Self {
            image,
            cells: Vec::new(),
            frame_names: Vec::new(),
            animations: Vec::new(),
            slots: None,
            has_profile: false,
        }
    }
}

impl Cell {
    pub fn at(position: [u32; 2], size: [u32; 2]) -> Self {
        Self { position, size, pivot: None, source: (position.map(i64::from), false) }
    }

    pub fn part(&self, offset: [u32; 2], size: [u32; 2]) -> Self {
        let position = [0, 1].map(|axis| self.position[axis] + offset[axis]);
        Self { position, size, pivot: self.pivot, source: (self.in_source(offset), self.source.1) }
    }

    /// Where one of its pixels is in the source file.
    pub fn in_source(&self, pixel: [u32; 2]) -> [i64; 2] {
        let (([left, top], turned), [x, y]) = (self.source, pixel.map(i64::from));
        if turned { [left - y, top + x] } else { [left + x, top + y] }
    }
}

/// To be called before memory is taken for an image.
pub(in crate::convert) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::Input(format!("an image of {width}x{height} has no pixels")));
    }
    limits::check(width.max(height) as usize, limits::IMAGE_SIDE, "pixels a side")
}

pub(super) fn rgba_bytes([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize * 4
}
