//! The model for indices. It asks "is it this colour?" of a few likely ones, and only then spells the index out.

use foldhash::HashMap;

use super::{
    coder::Coder,
    mixer::{Mixer, hash},
    neighbors::{Neighbors, Rows},
    table::Table,
};
use crate::{
    Result,
    pack::{Catalog, IndexImage, validate::damaged},
};

/// From this confidence on, the wide prediction is asked about first, with no mixing.
const SURE: u32 = 3;
/// The mixer's situations below this are for candidates.
const IS_NEW: u32 = 512;
const INDEX_BITS: u32 = IS_NEW + 1;
const SITUATIONS: usize = INDEX_BITS as usize + 3 * 16;

/// The colour that last came with some neighbours: 24 bits of its number, 5 of their hash, and 3 of confidence.
#[derive(Clone, Copy, Default)]
struct Slot(u32);

#[derive(Clone, Copy)]
struct Prediction {
    number: u32,
    /// From 0, for none, to 7.
    confidence: u32,
}

impl Slot {
    fn prediction(self, hash: u32) -> Prediction {
        let is_for_hash = self.0 >> 3 & 31 == hash >> 9 & 31 && self.0 & 7 > 0;
        match is_for_hash {
            true => Prediction { number: self.0 >> 8, confidence: self.0 & 7 },
            false => Prediction { number: u32::MAX, confidence: 0 },
        }
    }

    fn after(predicted: Prediction, actual: u32, hash: u32) -> Self {
        let (number, confidence) = match predicted.confidence {
            confidence if predicted.number == actual => (actual, (confidence + 1).min(7)),
            confidence @ 3.. => (predicted.number, confidence / 2),
            _ => (actual, 1),
        };
        Self(number << 8 | (hash >> 9 & 31) << 3 | confidence)
    }
}

/// What has been learned in one chunk.
pub struct Model<'a> {
    table: Table<'a>,
    slots: Vec<Slot>,
    /// What takes a hash to its slot.
    shift: u32,
    /// The chance that a sure prediction is right, for each pattern of neighbours.
    sure_chances: [u16; 64],
    mixer: Mixer,
    /// For each table of fixed colours, by its start, one past the highest index that has been seen.
    first_unseen: HashMap<u32, usize>,
}

impl<'a> Model<'a> {
    /// `numbers` are from [`color_numbers`](super::table::color_numbers). A chunk of few `bytes` gets a small model.
    pub fn new(catalog: &Catalog, numbers: &'a [u32], bytes: usize) -> Self {
        let bits = (bytes.ilog2() + 1).clamp(10, 18);
        Self {
            table: Table::new(numbers.split_at(catalog.fixed.len())),
            slots: vec![Slot::default(); 1 << bits],
            shift: 32 - bits,
            sure_chances: [60_000; 64],
            mixer: Mixer::new(bits + 2, SITUATIONS),
            first_unseen: HashMap::default(),
        }
    }

    /// `texels` are those of `images`. An encoder reads them, and a decoder fills them in.
    pub fn code(mut self, coder: &mut impl Coder, images: &[IndexImage], mut texels: &mut [u8]) -> Result<()> {
        for image in images {
            let own;
            (own, texels) = texels.split_at_mut(image.byte_len());
            self.table.switch_to(image);
            match image.depth.stored_bytes() {
                1 => self.code_image::<1>(coder, image, own.as_chunks_mut().0)?,
                _ => self.code_image::<2>(coder, image, own.as_chunks_mut().0)?,
            }
        }
        Ok(())
    }

    fn code_image<const BYTES: usize>(
        &mut self,
        coder: &mut impl Coder,
        image: &IndexImage,
        texels: &mut [[u8; BYTES]],
    ) -> Result<()> {
        let [width, height] = image.size.map(usize::from);
        let (mut rows, mut unseen) = (Rows::new(width), self.first_unseen.remove(&image.fixed.start).unwrap_or(0));
        for y in 0..height {
            for x in 0..width {
                let texel = &mut texels[x * height + y];
                let actual = texel.iter().rev().fold(0, |index, &byte| index << 8 | usize::from(byte));
                let (index, number) = self.code_pixel(coder, image, &rows.around(x), unseen, actual)?;
                texel.copy_from_slice(&index.to_le_bytes()[..BYTES]);
                rows.set(x, number);
                if index < image.fixed.len as usize {
                    unseen = unseen.max(index + 1);
                }
            }
            rows.next_row();
            coder.check()?;
        }
        self.first_unseen.insert(image.fixed.start, unseen);
        Ok(())
    }

