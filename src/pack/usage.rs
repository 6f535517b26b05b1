//! Which colours a pack's art uses.

use std::collections::{BTreeMap, BTreeSet};

use super::{Frame, IndexImage, Meaning, Mix, Pack, Sheet, SheetId, mask::luma};
use crate::{Color, Range, Result, color::unit};

/// A masked pixel that stands for many like it.
pub(crate) struct Tone {
    mix: Mix,
    pixel: Color,
    texel: Color,
    pub pixels: f64,
}

impl Tone {
    pub fn in_team(&self, team: Color) -> Color {
        Color::from_encoded(self.mix.paint(self.pixel.encoded(), self.texel.encoded(), team.encoded()))
    }
}

impl Pack {
    /// The ranges that have pixels on a sheet, in manifest order. Those with ramps of the sheet's own come last.
    pub fn ranges_on(&self, sheet: SheetId) -> Result<Vec<&Range>> {
        let sheet = self.sheet(sheet)?;
        let swappable = self.images_of(sheet).filter(|image| image.swappable.len > 0);
        let range = |(meaning, _)| if let Meaning::Shade(entry) = meaning { Some(entry.range) } else { None };
        let mut numbers: BTreeSet<u16> = swappable.flat_map(|image| image.histogram(self)).filter_map(range).collect();
        numbers.extend(sheet.frames.iter().flat_map(Frame::masks).map(|mask| mask.key(self).range));
        Ok(numbers.into_iter().map(|number| self.palette().numbered(number)).collect())
    }

    /// How many pixels of all the frames have each shade of a range, counting partial alpha as
    /// part of a pixel. A mask's weights count for the key shade. If the art has none of them, each weighs 1.
    pub fn shade_weights(&self, range: &str) -> Result<Vec<f32>> {
        let number = self.palette().range_number(range)? as u16;
        let mut weights = self.shade_counts(number);
        for tone in self.masked_tones(number) {
            weights[self.palette().numbered(number).key()] += tone.pixels as f32;
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            weights.fill(1.0);
        }
        Ok(weights)
    }

    /// How many pixels have each shade of a range, masks aside.
    pub(crate) fn shade_counts(&self, range: u16) -> Vec<f32> {
        let mut counts = vec![0.0; self.palette().numbered(range).shades()];
        for (image, uses) in self.art_images().filter(|(image, _)| image.swappable.len > 0) {
            for (meaning, count) in image.histogram(self) {
                if let Meaning::Shade(entry) = meaning
                    && entry.range == range
                {
                    counts[usize::from(entry.shade)] +=
                        f64::from(count) * f64::from(uses) * f64::from(entry.alpha) / 255.0;
                }
            }
        }
        counts.into_iter().map(|count| count as f32).collect()
    }

    /// The pixels under a range's masks, in a few groups by how light a team looks on them.
    pub(crate) fn masked_tones(&self, range: u16) -> Vec<Tone> {
        const GROUPS: f32 = 7.99;
        let mut tones = BTreeMap::new();
        for frame in self.catalog.sheets.iter().flat_map(|sheet| &sheet.frames) {
            for mask in frame.masks().filter(|mask| mask.key(self).range == range) {
                for at in mask.placement.pixels(self) {
                    let texel = mask.at(self, at);
                    let art = frame.art.filter(|_| texel.a > 0).and_then(|art| art.meaning_at(self, at));
                    let Some(pixel) = art.map(|meaning| meaning.as_drawn(self)) else { continue };
                    let lightness = luma(mask.mix.paint(pixel.encoded(), texel.encoded(), [0.5; 3]));
                    let group = (mask.mix as u8, (lightness * 2.0 * GROUPS) as u8);
                    let tone = tones.entry(group).or_insert(Tone { mix: mask.mix, pixel, texel, pixels: 0.0 });
                    tone.pixels += f64::from(unit(texel.a) * unit(pixel.a));
                }
            }
        }
        tones.into_values().collect()
    }

    /// Each image but the masks, and how many frames show it.
    pub(crate) fn art_images(&self) -> impl Iterator<Item = (&IndexImage, u32)> {
        let mut uses = vec![0; self.catalog.images.len()];
        let frames = self.catalog.sheets.iter().flat_map(|sheet| &sheet.frames);
        frames.filter_map(|frame| frame.art).for_each(|art| uses[art.image as usize] += 1);
        self.catalog.images.iter().zip(uses).filter(|&(_, uses)| uses > 0)
    }

    /// Each image that a sheet shows, once.
    pub(crate) fn images_of(&self, sheet: &Sheet) -> impl Iterator<Item = &IndexImage> {
        let numbers: BTreeSet<u32> = sheet.frames.iter().filter_map(|frame| Some(frame.art?.image)).collect();
        numbers.into_iter().map(|number| &self.catalog.images[number as usize])
    }
}
