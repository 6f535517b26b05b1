//! Between an image's indices and numbers for colours, so that what one image teaches holds for those with other tables.

use foldhash::HashMap;

use crate::pack::{Catalog, IndexImage, Meaning};

/// For each of the fixed colours and then the row's entries, the place of the first that is equal to it.
pub fn color_numbers(catalog: &Catalog) -> Vec<u32> {
    let fixed = catalog.fixed.iter().copied().map(Meaning::Fixed);
    let meanings = fixed.chain(catalog.row.iter().copied().map(Meaning::Shade));
    let mut firsts = HashMap::default();
    meanings.zip(0..).map(|(meaning, place)| *firsts.entry(meaning).or_insert(place)).collect()
}

pub struct Table<'a> {
    all_fixed: &'a [u32],
    whole_row: &'a [u32],
    /// The current image's parts of those, and its highest index.
    fixed: &'a [u32],
    swappable: &'a [u32],
    top: usize,
    /// By number. It may be from an earlier image.
    last_index: Vec<u16>,
}

impl<'a> Table<'a> {
    pub fn new((all_fixed, whole_row): (&'a [u32], &'a [u32])) -> Self {
        let last_index = vec![0; all_fixed.len() + whole_row.len()];
        Self { all_fixed, whole_row, fixed: &[], swappable: &[], top: 0, last_index }
    }

    pub fn switch_to(&mut self, image: &IndexImage) {
        self.fixed = &self.all_fixed[image.fixed.range()];
        self.swappable = &self.whole_row[image.swappable.range()];
        self.top = image.depth.capacity() - 1;
        let colors = self.swappable.iter().zip((0..=self.top).rev()).chain(self.fixed.iter().zip(0..));
        // A small image must not take long because it shares a long table.
        for (&number, index) in colors.take(256 + image.area()) {
            self.remember(number, index);
        }
    }

    #[inline]
    pub fn remember(&mut self, number: u32, index: usize) {
        self.last_index[number as usize] = index as u16;
    }

    #[inline]
    pub fn number(&self, index: usize) -> Option<u32> {
        self.fixed.get(index).or_else(|| self.swappable.get(self.top.wrapping_sub(index))).copied()
    }

    /// `None` if the image has no such colour.
    #[inline]
    pub fn index(&self, number: u32) -> Option<usize> {
        let index = usize::from(*self.last_index.get(number as usize)?);
        (self.number(index) == Some(number)).then_some(index)
    }
}
