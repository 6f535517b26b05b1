//! Grids of frames, and finding them from the gaps in the art.

use std::fmt;

use crate::{Color, Image};

/// Each pair is for x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Grid(pub [Lanes; 2]);

/// The columns or the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lanes {
    pub size: u32,
    /// Before the first, and after the last.
    pub margin: [u32; 2],
    pub spacing: u32,
}

/// The widest margin or spacing that is tried.
pub(super) const WIDEST_GAP: u32 = 8;
const SMALLEST_FRAME: u32 = 8;

impl Lanes {
    /// How many there are, if they fill `length` exactly.
    pub fn count(self, length: u32) -> Option<u32> {
        let room = length
            .checked_sub(self.margin[0].saturating_add(self.margin[1]))
            .filter(|&room| room > 0 && self.size > 0)?;
        let (room, pitch) = (room.checked_add(self.spacing)?, self.size.checked_add(self.spacing)?);
        room.is_multiple_of(pitch).then(|| room / pitch)
    }

    pub fn start(self, lane: u32) -> u32 {
        self.margin[0] + lane * (self.size + self.spacing)
    }

    /// The ways to fill `length` with lanes of `size`, plainest first. Many tools leave a spacing after the last.
    fn fitting(size: u32, length: u32) -> impl Iterator<Item = Self> {
        let gaps = (0..=WIDEST_GAP).flat_map(|margin| (0..=WIDEST_GAP).map(move |spacing| (margin, spacing)));
        let ways = gaps.flat_map(move |(margin, spacing)| {
            [margin, margin + spacing].map(|last| Self { size, margin: [margin, last], spacing })
        });
        ways.filter(move |lanes| lanes.count(length).is_some())
    }

    /// Whether every line between and around them is one of `blank`, as far as that list goes.
    fn has_blank_gaps(self, length: u32, blank: &[bool]) -> bool {
        let is_in_lane = |at: u32| {
            (self.margin[0]..length - self.margin[1]).contains(&at)
                && (at - self.margin[0]) % (self.size + self.spacing) < self.size
        };
        (0..).zip(blank).all(|(at, &is_blank)| is_blank || is_in_lane(at))
    }
}

impl Grid {
    pub fn has_gaps(self) -> bool {
        self.0.iter().any(|lanes| lanes.margin != [0; 2] || lanes.spacing > 0)
    }

    /// A grid that fits a picture of `size`, best with these frames, and otherwise with any. `top` is the
    /// picture, or its first rows.
    pub fn nearest_fit(self, size: [u32; 2], top: &Image) -> Option<Self> {
        let lanes = |axis: usize, is_checked: bool| {
            let plain = lines(top, axis, |pixel, first| pixel == first || (pixel.a, first.a) == (0, 0));
            Lanes::fitting(self.0[axis].size, size[axis])
                .find(|lanes| !is_checked || lanes.has_blank_gaps(size[axis], &plain))
        };
        let both = |is_checked| Some(Self([lanes(0, is_checked)?, lanes(1, is_checked)?]));
        let whole = Some(top).filter(|top| top.height() == size[1]);
        both(true).or_else(|| Self::from_gaps(whole?)).or_else(|| both(false))
    }

    /// The grid that clear lines in the picture mark out, if they clearly do.
    pub fn from_gaps(image: &Image) -> Option<Self> {
        let blank = [0, 1].map(|axis| lines(image, axis, |pixel, _| pixel.a == 0));
        let whole = |axis: usize| Lanes { size: blank[axis].len() as u32, ..Lanes::default() };
        let lanes = |axis: usize| {
            spaced(&blank[axis])
                .or_else(|| uncrossed(image, axis, &blank[axis]))
                .or_else(|| loosely_spaced(&blank[axis]))
                .unwrap_or(whole(axis))
        };
        let grid = Self([0, 1].map(lanes));
        let [width, height] = grid.0.map(|lanes| lanes.size);
        (width.max(height) <= 3 * width.min(height) && grid.holds_several_alike(image)).then_some(grid)
    }

