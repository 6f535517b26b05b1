use std::{borrow::Cow, fmt, path::Path};

use foldhash::{HashMap, HashSet};

use super::{
    beside::PaletteFiles,
    budget::Room,
    fault::Fault,
    files::contents,
    indexing::{Classifier, IndexedSheet, Totals, index_sheet},
    input::{Art, Bands, join, layer_names, rgba_bytes, sheet_of},
    options::SheetOptions,
    sheet_file::SheetFile,
};
use crate::{Result, limits};

/// A sheet to convert.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub name: String,
    pub origin: Origin,
    /// A place among the converter's options.
    pub options: usize,
    pub palettes: Vec<PaletteFiles>,
    /// The one layer of an Aseprite file that it is.
    pub layer: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    File(SheetFile),
    /// Numbered files, in order.
    Sequence(Vec<SheetFile>),
    Memory(Box<Art>),
}

impl Source {
    pub fn new(name: String, origin: Origin, options: usize) -> Self {
        Self { name, origin, options, palettes: Vec::new(), layer: None }
    }

    /// A sheet for each of its file's layers: those that `options` name, or else all.
    pub fn split_layers(&self, options: &SheetOptions) -> Result<Vec<Self>> {
        let mut layers = options.layers.clone();
        if let (true, Origin::File(file)) = (layers.is_empty(), &self.origin) {
            layers = layer_names(&contents(&file.art.path, limits::FILE_BYTES)?)?;
        }
        let (stem, extension) = self.name.rsplit_once('.').unwrap_or((&self.name, "aseprite"));
        let sheet =
            |layer: String| Self { name: format!("{stem}/{layer}.{extension}"), layer: Some(layer), ..self.clone() };
        Ok(layers.into_iter().map(sheet).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let files = match &self.origin {
            Origin::File(file) => std::slice::from_ref(file),
            Origin::Sequence(files) => files,
            Origin::Memory(_) => &[],
        };
        files.iter().flat_map(SheetFile::paths)
    }

    /// `None` for palswap's own files that a wildcard found. `may_split` is as for [`Bands::open`].
    pub fn open(&self, options: &SheetOptions, may_split: bool, room: &Room<'_>) -> Result<Option<Bands<'_>>, Fault> {
        let one_layer = self.layer.as_ref().map(|layer| options.clone().layers([layer]));
        let options = one_layer.as_ref().unwrap_or(options);
        let files = match &self.origin {
            Origin::File(file) => return file.open(options, may_split, room),
            Origin::Memory(art) => return Ok(Some(Bands::whole(Cow::Borrowed(art), options.transparent))),
            Origin::Sequence(files) => files,
        };
        let mut frames = Vec::new();
        for file in files {
            let frame = file.open(options, false, room).map_err(|fault| fault.about(&file.art.name))?;
            if frame.as_ref().is_some_and(|frame| frame.art.cells.len() > 1) {
                return Err(
                    Fault::input("it has frames of its own, so it cannot be in a `sequence`").about(&file.art.name)
                );
            }
            frames.extend(frame.map(|frame| frame.art.into_owned()));
        }
        (!frames.is_empty()).then(|| Ok(Bands::whole(Cow::Owned(join(frames, room)?), None))).transpose()
    }

    /// `None` as for [`open`](Self::open).
    pub fn index(
        &self,
        options: &SheetOptions,
        classifier: &Classifier<'_>,
        totals: &Totals,
        room: &Room<'_>,
    ) -> Result<Option<IndexedSheet>, Fault> {
        let Some(bands) = self.open(options, true, room)? else { return Ok(None) };
        room.take(rgba_bytes(bands.size()) * options.masks.iter().filter(|mask| mask.path().is_none()).count())?;
        Ok(Some(index_sheet(&self.name, bands, options, classifier, totals)?))
    }
}

/// Joins the numbered files of entries that are sequences, each where its first file was. A sequence whose
/// name is taken has its first file's.
pub(super) fn with_sequences(sources: Vec<Source>, options: &[SheetOptions]) -> Vec<Source> {
    if options.iter().all(|options| !options.sequence) {
        return sources;
    }
    let mut taken: HashSet<_> = sources.iter().map(|source| source.name.clone()).collect();
    let (mut joined, mut places) = (Vec::<Source>::new(), HashMap::default());
    for source in sources {
        let (Origin::File(file), Some((name, _))) =
            (&source.origin, sheet_of(&source.name).filter(|_| options[source.options].sequence))
        else {
            joined.push(source);
            continue;
        };
        let place = *places.entry((name.clone(), source.options)).or_insert_with(|| {
            let name = if taken.insert(name.clone()) { name } else { source.name.clone() };
            joined.push(Source { name, origin: Origin::Sequence(Vec::new()), ..source.clone() });
            joined.len() - 1
        });
        if let Origin::Sequence(files) = &mut joined[place].origin {
            files.push(file.clone());
        }
    }
    for source in &mut joined {
        if let Origin::Sequence(files) = &mut source.origin {
            files.sort_by_cached_key(|file| sheet_of(&file.art.name).map(|(_, number)| number));
        }
    }
    joined
}

/// What messages call the sheet: a path that opens from where the user is.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Origin::File(file) => file.art.path.display().fmt(f),
            Origin::Sequence(files) => write!(f, "the sequence from {}", files[0].art.path.display()),
            Origin::Memory(_) => self.name.fmt(f),
        }
    }
}
