use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use rayon::prelude::*;

use super::{
    SheetOptions, StrayReport,
    indexing::{self, Assembler, Budget, Classifier},
    input::{self, Art, Bands, Mode},
    manifest,
};
use crate::{Error, Image, Pack, Palette, Result};

/// Sheets are indexed in this many waves, each while the one before it is assembled.
const WAVES: usize = 32;
/// The fewest sheets in a wave, for each thread. Threads wait at the end of one.
const LEAST_WAVE: usize = 16;

/// A palette and the sheets to convert against it, from a manifest or from memory.
///
/// ```
/// use palswap::{Color, Image, Pack, convert::{Converter, SheetOptions}};
/// # let game = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?;
///
/// // A mod's art, drawn in the game's palette.
/// let banner = Image::from_fn(16, 8, |_, _| Color::hex(0x3474e0));
/// let mut converter = Converter::new(game.palette().clone());
/// converter.add_image("banner", banner, SheetOptions::default().grid(8, 8));
/// assert_eq!(converter.run()?.pack.info().frames, 2);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Converter {
    pub(super) palette: Palette,
    pub(super) options: Vec<SheetOptions>,
    pub(super) sources: Vec<Source>,
    /// The files and folders that the manifest's meaning depends on, besides the sheets.
    pub(super) inputs: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub name: String,
    pub origin: Origin,
    /// A place in [`Converter::options`].
    pub options: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    File(PathBuf),
    Memory(Box<Art>),
}

/// A pack, and what the converter noticed while making it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The converted art.
    pub pack: Pack,
    /// The sheets with colours so near a shade that they were probably meant to be it.
    pub near_shades: Vec<StrayReport>,
}

impl Conversion {
    /// A few lines that sum up `near_shades`, if there are any.
    pub fn warning(&self) -> Option<String> {
        indexing::warning(&self.near_shades)
    }
}

impl Converter {
    /// A converter with no sheets yet.
    pub fn new(palette: Palette) -> Self {
        Self { palette, options: Vec::new(), sources: Vec::new(), inputs: Vec::new() }
    }

    /// Reads a manifest and finds its files. A folder stands for the `palswap.toml` in it.
    pub fn from_manifest(path: impl AsRef<Path>) -> Result<Self> {
        let path = manifest::locate(path.as_ref());
        manifest::read(&path, &mut manifest::Finder::beside(&path))
    }

    /// The palette that it converts against.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Adds a sheet from memory.
    pub fn add_image(&mut self, name: impl Into<String>, image: Image, options: SheetOptions) -> &mut Self {
        self.add(name.into(), Origin::Memory(Box::new(image.into())), options)
    }

    /// Adds a sheet from a file, which is read by [`run`](Self::run).
    pub fn add_file(&mut self, name: impl Into<String>, path: impl Into<PathBuf>, options: SheetOptions) -> &mut Self {
        self.add(name.into(), Origin::File(path.into()), options)
    }

    /// Drops the sheets whose files `keep` refuses.
    pub fn retain_files(&mut self, keep: impl Fn(&Path) -> bool) {
        self.sources.retain(|source| source.path().is_none_or(&keep));
    }