    /// Gives the pixel's index, and its colour's number.
    #[inline]
    fn code_pixel(
        &mut self,
        coder: &mut impl Coder,
        image: &IndexImage,
        around: &Neighbors,
        unseen: usize,
        actual: usize,
    ) -> Result<(usize, u32)> {
        let hashes = [around.wide_hash, around.near_hash];
        let places = hashes.map(|hash| (hash >> self.shift) as usize);
        let wide = self.slots[places[0]].prediction(hashes[0]);
        let is_sure = wide.confidence >= SURE;
        if is_sure && let Some(index) = self.table.index(wide.number) {
            let chance = &mut self.sure_chances[around.pattern as usize];
            if coder.code(*chance, index == actual) {
                *chance += (u16::MAX - *chance) >> 6;
                return Ok((index, wide.number));
            }
            *chance -= *chance >> 6;
        }

        let predictions = [wide, self.slots[places[1]].prediction(hashes[1])];
        let index = match self.code_candidates(coder, around, predictions, actual) {
            Some(index) => index,
            None => self.code_index(coder, image, around, unseen, actual),
        };
        let number = self.table.number(index).ok_or_else(|| damaged("an index has no colour"))?;
        self.table.remember(number, index);
        for i in 0..2 {
            self.slots[places[i]] = Slot::after(predictions[i], number, hashes[i]);
        }
        Ok((index, number))
    }

    /// Asks about each different colour among the predictions and the nearest neighbours, until one is right.
    #[inline]
    fn code_candidates(
        &mut self,
        coder: &mut impl Coder,
        around: &Neighbors,
        [wide, near]: [Prediction; 2],
        actual: usize,
    ) -> Option<usize> {
        let candidates = [wide.number, near.number, around.west, around.north, around.north_east];
        let mut wrong_so_far = u32::from(wide.confidence >= SURE);
        for place in wrong_so_far as usize..candidates.len() {
            let number = candidates[place];
            // A bit for each candidate that is this colour.
            let votes = candidates.iter().rev().fold(0, |votes, &other| votes << 1 | u32::from(other == number));
            let is_first = votes.trailing_zeros() as usize == place;
            let Some(index) = self.table.index(number).filter(|_| is_first) else { continue };

            let situation =
                votes & 7 | wrong_so_far.min(3) << 3 | wide.confidence.min(3) << 5 | near.confidence.min(3) << 7;
            let contexts = [
                hash([1, votes, wrong_so_far, wide.confidence, near.confidence, around.pattern & 15]),
                hash([2, around.near_hash, number]),
                hash([3, votes, wrong_so_far, around.pattern, number]),
            ];
            if self.mixer.code(coder, situation, contexts, index == actual) {
                return Some(index);
            }
            wrong_so_far += 1;
        }
        None
    }

    /// Tables are in order of first use, so the first unseen index is worth asking about, before spelling it out.
    fn code_index(
        &mut self,
        coder: &mut impl Coder,
        image: &IndexImage,
        around: &Neighbors,
        unseen: usize,
        actual: usize,
    ) -> usize {
        let (table, left) = (image.fixed.start, image.fixed.len.saturating_sub(unseen as u32));
        let follows_new = u32::from(self.table.index(around.west).is_some_and(|west| west + 1 == unseen));
        let contexts = [hash([4, table]), hash([5, around.west, follows_new]), hash([6, left.min(30), follows_new])];
        if left > 0 && self.mixer.code(coder, IS_NEW, contexts, actual == unseen) {
            return unseen;
        }
        let contexts = [hash([7, table]), hash([8, table, around.west]), hash([9, table, around.north])];
        let (situation, bits) = (INDEX_BITS + 16 * image.depth as u32, image.depth.capacity().ilog2());
        self.mixer.code_number(coder, situation, contexts, bits, actual as u32) as usize
    }
}
