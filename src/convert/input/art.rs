use super::timeline::Timeline;
use crate::{
    Animation, Color, Error, Image, Result,
    convert::{budget::Room, fault::Fault, warning::Concern},
    limits,
};

/// The widest texture that nearly every engine takes.
const WRAP_WIDTH: u32 = 4096;

/// What a reader is to return, and to accept.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::convert) enum Mode {
    /// Exact colours. Lossy formats are refused.
    Exact,
    /// The palette slots of indexed art, as [`Art::slots`] describes.
    Slots,
    /// Colours from any format.
    Lossy,
}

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
    /// The picture in each of its mask files, in the order of its options.
    pub masks: [Option<Image>; limits::MASKS],
    pub has_profile: bool,
    /// How many layers were flattened into the image.
    pub layers: usize,
    pub concerns: Vec<Concern>,
    pub(super) timeline: Timeline,
}

/// A frame's rectangle in [`Art::image`].
#[derive(Clone, Copy, Debug)]
pub(in crate::convert) struct Cell {
    pub position: [u32; 2],
    pub size: [u32; 2],
    pub pivot: Option<[f32; 2]>,
    /// Where its top left pixel is in the source file, and how it is turned there.
    pub source: ([i64; 2], Turn),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::convert) enum Turn {
    None,
    Clockwise,
    Anticlockwise,
}

impl Mode {
    /// One pixel over another. Colours `blend`; slots can only cover.
    pub(super) fn layer(self, below: Color, above: Color, blend: impl FnOnce(Color, Color) -> Color) -> Result<Color> {
        match self {
            Self::Exact | Self::Lossy => Ok(blend(below, above)),
            Self::Slots if above.a == 0 => Ok(below),
            Self::Slots if above.a == 255 || below.a == 0 => Ok(above),
            Self::Slots => {
                Err(Error::input("its layers blend into colours that have no slot, so it cannot be `indexed = true`"))
            }
        }
    }

    pub(super) fn allow_lossy(self, format: &str) -> Result<()> {
        if self == Self::Lossy {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{format} is lossy, so its colours no longer match the palette exactly. Use the original art, or \
             bring this file onto the palette with `palswap snap`"
        )))
    }
}

impl Art {
    /// A transparent sheet with frames of these sizes side by side.
    pub fn strip(sizes: impl IntoIterator<Item = [u32; 2]>, room: &Room<'_>) -> Result<Self, Fault> {
        let (mut cells, mut width, mut height) = (Vec::new(), 0, 0);
        for size in sizes {
            check_size(size)?;
            cells.push(Cell { position: [width, 0], ..Cell::at([0, 0], size) });
            (width, height) = (width + size[0], height.max(size[1]));
            limits::check(width as usize * height as usize, limits::SHEET_PIXELS, "pixels in a file's frames")?;
            limits::check(cells.len(), limits::FRAMES, "frames in a pack")?;
        }
        if cells.is_empty() {
            return Err(Fault::input("it has no frames"));
        }
        room.take(rgba_bytes([width, height]))?;
        Ok(Self { cells, ..Image::try_new(width, height)?.into() })
    }

    /// [`strip`](Self::strip), but frames that are together wider than [`WRAP_WIDTH`] wrap into rows, the tallest first.
    pub(super) fn wrapped(sizes: Vec<[u32; 2]>, room: &Room<'_>) -> Result<Self, Fault> {
        if sizes.iter().map(|size| u64::from(size[0])).sum::<u64>() <= WRAP_WIDTH.into() {
            return Self::strip(sizes, room);
        }
        limits::check(sizes.len(), limits::FRAMES, "frames in a pack")?;
        let mut cells = Vec::from_iter(sizes.into_iter().map(|size| Cell::at([0, 0], size)));
        let mut by_height = Vec::from_iter(&mut cells);
        by_height.sort_by_key(|cell| std::cmp::Reverse(cell.size[1]));
        let (mut next, mut size) = ([0; 2], [0; 2]);
        for cell in by_height {
            check_size(cell.size)?;
            if next[0] + cell.size[0] > WRAP_WIDTH {
                next = [0, size[1]];
            }
            cell.position = next;
            size = [0, 1].map(|axis| size[axis].max(next[axis] + cell.size[axis]));
            next[0] += cell.size[0];
            limits::check(size[0] as usize * size[1] as usize, limits::SHEET_PIXELS, "pixels in a file's frames")?;
        }
        room.take(rgba_bytes(size))?;
        Ok(Self { cells, ..Image::try_new(size[0], size[1])?.into() })
    }

