//! Each texture is one long array, which wraps from row to row and from page to page.

/// The side of the largest texture that WebGL2 promises. Twin of `palswap_wrap` in the shader.
pub(super) const WIDTH: usize = 2048;

/// What a device can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most texels along a side of a texture: 2,048 or more.
    pub texture_side: u32,
    /// The most layers in an array texture.
    pub texture_layers: u32,
    /// Whether the driver would take an array of one layer for a plain texture, and one of six for a
    /// cube, as GL does before wgpu 31.
    pub guesses_texture_kind: bool,
}

/// One of the textures that all draws share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Table {
    /// The indices: an array texture of `r32uint`.
    Atlas,
    /// Two texels for each frame: `rgba32uint`.
    Frames,
    /// Fixed colours, a row for each look, and reduced pictures: `rgba8unorm`.
    Palette,
}

/// Something for a device to do, in the order given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Change<'a> {
    /// Replace a texture with a new one. Draws that are already recorded keep the old.
    Create {
        /// Which.
        table: Table,
        /// Its width, height and layers.
        size: [u32; 3],
    },
    /// Write into a texture.
    Write {
        /// Which.
        table: Table,
        /// What, and where.
        rectangle: Rectangle<'a>,
    },
    /// Replace the uniform buffer with a new one that holds this.
    Uniform(&'a [u8]),
}

/// Texels for one layer of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle<'a> {
    /// The x, y and layer of the first.
    pub origin: [u32; 3],
    /// The width and height.
    pub size: [u32; 2],
    /// Row by row, with no padding.
    pub bytes: &'a [u8],
}

impl Limits {
    /// What every device has.
    pub const WEBGL2: Self = Self { texture_side: WIDTH as u32, texture_layers: 256, guesses_texture_kind: false };

    /// The most texels in a texture of one page.
    pub(super) fn page_texels(self) -> usize {
        WIDTH * self.texture_side as usize
    }

    /// An address counts eighths of a word, in 32 bits. One layer is kept for [`Size::paged`] to add.
    pub(super) fn atlas_words(self) -> usize {
        (self.texture_layers as usize).saturating_sub(1).saturating_mul(WIDTH * WIDTH).min(1 << 29)
    }
}

impl Table {
    /// The size of one texel.
    pub const fn texel_bytes(self) -> usize {
        match self {
            Self::Atlas | Self::Palette => 4,
            Self::Frames => 16,
        }
    }
}

/// A texture's width, height and pages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Size(pub [u32; 3]);

impl Size {
    /// So many pages, which together hold at least `len` texels.
    pub fn of(len: usize, pages: usize) -> Self {
        Self([len.clamp(1, WIDTH), len.div_ceil(WIDTH * pages).max(1), pages].map(|side| side as u32))
    }

    /// As many pages as `len` texels need. They are all equally short, so that almost nothing is padding.
    pub fn paged(len: usize, limits: Limits) -> Self {
        let pages = len.div_ceil(WIDTH * WIDTH).max(1);
        if limits.guesses_texture_kind && (pages == 1 || pages.is_multiple_of(6)) {
            // Addresses reach a second page only through whole rows.
            return Self::of(len.max(WIDTH), pages + 1);
        }
        Self::of(len, pages)
    }

    pub fn page_texels(self) -> usize {
        self.0[0] as usize * self.0[1] as usize
    }

    pub fn texels(self) -> usize {
        self.page_texels() * self.0[2] as usize
    }

    /// A run of texels from `start` on: the end of a row, whole rows of each page, and the start of a row.
    pub fn rectangles<T: bytemuck::Pod>(
        self,
        mut start: usize,
        mut texels: &[T],
    ) -> impl Iterator<Item = Rectangle<'_>> {
        let [width, height, _] = self.0.map(|side| side as usize);
        std::iter::from_fn(move || {
            let (x, y, page) = (start % width, start / width % height, start / self.page_texels());
            let across = texels.len().min(width - x);
            let down = if across == width { (texels.len() / width).min(height - y) } else { 1 };
            let part = texels.split_off(..across * down).filter(|part| !part.is_empty())?;
            start += part.len();
            let (origin, size) = ([x, y, page].map(|at| at as u32), [across, down].map(|side| side as u32));
            Some(Rectangle { origin, size, bytes: bytemuck::cast_slice(part) })
        })
    }

    pub fn write<T: bytemuck::Pod>(self, table: Table, start: usize, texels: &[T], apply: &mut impl FnMut(Change<'_>)) {
        self.rectangles(start, texels).for_each(|rectangle| apply(Change::Write { table, rectangle }));
    }

    /// Makes the texture, and writes all of it at once, which spares the driver from clearing it first.
    pub fn fill<T: bytemuck::Pod>(self, table: Table, mut texels: Vec<T>, apply: &mut impl FnMut(Change<'_>)) {
        texels.resize(self.texels(), T::zeroed());
        apply(Change::Create { table, size: self.0 });
        self.write(table, 0, &texels, apply);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_split_at_rows_and_pages() {
        let texels = vec![0u8; 48 + 3 * WIDTH + 5];
        let parts: Vec<_> = Size([2048, 3, 2]).rectangles(2000, &texels).map(|part| (part.origin, part.size)).collect();
        assert_eq!(
            parts,
            [([2000, 0, 0], [48, 1]), ([0, 1, 0], [2048, 2]), ([0, 0, 1], [2048, 1]), ([0, 1, 1], [5, 1])]
        );
    }

    #[test]
    fn a_driver_that_guesses_gets_neither_one_layer_nor_six() {
        let limits = Limits { guesses_texture_kind: true, ..Limits::WEBGL2 };
        assert_eq!([1, 2, 6, 12].map(|pages| Size::paged(pages * WIDTH * WIDTH, limits).0[2]), [2, 2, 7, 13]);
    }
}
