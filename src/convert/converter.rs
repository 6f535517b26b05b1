use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use foldhash::HashSet;

use super::{
    beside,
    budget::{self, Room},
    conversion::Conversion,
    fault::{Fault, all_of},
    files::{Finder, Found},
    indexing::{self, Assembler, Classifier, Shades, StrayReport, Totals},
    input,
    manifest::{self, ImageRange, Listed, Manifest},
    mask,
    options::SheetOptions,
    output::{self, Png},
    sheet_file::SheetFile,
    source::{Origin, Source, with_sequences},
    warning::Warning,
};
use crate::{Error, Image, Palette, Result};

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
    palette: Palette,
    image_ranges: Vec<ImageRange>,
    options: Vec<SheetOptions>,
    sources: Vec<Source>,
    /// The files and folders that the manifest's meaning depends on, besides the sheets.
    inputs: Vec<PathBuf>,
    /// What went wrong while sheets were added, for [`run`](Self::run) to report.
    faults: Vec<String>,
}

impl Converter {
    /// A converter with no sheets yet.
    pub fn new(palette: Palette) -> Self {
        Self {
            palette,
            image_ranges: Vec::new(),
            options: Vec::new(),
            sources: Vec::new(),
            inputs: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Reads a manifest and finds its files. A folder stands for the `palswap.toml` in it.
    pub fn from_manifest(path: impl AsRef<Path>) -> Result<Self> {
        let path = manifest::locate(path.as_ref());
        Self::read(&path, &mut Finder::beside(&path))
    }

    pub(super) fn read(path: &Path, finder: &mut Finder) -> Result<Self> {
        let manifest = Manifest::read(path, finder)?;
        Ok(Self::of(&manifest, manifest.sheets(finder)?, finder))
    }

    /// `finder` is the one that read the manifest and found its `sheets`.
    pub(super) fn of(manifest: &Manifest, sheets: Vec<Listed>, finder: &Finder) -> Self {
        let mut converter = Self::with_each_file(manifest, sheets, finder);
        for source in with_sequences(std::mem::take(&mut converter.sources), &converter.options) {
            let options = &converter.options[source.options];
            match options.split_layers.then(|| source.split_layers(options)) {
                None => converter.sources.push(source),
                Some(Ok(layers)) => converter.sources.extend(layers),
                Some(Err(error)) => converter.faults.push(error.about(source).to_string()),
            }
        }
        converter
    }

    /// [`of`](Self::of), but each file of a sequence is a sheet, with no animations.
    pub(super) fn file_by_file(manifest: &Manifest, sheets: Vec<Listed>, finder: &Finder) -> Self {
        let mut converter = Self::with_each_file(manifest, sheets, finder);
        converter.options.iter_mut().filter(|options| options.sequence).for_each(|options| options.animations.clear());
        converter
    }

    fn with_each_file(manifest: &Manifest, sheets: Vec<Listed>, finder: &Finder) -> Self {
        let source = |Listed { file, masks, palettes, entry }| Source {
            palettes,
            ..Source::new(file.name.clone(), Origin::File(SheetFile { art: file, masks }), entry)
        };
        Self {
            palette: manifest.palette.clone(),
            image_ranges: manifest.image_ranges.clone(),
            options: manifest.entries.iter().map(|entry| entry.options.clone()).collect(),
            sources: sheets.into_iter().map(source).collect(),
            inputs: [&manifest.path].into_iter().chain(&finder.inputs).cloned().collect(),
            faults: Vec::new(),
        }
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
        let path: PathBuf = path.into();
        let art =
            Found { name: path.file_name().unwrap_or_default().to_string_lossy().into(), path, by_wildcard: false };
        let found = SheetFile::find_masks(art.clone(), &options, &mut Finder::beside(&art.path));
        self.faults.extend(found.as_ref().err().map(Error::to_string));
        self.add(name.into(), Origin::File(found.unwrap_or(SheetFile::unmasked(art))), options)
    }

    /// Drops the sheets whose files `keep` refuses.
    pub fn retain_files(&mut self, keep: impl Fn(&Path) -> bool) {
        self.sources.retain(|source| source.paths().all(&keep));
    }

    /// The files that it reads, and the folders in which a new file would be found. A build
    /// system should run it again when any of them changes.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.sources.iter().flat_map(Source::paths);
        self.inputs.iter().cloned().chain(files.flat_map(input::files_of))
    }

    /// Converts every sheet, on all cores. An error covers all the sheets at fault.
    pub fn run(&self) -> Result<Conversion> {
        self.run_with_progress(|_, _| ())
    }

    /// [`run`](Self::run), which after each sheet reports how many are done, out of how many.
    pub fn run_with_progress(&self, progress: impl Fn(usize, usize) + Sync) -> Result<Conversion> {
        let (conversion, errors) = self.attempt(progress)?;
        all_of(errors).map(|()| conversion)
    }

    /// The conversion of the sheets that convert, and the errors of the rest.
    pub(super) fn attempt(&self, progress: impl Fn(usize, usize) + Sync) -> Result<(Conversion, Vec<Error>)> {
        all_of(self.faults.iter().map(Error::input).collect())?;
        let mut names = HashSet::default();
        if let Some(twin) = self.sources.iter().find(|source| !names.insert(&source.name)) {
            let advice = if self.options[twin.options].split_layers { "; give its layers different names" } else { "" };
            return Err(Error::Usage(format!("two sheets are called {}{advice}", twin.name)));
        }
        // On a thread of the pool, so that no wave has to wake this one.
        let progress = &progress;
        rayon::scope(|_| self.convert(progress))
    }

    fn convert(&self, progress: impl Fn(usize, usize) + Sync) -> Result<(Conversion, Vec<Error>)> {
        let (palette, own) = self.whole_palette()?;
        let shades = Shades::new(&palette);
        let jobs = self.jobs(&shades, &own)?;
        let (totals, done) = (Totals::default(), AtomicUsize::new(0));
        let index = |(source, classifier): &(&Source, Classifier<'_>), room: &Room<'_>| {
            if totals.are_past_limits() {
                return Ok(None);
            }
            let sheet = source.index(&self.options[source.options], classifier, &totals, room);
            if !matches!(sheet, Err(Fault::Crowded)) {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, self.sources.len());
            }
            sheet
        };
        let (mut assembler, mut sheets) = (Assembler::new(), Vec::new());
        let (mut errors, mut near_shades, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let wave = self.sources.len().div_ceil(WAVES).max(rayon::current_num_threads() * LEAST_WAVE);
        for jobs in jobs.chunks(wave) {
            let (assembled, outcomes) = rayon::join(|| assembler.add(&sheets), || budget::each(jobs, index));
            assembled?;
            // Freeing them while other threads allocate would fight over the allocator's locks.
            sheets.clear();
            for ((source, _), outcome) in jobs.iter().zip(outcomes) {
                let mut sheet = match outcome {
                    Ok(Some(sheet)) => sheet,
                    Ok(None) => continue,
                    Err(error) => {
                        errors.push(error.about(source));
                        continue;
                    }
                };
                warnings.extend(sheet.concerns.drain(..).map(|concern| Warning { file: source.to_string(), concern }));
                match sheet.strays.take().map(|strays| StrayReport { file: source.to_string(), ..strays }) {
                    Some(strays) if strays.closed => errors.push(Error::input(strays)),
                    strays => {
                        near_shades.extend(strays);
                        sheets.push(sheet);
                    }
                }
            }
        }
        assembler.add(&sheets)?;
        let mut conversion = Conversion { pack: assembler.finish(palette.clone())?, near_shades, warnings };
        conversion.warn_of_unused_shades(&self.image_ranges);
        Ok((conversion, errors))
    }

    /// For each sheet with stray pixels, its name and a picture in which they are magenta and the
    /// rest is dimmed. Strays are outside a closed palette, or near a shade of an open one.
    /// A masked sheet's picture shows its first mask in magenta, and its second in cyan.
    pub fn mark_strays(&self) -> Result<Vec<(String, Image)>> {
        self.marked(Ok)
    }

    /// Writes the pictures of [`mark_strays`](Self::mark_strays) into a folder, without holding them
    /// all in memory. Gives how many there are.
    pub fn save_strays(&self, folder: impl AsRef<Path>) -> Result<usize> {
        let pictures = self.marked(|picture| Png::generated(&picture))?;
        let paths = output::png_paths(folder, pictures.iter().map(|(name, _)| name.as_str()))?;
        paths.iter().try_for_each(|path| output::check_replaceable(path))?;
        paths.iter().zip(&pictures).try_for_each(|(path, (_, png))| output::save(path, png))?;
        Ok(pictures.len())
    }

    fn marked<T: Send>(&self, keep: impl Fn(Image) -> Result<T> + Sync) -> Result<Vec<(String, T)>> {
        let (palette, own) = self.whole_palette()?;
        let shades = Shades::new(&palette);
        let jobs = self.jobs(&shades, &own)?;
        let outcomes = budget::each(&jobs, |(source, classifier), room| {
            let bands = source.open(&self.options[source.options], false, room)?;
            let Some(mut art) = bands.map(|bands| bands.art.into_owned()) else { return Ok(None) };
            let planes = mask::planes(&mut art, &self.options[source.options].masks)?;
            let picture = match planes.is_empty() {
                true => indexing::mark(art, classifier),
                false => Some(indexing::mark_masks(art, &planes)),
            };
            Ok(picture.map(&keep).transpose()?.map(|picture| (source.name.clone(), picture)))
        });
        let named = outcomes
            .into_iter()
            .zip(&self.sources)
            .map(|(outcome, source)| outcome.map_err(|error| error.about(source)));
        named.filter_map(Result::transpose).collect()
    }

    /// With the sheets' own ranges, and the numbers of each source's.
    fn whole_palette(&self) -> Result<(Palette, Vec<Vec<u16>>)> {
        let mut palette = self.palette.clone();
        let own = beside::add_own_ranges(&mut palette, self.sources.iter().map(|source| &source.palettes[..]))?;
        Ok((palette, own))
    }

    /// Each source, with the palette as it sees it.
    fn jobs<'a>(&'a self, shades: &'a Shades<'a>, own: &[Vec<u16>]) -> Result<Vec<(&'a Source, Classifier<'a>)>> {
        let classifiers: Vec<_> =
            self.options.iter().map(|options| Classifier::new(shades, options)).collect::<Result<_>>()?;
        Ok(self
            .sources
            .iter()
            .zip(own)
            .map(|(source, own)| (source, classifiers[source.options].with_own(own)))
            .collect())
    }

    fn add(&mut self, name: String, origin: Origin, options: SheetOptions) -> &mut Self {
        if self.options.last() != Some(&options) {
            self.options.push(options);
        }
        self.sources.push(Source::new(name, origin, self.options.len() - 1));
        self
    }
}
