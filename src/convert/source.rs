use std::{
    fmt,
    path::{Path, PathBuf},
};

use super::{
    budget::Room,
    fault::Fault,
    files::contents,
    indexing::{Classifier, IndexedSheet, Totals, index_sheet},
    input::{Art, Bands, Mode, is_generated},
    options::SheetOptions,
};
use crate::limits;

/// A sheet to convert.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub name: String,
    pub origin: Origin,
    /// A place among the converter's options.
    pub options: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    File { path: PathBuf, by_wildcard: bool },
    Memory(Box<Art>),
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File { path, .. } => Some(path),
            Origin::Memory(_) => None,
        }
    }

    /// `None` for one of palswap's own files that a wildcard found.
    pub fn open(&self, options: &SheetOptions, band: Option<u32>, room: &Room<'_>) -> Result<Option<Bands<'_>>, Fault> {
        let (path, by_wildcard) = match &self.origin {
            Origin::File { path, by_wildcard } => (path, *by_wildcard),
            Origin::Memory(art) => return Ok(Some(Bands::whole(art))),
        };
        let bytes = contents(path, limits::FILE_BYTES)?;
        if by_wildcard && is_generated(path, &bytes) {
            return Ok(None);
        }
        Bands::open(path, bytes, if options.indexed { Mode::Slots } else { Mode::Exact }, band, room).map(Some)
    }

    /// `None` as for [`open`](Self::open).
    pub fn index(
        &self,
        options: &SheetOptions,
        classifier: &Classifier<'_>,
        totals: &Totals,
        room: &Room<'_>,
    ) -> Result<Option<IndexedSheet>, Fault> {
        let bands = self.open(options, options.grid.map(|[_, height]| height), room)?;
        Ok(bands.map(|bands| index_sheet(&self.name, bands, options, classifier, totals)).transpose()?)
    }
}

/// What messages call the sheet: a path that opens from where the user is.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => self.name.fmt(f),
        }
    }
}