    /// One sprite's loose parts can look like a grid, but they are few, small or unlike.
    fn holds_several_alike(self, image: &Image) -> bool {
        let [across, down] = self.0;
        let [columns, rows] = [across.count(image.width()), down.count(image.height())].map(Option::unwrap_or_default);
        let visible = |cell: u32| {
            let (left, top) = (across.start(cell % columns), down.start(cell / columns));
            (top..top + down.size)
                .flat_map(|y| (left..left + across.size).map(move |x| (x, y)))
                .filter(|&at| image[at].a != 0)
                .count()
        };
        let counts: Vec<_> = (0..columns * rows).map(visible).collect();
        let most = counts.iter().copied().max().unwrap_or_default();
        let is_sparse = most * 20 < (across.size * down.size) as usize;
        most > 0 && counts.iter().filter(|&&count| count * 2 >= most).count() >= if is_sparse { 8 } else { 3 }
    }
}

/// For each column or row, whether all its pixels pass `test`, which also gets the line's first.
fn lines(image: &Image, axis: usize, test: impl Fn(Color, Color) -> bool) -> Vec<bool> {
    let mut passes = vec![true; [image.width(), image.height()][axis] as usize];
    for (y, row) in image.pixels().chunks(image.width() as usize).enumerate() {
        for (x, &pixel) in row.iter().enumerate() {
            passes[[x, y][axis]] &= test(pixel, if axis == 0 { image.pixels()[x] } else { row[0] });
        }
    }
    passes
}

/// Tiles that fill their lanes, with a thin gap between them.
fn spaced(blank: &[bool]) -> Option<Lanes> {
    let (length, first) = (blank.len() as u32, blank.iter().position(|&is_blank| !is_blank)?);
    let size = blank[first..].iter().position(|&is_blank| is_blank).unwrap_or(blank.len() - first) as u32;
    let fills_lanes = |lanes: &Lanes| {
        let is_filled = |lane: &u32| [0, size - 1].iter().all(|at| !blank[(lanes.start(*lane) + at) as usize]);
        let count = lanes.count(length).unwrap_or_default();
        // Wide gaps around an odd size are a sprite's own padding.
        let is_padding = !size.is_multiple_of(8) && (lanes.spacing > 2 || lanes.margin[0] > 0);
        count > 1 && !is_padding && (0..count).filter(is_filled).count() as u32 * 2 > count
    };
    Lanes::fitting(size, length)
        .filter(|_| size >= SMALLEST_FRAME)
        .filter(fills_lanes)
        .find(|lanes| lanes.spacing > 0 && lanes.has_blank_gaps(length, blank))
}

/// The narrowest lanes that all have art, of which none runs on into the next.
fn uncrossed(image: &Image, axis: usize, blank: &[bool]) -> Option<Lanes> {
    let (length, breadth) = if axis == 0 { (image.width(), image.height()) } else { (image.height(), image.width()) };
    let is_visible = |at: u32, along: u32| image[if axis == 0 { (at, along) } else { (along, at) }].a != 0;
    let is_crossed = |at: u32| (0..breadth).any(|along| is_visible(at - 1, along) && is_visible(at, along));
    let fits = |&size: &u32| {
        length.is_multiple_of(size)
            && blank.chunks(size as usize).all(|lane| lane.contains(&false))
            && !(size..length).step_by(size as usize).any(is_crossed)
    };
    (SMALLEST_FRAME..=length / 2).find(fits).map(|size| Lanes { size, ..Lanes::default() })
}

/// Frames of a usual size that all have art, with a clear line or two between them.
fn loosely_spaced(blank: &[bool]) -> Option<Lanes> {
    let length = blank.len() as u32;
    let fits = |lanes: &Lanes| {
        let has_art = |lane: u32| blank[lanes.start(lane) as usize..][..lanes.size as usize].contains(&false);
        lanes.count(length).is_some_and(|count| (0..count).all(has_art)) && lanes.has_blank_gaps(length, blank)
    };
    let sizes = (SMALLEST_FRAME..length / 2 + 1).step_by(8);
    sizes.flat_map(|size| [1, 2].map(|spacing| Lanes { size, spacing, margin: [0; 2] })).find(fits)
}

/// The keys of a manifest, a line each.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.0;
        write!(f, "grid = [{}, {}]", x.size, y.size)?;
        match [x.margin[0], y.margin[0], x.margin[1], y.margin[1]] {
            [0, 0, 0, 0] => {}
            margin if margin == [margin[0]; 4] => write!(f, "\nmargin = {}", margin[0])?,
            margin => write!(f, "\nmargin = {margin:?}")?,
        }
        match [x.spacing, y.spacing] {
            [0, 0] => Ok(()),
            [across, down] if across == down => write!(f, "\nspacing = {across}"),
            spacing => write!(f, "\nspacing = {spacing:?}"),
        }
    }
}
