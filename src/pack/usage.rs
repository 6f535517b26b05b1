//! Which colours a pack's art uses.

use std::collections::BTreeSet;

use super::{IndexImage, Meaning, Pack, Sheet, SheetId};
use crate::{Range, Result};

impl Pack {
    /// The ranges that have pixels on a sheet, in manifest order.
    pub fn ranges_on(&self, sheet: SheetId) -> Result<Vec<&Range>> {
        let swappable = self.images_of(self.sheet(sheet)?).filter(|image| image.swappable.len > 0);
        let range = |(meaning, _)| if let Meaning::Shade(entry) = meaning { Some(entry.range) } else { None };
        let numbers: BTreeSet<u16> = swappable.flat_map(|image| image.histogram(self)).filter_map(range).collect();
        Ok(numbers.into_iter().map(|number| &self.palette().ranges[usize::from(number)]).collect())
    }

    /// How many pixels of all the frames have each shade of a range, counting partial alpha as
    /// part of a pixel. If the art has none of them, each weighs 1.
    pub fn shade_weights(&self, range: &str) -> Result<Vec<f32>> {
        let number = self.palette().range_number(range)?;
        let mut weights = vec![0.0; self.palette().ranges[number].shades()];
        for (image, uses) in
            self.catalog.images.iter().zip(self.image_uses()).filter(|(image, _)| image.swappable.len > 0)
        {
            for (meaning, count) in image.histogram(self) {
                if let Meaning::Shade(entry) = meaning
                    && usize::from(entry.range) == number
                {
                    weights[usize::from(entry.shade)] +=
                        f64::from(count) * f64::from(uses) * f64::from(entry.alpha) / 255.0;
                }
            }
        }
        let unused = weights.iter().all(|&weight| weight == 0.0);
        Ok(weights.into_iter().map(|weight| if unused { 1.0 } else { weight as f32 }).collect())
    }

    /// How many frames show each image.
    pub(crate) fn image_uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.catalog.images.len()];
        let frames = self.catalog.sheets.iter().flat_map(|sheet| &sheet.frames);
        frames.filter_map(|frame| frame.art).for_each(|art| uses[art.image as usize] += 1);
        uses
    }

    /// Each image that a sheet shows, once.
    pub(crate) fn images_of(&self, sheet: &Sheet) -> impl Iterator<Item = &IndexImage> {
        let numbers: BTreeSet<u32> = sheet.frames.iter().filter_map(|frame| Some(frame.art?.image)).collect();
        numbers.into_iter().map(|number| &self.catalog.images[number as usize])
    }
}
