//! All that decides a pixel's colour, as one value, for formats with one index a pixel.

use super::{Frame, Meaning, Mix, Pack};
use crate::{Color, limits, palette::Entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ink {
    pub base: Meaning,
    /// Those with any weight there.
    pub masks: [Option<MaskInk>; limits::MASKS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MaskInk {
    pub mix: Mix,
    pub key: Entry,
    pub texel: Color,
}

impl From<Meaning> for Ink {
    fn from(base: Meaning) -> Self {
        Self { base, masks: [None; limits::MASKS] }
    }
}

impl Frame {
    /// What `number` gives for each pixel of its trimmed art, row by row. Where no mask has weight, it asks once for each colour.
    pub(crate) fn numbered_inks(&self, pack: &Pack, mut number: impl FnMut(Ink) -> u32) -> impl Iterator<Item = u32> {
        let [columns, rows] = self.art.map_or([0..0, 0..0], |art| art.area(pack));
        let mut known = Vec::new();
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y])).filter_map(move |at| {
            let (image, index) = self.art?.index_at(pack, at)?;
            if self.masks().any(|mask| mask.at(pack, at).a > 0) {
                let ink = |mask: super::Mask| MaskInk { mix: mask.mix, key: mask.key(pack), texel: mask.at(pack, at) };
                let masks = self.masks.map(|mask| mask.map(ink).filter(|ink| ink.texel.a > 0));
                return Some(number(Ink { base: image.meaning(pack, index), masks }));
            }
            known.resize(image.depth.capacity(), None);
            Some(*known[index].get_or_insert_with(|| number(image.meaning(pack, index).into())))
        })
    }
}
