use std::{fmt, ops};

use super::Color;
use crate::{Error, Result, memory};

/// An RGBA picture in memory: rows from the top, with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    bytes: Vec<u8>,
}

impl Image {
    /// A transparent image.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, bytes: vec![0; width as usize * height as usize * 4] }
    }

    /// [`Image::new`], for sizes that come from files. Fails if the memory cannot be had.
    pub fn try_new(width: u32, height: u32) -> Result<Self> {
        Self::from_bytes(width, height, memory::zeroed((width as usize * 4).saturating_mul(height as usize))?)
    }

    /// An image over decoded RGBA bytes. Fails unless there are four for each pixel.
    pub fn from_bytes(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() as u128 != u128::from(width) * u128::from(height) * 4 {
            return Err(Error::Usage(format!("{} bytes are not a {width}x{height} RGBA image", bytes.len())));
        }
        Ok(Self { width, height, bytes })
    }

    /// An image whose pixel at x,y is `color(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Self {
        let mut image = Self::new(width, height);
        for (row, y) in image.pixels_mut().chunks_mut(width.max(1) as usize).zip(0..) {
            row.iter_mut().zip(0..).for_each(|(pixel, x)| *pixel = color(x, y));
        }
        image
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels as RGBA bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The RGBA bytes, with no copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.bytes)
    }

    /// The pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }

    /// Copies `other` here with its top left corner at x,y, leaving out what does not fit.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        let width = other.width.min(self.width.saturating_sub(x)) as usize;
        for row in (0..other.height.min(self.height.saturating_sub(y))).filter(|_| width > 0) {
            let (from, to) = (other.offset(0, row), self.offset(x, y + row));
            self.pixels_mut()[to..][..width].copy_from_slice(&other.pixels()[from..][..width]);
        }
    }

    #[inline]
    fn offset(&self, x: u32, y: u32) -> usize {
        assert!(x < self.width && y < self.height, "{x},{y} is outside the image");
        y as usize * self.width as usize + x as usize
    }
}

/// The pixel at `(x, y)`. Panics outside the image.
impl ops::Index<(u32, u32)> for Image {
    type Output = Color;

    #[inline]
    fn index(&self, (x, y): (u32, u32)) -> &Color {
        &self.pixels()[self.offset(x, y)]
    }
}

impl ops::IndexMut<(u32, u32)> for Image {
    #[inline]
    fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut Color {
        let offset = self.offset(x, y);
        &mut self.pixels_mut()[offset]
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
