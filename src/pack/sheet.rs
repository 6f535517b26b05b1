use super::{Animation, IndexImage, Mask, Meaning, Pack};
use crate::limits;

/// One source file: its frames and animations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub(crate) name: String,
    pub(crate) size: [u32; 2],
    pub(crate) frames: Vec<Frame>,
    /// A name for each frame, or none at all.
    pub(crate) frame_names: Vec<String>,
    pub(crate) animations: Vec<Animation>,
    /// How many frames past its last an update has removed. Their ids stay valid, and draw nothing.
    pub(crate) removed_frames: usize,
}

/// One picture in a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) position: [u32; 2],
    pub(crate) size: [u16; 2],
    /// In half pixels.
    pub(crate) pivot: [i16; 2],
    /// `None` if every pixel is transparent.
    pub(crate) art: Option<Placement>,
    /// In the order that they apply, with no gap before the last.
    pub(crate) masks: [Option<Mask>; limits::MASKS],
}

/// Where in a frame its trimmed index image goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub image: u32,
    pub offset: [u16; 2],
    pub flip: Flip,
}

/// A mirroring: bit 0 is left to right, bit 1 top to bottom. Flips combine by exclusive or.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flip(pub u8);

impl Flip {
    pub const fn new(x: bool, y: bool) -> Self {
        Self(x as u8 | (y as u8) << 1)
    }

    pub const fn x(self) -> bool {
        self.0 & 1 != 0
    }

    pub const fn y(self) -> bool {
        self.0 & 2 != 0
    }

    /// Where a pixel of an image of `size` lands.
    #[inline]
    pub fn apply(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 2] {
        [if self.x() { width - 1 - x } else { x }, if self.y() { height - 1 - y } else { y }]
    }
}

impl Placement {
    /// The columns and rows of the frame that it covers.
    pub fn area(self, pack: &Pack) -> [std::ops::Range<usize>; 2] {
        let size = pack.catalog.images[self.image as usize].size;
        [0, 1].map(|axis| self.offset[axis].into()..usize::from(self.offset[axis]) + usize::from(size[axis]))
    }

    /// Each pixel of the frame that it covers, column by column.
    pub fn pixels(self, pack: &Pack) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [columns, rows] = self.area(pack);
        columns.flat_map(move |x| rows.clone().map(move |y| [x, y]))
    }

    /// Its image, and the index at a pixel of the frame, unless that lies outside it.
    #[inline]
    pub fn index_at(self, pack: &Pack, [x, y]: [usize; 2]) -> Option<(&IndexImage, usize)> {
        let image = &pack.catalog.images[self.image as usize];
        let size = image.size.map(usize::from);
        let texel = [x.wrapping_sub(self.offset[0].into()), y.wrapping_sub(self.offset[1].into())];
        (texel[0] < size[0] && texel[1] < size[1]).then(|| (image, image.index(pack, self.flip.apply(texel, size))))
    }

    #[inline]
    pub fn meaning_at(self, pack: &Pack, pixel: [usize; 2]) -> Option<Meaning> {
        self.index_at(pack, pixel).map(|(image, index)| image.meaning(pack, index))
    }
}

impl Sheet {
    pub(crate) fn frame_ids(&self) -> usize {
        self.frames.len() + self.removed_frames
    }

    /// Its path from the manifest, with `/` between folders.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Width and height in pixels. The frames of an animated source lie side by side, and those of an atlas wrap into rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The frames, by number.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The animations.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }
}

impl Frame {
    #[inline]
    pub(crate) fn masks(&self) -> impl Iterator<Item = Mask> + Clone + use<> {
        self.masks.into_iter().flatten()
    }

    /// Where its trimmed image starts in the sheet.
    pub(crate) fn corner_of(&self, art: Placement) -> [usize; 2] {
        [0, 1].map(|axis| self.position[axis] as usize + usize::from(art.offset[axis]))
    }

    /// Its top left corner in the sheet.
    pub fn position(&self) -> [u32; 2] {
        self.position
    }

    /// Width and height in pixels, before trimming.
    pub fn size(&self) -> [u32; 2] {
        self.size.map(u32::from)
    }

    /// Whether a mask gives any of its pixels a team's colour.
    pub fn is_masked(&self) -> bool {
        self.masks[0].is_some()
    }

    /// The point that a sprite's position places, in pixels from the frame's top left corner.
    pub fn pivot(&self) -> [f32; 2] {
        self.pivot.map(|halves| f32::from(halves) / 2.0)
    }
}
