//! A file of art, with the masks that lie beside it.

use std::path::Path;

use super::{
    budget::Room,
    fault::Fault,
    files::{Finder, Found, contents},
    input::{Bands, check_same_size, is_generated, read_mask},
    options::SheetOptions,
};
use crate::{Error, Result, limits};

#[derive(Clone, Debug)]
pub(super) struct SheetFile {
    pub art: Found,
    /// In the order of its options.
    pub masks: [Option<Found>; limits::MASKS],
}

impl SheetFile {
    pub fn unmasked(art: Found) -> Self {
        Self { art, masks: Default::default() }
    }

    pub fn find_masks(art: Found, options: &SheetOptions, finder: &mut Finder) -> Result<Self> {
        let mut file = Self::unmasked(art);
        for (found, mask) in file.masks.iter_mut().zip(&options.masks) {
            let Some(pattern) = mask.path() else { continue };
            let mut matches = finder.near(&file.art, pattern)?;
            if let [one, other, ..] = &matches[..] {
                return Err(Error::Input(format!(
                    "{} could have {} or {} for its mask",
                    file.art.name, one.name, other.name
                )));
            }
            if matches.first().is_some_and(|mask| mask.name == file.art.name) {
                return Err(Error::Input(format!("`{pattern}` makes {} its own mask", file.art.name)));
            }
            *found = matches.pop();
        }
        Ok(file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.art].into_iter().chain(self.masks.iter().flatten()).map(|file| file.path.as_path())
    }

    /// `None` for palswap's own files that a wildcard found. `may_split` is as for [`Bands::open`].
    pub fn open<'a>(
        &self,
        options: &SheetOptions,
        may_split: bool,
        room: &Room<'_>,
    ) -> Result<Option<Bands<'a>>, Fault> {
        let (path, bytes) = (&self.art.path, contents(&self.art.path, limits::FILE_BYTES)?);
        if self.art.by_wildcard && is_generated(path, &bytes) {
            return Ok(None);
        }
        let mut bands = Bands::open(path, bytes, options, may_split, room)?;
        for (number, mask) in self.masks.iter().enumerate() {
            let Some(mask) = mask else { continue };
            let in_mask = |fault: Fault| fault.about(format_args!("its mask {}", mask.path.display()));
            let picture = read_mask(&mask.path, path, room).map_err(in_mask)?;
            check_same_size(&bands.art.image, &picture).map_err(|error| in_mask(error.into()))?;
            bands.art.to_mut().masks[number] = Some(picture);
        }
        Ok(Some(bands))
    }
}