    /// The files that it reads, and the folders in which a new file would be found. A build
    /// system should run it again when any of them changes.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.sources.iter().filter_map(Source::path);
        self.inputs.iter().cloned().chain(files.flat_map(input::files_of))
    }

    /// Converts every sheet, on all cores. An error covers all the sheets at fault.
    pub fn run(&self) -> Result<Conversion> {
        self.run_with_progress(|_, _| ())
    }

    /// [`run`](Self::run), which after each sheet reports how many are done, out of how many.
    pub fn run_with_progress(&self, progress: impl Fn(usize, usize) + Sync) -> Result<Conversion> {
        // On a thread of the pool, so that no wave has to wake this one.
        let progress = &progress;
        rayon::scope(|_| self.convert(progress))
    }

    fn convert(&self, progress: impl Fn(usize, usize) + Sync) -> Result<Conversion> {
        let mut names = super::HashMap::default();
        if let Some(twin) = self.sources.iter().find(|source| names.insert(&source.name, ()).is_some()) {
            return Err(Error::Usage(format!("two sheets are called {}", twin.name)));
        }
        let classifiers = self.classifiers()?;
        let (budget, done) = (Budget::default(), AtomicUsize::new(0));
        let index = |source: &Source| {
            if budget.is_spent() {
                return None;
            }
            let (options, classifier) = (&self.options[source.options], &classifiers[source.options]);
            let sheet = self.open(source, options.grid.map(|[_, height]| height));
            let sheet = sheet.and_then(|bands| indexing::sheet(source, bands, options, classifier, &budget));
            progress((done.fetch_add(1, Ordering::Relaxed) + 1).min(self.sources.len()), self.sources.len());
            Some(sheet.map_err(|error| error.about(source)))
        };
        let (mut assembler, mut sheets) = (Assembler::new(), Vec::new());
        let (mut faults, mut near_shades) = (Vec::new(), Vec::new());
        let wave = self.sources.len().div_ceil(WAVES).max(rayon::current_num_threads() * LEAST_WAVE);
        for sources in self.sources.chunks(wave) {
            let ((), outcomes) = rayon::join(
                || assembler.add(&sheets),
                || sources.par_iter().with_max_len(1).map(index).collect::<Vec<_>>(),
            );
            // Freeing them while other threads allocate would fight over the allocator's locks.
            sheets.clear();
            // Huge sheets that do not fit in memory together may fit one at a time.
            let retried = outcomes.into_iter().zip(sources).filter_map(|(outcome, source)| match outcome? {
                Err(error) if input::memory::is_shortage(&error) => index(source).or(Some(Err(error))),
                outcome => Some(outcome),
            });
            for outcome in retried {
                match outcome {
                    Ok((_, Some(strays))) if self.palette.fixed.is_some() => faults.push(Error::input(strays)),
                    Ok((sheet, strays)) => {
                        sheets.push(sheet);
                        near_shades.extend(strays);
                    }
                    Err(fault) => faults.push(fault),
                }
            }
        }
        all_of(faults)?;
        assembler.add(&sheets);
        Ok(Conversion { pack: assembler.finish(self.palette.clone())?, near_shades })
    }

    /// For each sheet with stray pixels, its name and a picture in which they are magenta and the
    /// rest is dimmed. Strays are outside a closed palette, or near a shade of an open one.
    pub fn mark_strays(&self) -> Result<Vec<(String, Image)>> {
        let classifiers = self.classifiers()?;
        let mark = |source: &Source| {
            let art = self.open(source, None).map_err(|error| error.about(source))?.art;
            Ok(indexing::mark(&art, &classifiers[source.options]).map(|picture| (source.name.clone(), picture)))
        };
        self.sources.par_iter().map(mark).filter_map(Result::transpose).collect()
    }

    fn open<'a>(&self, source: &'a Source, band: Option<u32>) -> Result<Bands<'a>> {
        let mode = if self.options[source.options].indexed { Mode::Slots } else { Mode::Exact };
        match &source.origin {
            Origin::File(path) => Bands::open(path, mode, band),
            Origin::Memory(art) => Ok(Bands::whole(art)),
        }
    }

    fn classifiers(&self) -> Result<Vec<Classifier<'_>>> {
        self.options.iter().map(|options| Classifier::new(&self.palette, options)).collect()
    }

    fn add(&mut self, name: String, origin: Origin, options: SheetOptions) -> &mut Self {
        if self.options.last() != Some(&options) {
            self.options.push(options);
        }
        self.sources.push(Source { name, origin, options: self.options.len() - 1 });
        self
    }
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Memory(_) => None,
        }
    }
}

/// What messages call the sheet: a path that opens from where the user is.
impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.origin {
            Origin::File(path) => path.display().fmt(f),
            Origin::Memory(_) => self.name.fmt(f),
        }
    }
}

fn all_of(mut faults: Vec<Error>) -> Result<()> {
    if faults.len() <= 1 {
        return faults.pop().map_or(Ok(()), Err);
    }
    let each: Vec<_> = faults.iter().map(Error::to_string).collect();
    Err(Error::Input(format!("{} sheets cannot be converted:\n{}", each.len(), each.join("\n"))))
}
