//! The per-pixel work: trimming a frame, and numbering its colours.

use std::{cell::RefCell, cmp::Ordering};

use foldhash::HashMap;

use super::totals::Totals;
use crate::{
    Color, Error, Image, Result,
    color::{any_visible, hash_slot},
    limits, memory,
    pack::Flip,
};

/// A frame's pixels as numbers of its own colours, turned so that mirror images come out equal.
pub(super) struct Trimmed {
    pub offset: [u16; 2],
    pub size: [u16; 2],
    /// What turns the frame into `indices`, and back.
    pub flip: Flip,
    /// In order of first appearance, after clear, unless there is no room for that.
    pub colors: Vec<Color>,
    /// Row by row: one byte each, or two if there are over 256 colours.
    pub indices: Vec<u8>,
}

impl Trimmed {
    pub fn is_wide(&self) -> bool {
        self.colors.len() > 256
    }

    /// Gives each index a second byte.
    pub fn widen(&mut self) -> Result<()> {
        let mut wide = memory::reserved(self.indices.capacity() * 2)?;
        wide.extend(self.indices.iter().flat_map(|&index| [index, 0]));
        self.indices = wide;
        Ok(())
    }

    pub fn index(&self, at: usize) -> usize {
        if self.is_wide() { u16::from_le_bytes(self.indices.as_chunks().0[at]).into() } else { self.indices[at].into() }
    }
}

/// `None` if the frame at `position` is transparent.
pub(super) fn index(image: &Image, position: [u32; 2], size: [u32; 2], totals: &Totals) -> Result<Option<Trimmed>> {
    thread_local!(static INDEXER: RefCell<Indexer> = RefCell::default());
    INDEXER.with_borrow_mut(|indexer| indexer.index(image, position, size, totals))
}

const CACHE_BITS: u32 = 16;

/// One thread's scratch memory.
struct Indexer {
    /// Direct-mapped, so nearly every pixel costs a multiply, a load and a predictable branch.
    /// An empty slot reads as clear with index 0, which is true.
    cache: Vec<(u32, u16)>,
    /// The colours that have lost their slot to another.
    evicted: HashMap<u32, u16>,
    row: Vec<u16>,
}

impl Default for Indexer {
    fn default() -> Self {
        Self { cache: vec![(0, 0); 1 << CACHE_BITS], evicted: HashMap::default(), row: Vec::new() }
    }
}

impl Indexer {
    fn index(&mut self, image: &Image, position: [u32; 2], size: [u32; 2], totals: &Totals) -> Result<Option<Trimmed>> {
        let [x, y] = position.map(|at| at as usize);
        let stride = image.width() as usize;
        let whole = View { pixels: &image.pixels()[y * stride + x..], stride, size: size.map(|side| side as usize) };
        let Some((offset, view)) = whole.trimmed() else { return Ok(None) };
        let flip = (0..4).map(Flip).min_by(|&a, &b| view.compare(a, b)).unwrap_or_default();

        let area = view.size[0] * view.size[1];
        totals.add_index_bytes(area)?;
        let [offset, size] = [offset, view.size].map(|pair| pair.map(|length| length as u16));
        let mut trimmed = Trimmed { offset, size, flip, colors: vec![Color::CLEAR], indices: memory::reserved(area)? };
        let outcome =
            (0..view.size[1]).try_for_each(|y| self.add_row(view.row(flip.apply([0, y], view.size)[1]), &mut trimmed));
        trimmed.colors.iter().for_each(|color| self.cache[slot(color.bits())] = (0, 0));
        self.evicted.clear();
        outcome?;
        if trimmed.colors.len() > limits::FRAME_COLORS {
            // The last colour's index wrapped around to 0, which is free if no pixel is clear.
            if (0..view.size[1]).flat_map(|y| view.row(y)).any(|pixel| pixel.a == 0) {
                return Err(too_many_colors());
            }
            trimmed.colors.swap_remove(0);
        }
        totals.add_index_bytes(trimmed.indices.len() - area)?;
        Ok(Some(trimmed))
    }

