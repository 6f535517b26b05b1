use std::ops::Range;

use super::Pack;
use crate::{Color, palette::Entry};

/// A trimmed picture made of indices, shared by the frames that show it.
///
/// Indices count up from 0 through its fixed colours, clear among them, and down from
/// the top through its swappable entries. Either table can so grow for a later image without
/// renumbering an earlier one.
///
/// In [`Pack::texels`] it runs column by column, which compresses better than rows, with one
/// byte an index or, at 16 bits, two. Only the GPU packs 4-bit indices in pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IndexImage {
    pub size: [u16; 2],
    pub depth: Depth,
    /// Its first byte in [`Pack::texels`].
    pub start: u32,
    /// Its part of [`Catalog::fixed`](super::Catalog::fixed).
    pub fixed: Span,
    /// Its part of [`Catalog::row`](super::Catalog::row).
    pub swappable: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

/// Bits a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    Four,
    Eight,
    Sixteen,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.len as usize)
    }
}

impl Depth {
    pub const ALL: [Self; 3] = [Self::Four, Self::Eight, Self::Sixteen];

    /// How many indices there are.
    pub const fn capacity(self) -> usize {
        1 << (4 << self as usize)
    }

    /// Bytes an index in [`Pack::texels`].
    pub const fn stored_bytes(self) -> usize {
        if matches!(self, Self::Sixteen) { 2 } else { 1 }
    }
}

impl IndexImage {
    pub fn area(&self) -> usize {
        usize::from(self.size[0]) * usize::from(self.size[1])
    }

    pub fn byte_len(&self) -> usize {
        self.area() * self.depth.stored_bytes()
    }

    #[inline]
    pub fn texels<'a>(&self, pack: &'a Pack) -> &'a [u8] {
        &pack.texels[self.start as usize..][..self.byte_len()]
    }

    #[inline]
    pub fn index(&self, pack: &Pack, [x, y]: [usize; 2]) -> usize {
        let (texels, at) = (self.texels(pack), x * usize::from(self.size[1]) + y);
        match self.depth {
            Depth::Sixteen => u16::from_le_bytes(texels.as_chunks().0[at]).into(),
            Depth::Four | Depth::Eight => texels[at].into(),
        }
    }

    /// Column by column.
    pub fn indices<'a>(&self, pack: &'a Pack) -> impl Iterator<Item = usize> + 'a {
        let (narrow, wide) =
            if self.depth == Depth::Sixteen { (&[][..], self.texels(pack)) } else { (self.texels(pack), &[][..]) };
        narrow
            .iter()
            .map(|&index| index.into())
            .chain(wide.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index).into()))
    }

    /// What its texels stand for, in order of index, and how many there are of each.
    pub fn histogram<'a>(&'a self, pack: &'a Pack) -> impl Iterator<Item = (Meaning, u32)> + 'a {
        let mut counts = vec![0; self.depth.capacity()];
        self.indices(pack).for_each(|index| counts[index] += 1);
        counts
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
            .map(|(index, count)| (self.meaning(pack, index), count))
    }

    #[inline]
    pub fn meaning(&self, pack: &Pack, index: usize) -> Meaning {
        match self.row_place(index) {
            Some(place) => Meaning::Shade(pack.catalog.row[place]),
            None => Meaning::Fixed(pack.catalog.fixed[self.fixed.start as usize + index]),
        }
    }

    /// Where an index leads in [`Catalog::row`](super::Catalog::row), unless it is a fixed colour's.
    #[inline]
    pub fn row_place(&self, index: usize) -> Option<usize> {
        (index >= self.fixed.len as usize).then(|| self.swappable.start as usize + self.depth.capacity() - 1 - index)
    }
}

/// What an index stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Fixed(Color),
    Shade(Entry),
}

impl Meaning {
    /// Its colour in the source art.
    pub fn as_drawn(self, pack: &Pack) -> Color {
        match self {
            Self::Fixed(color) => color,
            Self::Shade(entry) => pack.palette().source_color(entry).with_alpha(entry.alpha),
        }
    }

    #[inline]
    pub fn alpha(self) -> u8 {
        match self {
            Self::Fixed(color) => color.a,
            Self::Shade(entry) => entry.alpha,
        }
    }
}
