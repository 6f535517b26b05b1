//! Checks on a pack from outside, so that nothing after them can index out of bounds.

use super::{Catalog, Depth, Frame, IndexImage, Pack, Placement, Sheet};
use crate::{Error, Result, limits, palette::Entry};

pub(super) fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(fault)) }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the pack is damaged: {cause}"))
}

impl Pack {
    /// Its catalog must be valid.
    pub(super) fn validate_indices(&self) -> Result<()> {
        require(
            self.catalog.images.iter().all(|image| indices_fit(image, image.texels(self))),
            "an index has no colour",
        )
    }
}

impl Catalog {
    pub(super) fn validate(&self) -> Result<()> {
        self.palette.validate()?;
        require(self.row.iter().all(|entry| self.has_shade(entry)), "an entry has no shade")?;
        require(self.art_colors <= self.fixed.len(), "its masks have no colours")?;
        require(self.images.iter().all(|image| self.has_tables(image)), "an image has no colour table")?;
        for sheet in &self.sheets {
            let area = u64::from(sheet.size[0]) * u64::from(sheet.size[1]);
            require(area <= limits::SHEET_PIXELS as u64, "a sheet is too large")?;
            require(sheet.frames.iter().all(|frame| self.fits(frame, sheet)), "a frame is out of place")?;
            require([0, sheet.frames.len()].contains(&sheet.frame_names.len()), "a frame has no name")?;
            let drawn = sheet
                .frames
                .iter()
                .filter(|frame| frame.art.is_some())
                .map(|frame| u64::from(frame.size[0]) * u64::from(frame.size[1]));
            require(drawn.sum::<u64>() <= area, "frames overlap")?;
            let mut steps = sheet.animations.iter().flat_map(|animation| &animation.steps);
            require(steps.all(|step| (step.frame as usize) < sheet.frames.len()), "an animation has no frame")?;
        }
        Ok(())
    }

    fn has_shade(&self, entry: &Entry) -> bool {
        let range = self.palette.all_ranges().nth(entry.range.into());
        let ramp = range.and_then(|range| range.ramps.get(usize::from(entry.home)));
        ramp.is_some_and(|ramp| usize::from(entry.shade) < ramp.colors.len())
    }

    fn has_tables(&self, image: &IndexImage) -> bool {
        let tables = self.fixed.get(image.fixed.range()).zip(self.row.get(image.swappable.range()));
        tables.is_some_and(|(fixed, swappable)| fixed.len() + swappable.len() <= image.depth.capacity())
    }

    fn fits(&self, frame: &Frame, sheet: &Sheet) -> bool {
        (0..2).all(|axis| {
            let side = u64::from(frame.size[axis]);
            // Only a mask must have a swappable entry, for its key shade.
            let fits = |placement: Placement, least_entries: u32| {
                self.images.get(placement.image as usize).is_some_and(|image| {
                    u64::from(placement.offset[axis]) + u64::from(image.size[axis]) <= side
                        && image.swappable.len >= least_entries
                })
            };
            frame.art.is_none_or(|art| fits(art, 0))
                && frame.masks().all(|mask| frame.art.is_some() && fits(mask.placement, 1))
                && (1..=limits::IMAGE_SIDE as u64).contains(&side)
                && u64::from(frame.position[axis]) + side <= sheet.size[axis].into()
        })
    }
}

/// Whether no index lies past the top, or in the gap between the two tables.
fn indices_fit(image: &IndexImage, texels: &[u8]) -> bool {
    let top = image.depth.capacity() - 1;
    let gap = top + 1 - (image.fixed.len + image.swappable.len) as usize;
    // Folds, not `all`: with no early exit they compile to SIMD.
    if image.depth == Depth::Sixteen {
        let past_fixed = |&index| u16::from_le_bytes(index).wrapping_sub(image.fixed.len as u16);
        return usize::from(texels.as_chunks().0.iter().map(past_fixed).fold(u16::MAX, u16::min)) >= gap;
    }
    let (nearest, highest) = texels.iter().fold((u8::MAX, 0), |(nearest, highest), &index| {
        (index.wrapping_sub(image.fixed.len as u8).min(nearest), index.max(highest))
    });
    usize::from(nearest) >= gap && usize::from(highest) <= top
}
