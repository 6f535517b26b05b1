use std::{borrow::Cow, path::Path};

use super::{
    art::{Art, Mode},
    open::open,
    png::Rows,
};
use crate::{
    Image, Result,
    convert::{budget::Room, fault::Fault},
};

/// A sheet, one band of rows at a time where the format allows, and otherwise whole.
///
/// One row of frames stays in the cache and needs no new memory, which costs more than indexing does.
pub(in crate::convert) struct Bands<'a> {
    /// Its image is the current band.
    pub art: Cow<'a, Art>,
    rest: Option<Rows>,
}

impl<'a> Bands<'a> {
    pub fn open(path: &Path, bytes: Vec<u8>, mode: Mode, height: Option<u32>, room: &Room<'_>) -> Result<Self, Fault> {
        open(path, bytes, mode, height, room).map(|(art, rest)| Self { art: Cow::Owned(art), rest })
    }

    pub fn whole(art: &'a Art) -> Self {
        Self { art: Cow::Borrowed(art), rest: None }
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
        }
        Ok(())
    }
}
