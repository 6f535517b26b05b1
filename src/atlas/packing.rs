//! Frames into pages.

use etagere::{AtlasAllocator, size2};
use foldhash::HashMap;

use super::entries::Entries;
use crate::{
    Color, Frame, Image, Pack, Result, Sheet, limits,
    pack::{Mask, Placement},
};

const PAGE_SIDE: u32 = 4096;
/// Each part's edge is repeated once around it, so that a sample which strays over is still right.
const BORDER: u32 = 1;
const PART_SIDE: u32 = PAGE_SIDE - 2 * BORDER;

/// A rectangle of a page, and where it goes in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its place among [`Atlas::pages`](super::Atlas::pages).
    pub page: usize,
    /// Its top left corner in the page.
    pub position: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    /// Its top left corner in the untrimmed frame.
    pub offset: [u32; 2],
}

/// Equal for frames whose trimmed art is the same.
type Picture = (Option<Placement>, [Option<Mask>; limits::MASKS]);

struct Packer<'a> {
    pack: &'a Pack,
    width: u32,
    /// Of the last page, as are the pictures.
    allocator: AtlasAllocator,
    pictures: HashMap<Picture, Vec<Part>>,
    /// As far as they are filled.
    page_sizes: Vec<[u32; 2]>,
    /// Each picture to draw, with offsets from the corner of its trimmed art.
    placed: Vec<(&'a Frame, Vec<Part>)>,
}

/// The pages, with [`Entries::number`] for each pixel, and the parts of each sheet's frames.
#[expect(clippy::type_complexity, reason = "a pair of lists")]
pub fn pack(pack: &Pack, entries: &mut Entries) -> Result<(Vec<Image>, Vec<Vec<Vec<Part>>>)> {
    let mut packer = Packer::new(pack);
    let parts = pack.catalog.sheets.iter().map(|sheet| packer.add_sheet(sheet)).collect();
    let pages = packer.page_sizes.iter().map(|&[width, height]| Image::try_new(width.max(1), height.max(1)));
    let mut pages: Vec<_> = pages.collect::<Result<_>>()?;
    for (frame, parts) in packer.placed.into_iter().filter(|(frame, _)| frame.art.is_some()) {
        let numbers: Vec<_> = frame.numbered_inks(pack, |ink| entries.number(ink)).collect();
        let width = trimmed(pack, frame)[2];
        for Part { page, position, size, offset } in parts {
            for (x, y) in (0..size[1] + 2 * BORDER).flat_map(|y| (0..size[0] + 2 * BORDER).map(move |x| (x, y))) {
                let [column, row] =
                    [0, 1].map(|axis| offset[axis] + [x, y][axis].saturating_sub(BORDER).min(size[axis] - 1));
                pages[page][(position[0] + x - BORDER, position[1] + y - BORDER)] =
                    Color::from_bits(numbers[(row * width + column) as usize]);
            }
        }
    }
    Ok((pages, parts))
}

/// An empty frame is one clear pixel, since engines refuse rectangles with no size.
fn trimmed(pack: &Pack, frame: &Frame) -> [u32; 4] {
    pack.art_bounds(frame).unwrap_or([0, 0, 1, 1])
}

fn picture_of(frame: &Frame) -> Picture {
    let corner = frame.art.map_or([0; 2], |art| art.offset);
    let moved = |placement: Placement| Placement {
        offset: [0, 1].map(|axis| placement.offset[axis].wrapping_sub(corner[axis])),
        ..placement
    };
    (frame.art.map(moved), frame.masks.map(|mask| mask.map(|mask| Mask { placement: moved(mask.placement), ..mask })))
}

impl<'a> Packer<'a> {
    /// A small pack gets a page that is about square.
    fn new(pack: &'a Pack) -> Self {
        let sizes = pack.art_images().map(|(image, _)| image.size.map(|side| u64::from(side) + u64::from(2 * BORDER)));
        let (area, widest) =
            sizes.fold((0, 3), |(area, widest), [width, height]| (area + width * height, width.max(widest)));
        let width = (area * 2).isqrt().max(widest).next_power_of_two().min(PAGE_SIDE.into()) as u32;
        let allocator = AtlasAllocator::new(size2(width as i32, PAGE_SIDE as i32));
        Self { pack, width, allocator, pictures: HashMap::default(), page_sizes: vec![[0; 2]], placed: Vec::new() }
    }

    /// A sheet that fits a page is kept on one, so that its animations need only one texture.
    fn add_sheet(&mut self, sheet: &'a Sheet) -> Vec<Vec<Part>> {
        if !self.allocator.is_empty() && !self.has_room_for(sheet) {
            self.turn_page();
        }
        sheet.frames.iter().map(|frame| self.add_frame(frame)).collect()
    }

    fn has_room_for(&mut self, sheet: &Sheet) -> bool {
        let (mut seen, mut trial, mut fits) = (foldhash::HashSet::default(), Vec::new(), true);
        for frame in sheet.frames.iter().filter(|frame| !self.pictures.contains_key(&picture_of(frame))) {
            if fits && seen.insert(picture_of(frame)) {
                let [width, height] = [2, 3].map(|side| (trimmed(self.pack, frame)[side] + 2 * BORDER) as i32);
                let allocation = self.allocator.allocate(size2(width, height));
                fits = allocation.is_some();
                trial.extend(allocation);
            }
        }
        trial.into_iter().rev().for_each(|allocation| self.allocator.deallocate(allocation.id));
        fits
    }

    fn add_frame(&mut self, frame: &'a Frame) -> Vec<Part> {
        let ([left, top, width, height], picture) = (trimmed(self.pack, frame), picture_of(frame));
        if !self.pictures.contains_key(&picture) {
            let mut parts = Vec::new();
            for y in (0..height).step_by(PART_SIDE as usize) {
                for x in (0..width).step_by(PART_SIDE as usize) {
                    parts.push(self.allocate([PART_SIDE.min(width - x), PART_SIDE.min(height - y)], [x, y]));
                }
            }
            self.placed.push((frame, parts.clone()));
            self.pictures.insert(picture, parts);
        }
        let in_frame = |part: &Part| Part { offset: [left + part.offset[0], top + part.offset[1]], ..*part };
        self.pictures[&picture].iter().map(in_frame).collect()
    }

    fn allocate(&mut self, size: [u32; 2], offset: [u32; 2]) -> Part {
        let [width, height] = size.map(|side| (side + 2 * BORDER) as i32);
        let allocation = self.allocator.allocate(size2(width, height)).unwrap_or_else(|| {
            self.turn_page();
            self.allocator.allocate(size2(width, height)).expect("a part fits an empty page")
        });
        let (corner, page) = (allocation.rectangle.min.to_array().map(|at| at as u32), self.page_sizes.len() - 1);
        self.page_sizes[page] =
            [0, 1].map(|axis| self.page_sizes[page][axis].max(corner[axis] + size[axis] + 2 * BORDER));
        Part { page, position: corner.map(|at| at + BORDER), size, offset }
    }

    fn turn_page(&mut self) {
        self.allocator = AtlasAllocator::new(size2(self.width as i32, PAGE_SIDE as i32));
        self.pictures.clear();
        self.page_sizes.push([0; 2]);
    }
}