    pub(super) fn set_timeline(&mut self, timeline: Timeline) -> Result<()> {
        (self.animations, self.timeline) = (timeline.animations()?, timeline);
        Ok(())
    }

    /// Each key is a frame of a sprite, and the pivot from that frame on. `frames` are numbers in that
    /// sprite, and of cells.
    pub(super) fn set_pivots(&mut self, keys: &[(u32, [f32; 2])], frames: impl Iterator<Item = (u32, u32)>) {
        let mut keys = keys.to_vec();
        keys.sort_by_key(|&(frame, _)| frame);
        for (number, cell) in frames {
            let so_far = &keys[..keys.partition_point(|&(frame, _)| frame <= number)];
            let cell = &mut self.cells[cell as usize];
            cell.pivot = so_far.last().or(keys.first()).map(|&(_, pivot)| pivot).or(cell.pivot);
        }
    }

    /// The colour that a pixel of the image stands for.
    pub fn color(&self, pixel: Color) -> Color {
        self.slots.as_ref().map_or(pixel, |slots| in_slot(slots, pixel))
    }

    /// Turns slots into colours.
    pub fn look_up_slots(&mut self) {
        if let Some(slots) = self.slots.take() {
            self.image.pixels_mut().iter_mut().for_each(|pixel| *pixel = in_slot(&slots, *pixel));
        }
    }
}

fn in_slot(slots: &[Color], pixel: Color) -> Color {
    slots.get(usize::from(pixel.r)).unwrap_or(&Color::BLACK).with_alpha(pixel.a)
}

impl From<Image> for Art {
    fn from(image: Image) -> Self {
        Self {
            image,
            cells: Vec::new(),
            frame_names: Vec::new(),
            animations: Vec::new(),
            slots: None,
            masks: Default::default(),
            has_profile: false,
            layers: 1,
            concerns: Vec::new(),
            timeline: Timeline::default(),
        }
    }
}

impl Cell {
    pub fn at(position: [u32; 2], size: [u32; 2]) -> Self {
        Self { position, size, pivot: None, source: (position.map(i64::from), Turn::None) }
    }

    pub fn part(&self, offset: [u32; 2], size: [u32; 2]) -> Self {
        let position = [0, 1].map(|axis| self.position[axis] + offset[axis]);
        Self { position, size, pivot: self.pivot, source: (self.in_source(offset.map(i64::from)), self.source.1) }
    }

    /// Where one of its pixels is in the source file.
    pub fn in_source(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        let ([left, top], turn) = self.source;
        match turn {
            Turn::None => [left + x, top + y],
            Turn::Clockwise => [left - y, top + x],
            Turn::Anticlockwise => [left + y, top - x],
        }
    }
}

/// To be called before memory is taken for an image.
pub(in crate::convert) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::Input(format!("an image of {width}x{height} has no pixels")));
    }
    limits::check(width.max(height) as usize, limits::IMAGE_SIDE, "pixels a side")
}

pub(in crate::convert) fn rgba_bytes([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize * 4
}

pub(in crate::convert) fn check_same_size(sheet: &Image, mask: &Image) -> Result<()> {
    let [wanted, found] = [sheet, mask].map(|image| format!("{}x{}", image.width(), image.height()));
    if wanted == found { Ok(()) } else { Err(Error::Input(format!("it is {found}, but the sheet is {wanted}"))) }
}
