use std::{borrow::Cow, path::Path};

use super::{
    art::{Art, Mode},
    aseprite,
    decode::checked,
    open::open,
    png::Rows,
    transparent::Transparent,
};
use crate::{
    Image, Result,
    convert::{budget::Room, fault::Fault, options::SheetOptions},
};

/// A sheet, one band of rows at a time where the format allows, and otherwise whole.
///
/// One row of frames stays in the cache and needs no new memory, which costs more than indexing does.
pub(in crate::convert) struct Bands<'a> {
    /// Its image is the current band.
    pub art: Cow<'a, Art>,
    rest: Option<Rows>,
    transparent: Option<Transparent>,
}

impl<'a> Bands<'a> {
    /// With `may_split`, it reads only one row of frames where it can.
    pub fn open(
        path: &Path,
        bytes: Vec<u8>,
        options: &SheetOptions,
        may_split: bool,
        room: &Room<'_>,
    ) -> Result<Self, Fault> {
        let has_clear_slot = matches!(options.transparent, Some(Transparent::Slot(_)));
        let mode = match options.masks.is_empty() {
            _ if options.indexed || has_clear_slot => Mode::Slots,
            true => Mode::Exact,
            // A mask needs no exact colours.
            false => Mode::Lossy,
        };
        let may_split = may_split && options.masks.is_empty();
        let grid = options.whole_grid().filter(|grid| may_split && !grid.has_gaps() && !has_clear_slot);
        let (art, rest) = match options.layers.is_empty() {
            true => open(path, bytes, mode, grid.map(|grid| grid.0[1].size), room)?,
            false => (checked(aseprite::read(&bytes, &options.layers, mode, room)?, mode)?, None),
        };
        let mut bands = Self { rest, ..Self::whole(Cow::Owned(art), options.transparent) };
        if !options.indexed {
            bands.art.to_mut().look_up_slots();
        }
        Ok(bands)
    }

    pub fn whole(mut art: Cow<'a, Art>, transparent: Option<Transparent>) -> Self {
        if let Some(key) = transparent {
            key.clear(art.to_mut());
        }
        Self { art, rest: None, transparent }
    }

    /// Of the whole sheet.
    pub fn size(&self) -> [u32; 2] {
        [self.art.image.width(), self.rest.as_ref().map_or(self.art.image.height(), Rows::full_height)]
    }

    pub fn count(&self) -> usize {
        (self.size()[1] / self.art.image.height()) as usize
    }

    pub fn advance(&mut self) -> Result<()> {
        if let Some(rows) = &mut self.rest {
            let Art { image, concerns, .. } = self.art.to_mut();
            *image = rows.next(image.height(), std::mem::replace(image, Image::new(0, 0)).into_bytes())?;
            *concerns = rows.concerns();
            if let Some(key) = self.transparent {
                key.clear(self.art.to_mut());
            }
        }
        Ok(())
    }
}