    fn add_row(&mut self, pixels: &[Color], trimmed: &mut Trimmed) -> Result<()> {
        let was_wide = trimmed.is_wide();
        self.row.resize(pixels.len(), 0);
        if trimmed.flip.x() {
            self.number(pixels.iter().rev(), &mut trimmed.colors)?;
        } else {
            self.number(pixels.iter(), &mut trimmed.colors)?;
        }
        if !trimmed.is_wide() {
            trimmed.indices.extend(self.row.iter().map(|&index| index as u8));
            return Ok(());
        }
        if !was_wide {
            trimmed.widen()?;
        }
        trimmed.indices.extend(self.row.iter().flat_map(|index| index.to_le_bytes()));
        Ok(())
    }

    fn number<'a>(&mut self, pixels: impl Iterator<Item = &'a Color>, colors: &mut Vec<Color>) -> Result<()> {
        let cache = &mut self.cache[..1 << CACHE_BITS];
        for (index, &pixel) in self.row.iter_mut().zip(pixels) {
            let bits = visible(pixel);
            let known = &mut cache[slot(bits)];
            if known.0 != bits {
                *known = (bits, number_of(bits, *known, &mut self.evicted, colors)?);
            }
            *index = known.1;
        }
        Ok(())
    }
}

#[cold]
fn number_of(bits: u32, occupant: (u32, u16), evicted: &mut HashMap<u32, u16>, colors: &mut Vec<Color>) -> Result<u16> {
    // A slot that is still empty shows that its colour is new. Clear's own slot never looks so.
    if occupant.0 != 0 || slot(bits) == slot(0) {
        evicted.insert(occupant.0, occupant.1);
        if let Some(&known) = evicted.get(&bits) {
            return Ok(known);
        }
    }
    if colors.len() > limits::FRAME_COLORS {
        return Err(too_many_colors());
    }
    colors.push(Color::from_bits(bits));
    Ok((colors.len() - 1) as u16)
}

fn too_many_colors() -> Error {
    Error::Limit(format!(
        "its colours are past the limit of {} in a frame, counting transparency; cut it into frames with `grid`",
        limits::FRAME_COLORS
    ))
}

#[inline]
fn slot(bits: u32) -> usize {
    hash_slot(bits, CACHE_BITS)
}

/// The pixel's bits, without the RGB that can hide under alpha 0.
#[inline]
fn visible(pixel: Color) -> u32 {
    std::hint::select_unpredictable(pixel.bits() >> 24 == 0, 0, pixel.bits())
}

/// A rectangle of an image.
#[derive(Clone, Copy)]
struct View<'a> {
    pixels: &'a [Color],
    stride: usize,
    size: [usize; 2],
}

impl<'a> View<'a> {
    fn row(&self, y: usize) -> &'a [Color] {
        &self.pixels[y * self.stride..][..self.size[0]]
    }

    /// The smallest part that holds every visible pixel, and where it starts.
    fn trimmed(self) -> Option<([usize; 2], Self)> {
        let top = (0..self.size[1]).find(|&y| any_visible(self.row(y)))?;
        let bottom = (top..self.size[1]).rfind(|&y| any_visible(self.row(y)))? + 1;
        let (mut left, mut right) = (self.size[0], 0);
        for row in (top..bottom).map(|y| self.row(y)) {
            if any_visible(&row[..left]) {
                left = row.iter().position(|pixel| pixel.a != 0)?;
            }
            if any_visible(&row[right..]) {
                right = row.iter().rposition(|pixel| pixel.a != 0)? + 1;
            }
        }
        let pixels = &self.pixels[top * self.stride + left..];
        Some(([left, top], Self { pixels, size: [right - left, bottom - top], ..self }))
    }

    /// Orders two mirrorings by their pixels. It usually ends within the first row.
    fn compare(&self, a: Flip, b: Flip) -> Ordering {
        let row = |flip: Flip, y| {
            let row = self.row(flip.apply([0, y], self.size)[1]);
            (0..row.len()).map(move |x| visible(row[flip.apply([x, 0], self.size)[0]]))
        };
        (0..self.size[1]).map(|y| row(a, y).cmp(row(b, y))).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}
