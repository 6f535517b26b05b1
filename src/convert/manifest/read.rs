use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{
    document::{self, Mistake},
    node::{Node, Parsed},
    palette,
    range::ImageRange,
    sheets::{self, Entry, Pattern},
};
use crate::{
    Error, Palette, Result,
    convert::{
        beside::{Beside, PaletteFiles},
        files::{Finder, Found, contents, paths, utf8},
        input::{is_passed_over, sheet_of},
        sheet_file::SheetFile,
    },
    limits,
};

/// All that a manifest says.
pub(in crate::convert) struct Manifest {
    pub path: PathBuf,
    /// Valid TOML, whatever slashes its paths were typed with.
    pub text: String,
    pub palette: Palette,
    pub image_ranges: Vec<ImageRange>,
    besides: Vec<Beside>,
    pub entries: Vec<Entry>,
}

/// A file that the manifest lists.
#[derive(Clone)]
pub(in crate::convert) struct Listed {
    pub file: Found,
    pub masks: [Option<Found>; limits::MASKS],
    pub palettes: Vec<PaletteFiles>,
    /// The number of the first entry that takes it.
    pub entry: usize,
}

impl Listed {
    pub fn is_passed_over(&self) -> bool {
        is_passed_over(&self.file)
    }
}

/// A folder stands for the `palswap.toml` in it.
pub(in crate::convert) fn locate(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("palswap.toml") } else { path.to_owned() }
}

impl Manifest {
    pub fn read(path: &Path, finder: &mut Finder) -> Result<Self> {
        let in_manifest = |error: Error| error.about(path.display());
        let bytes = contents(path, limits::TEXT_BYTES).map_err(in_manifest)?;
        Self::parse(path, utf8(&bytes).map_err(in_manifest)?, finder)
    }

    /// Reads `typed` as if it were the file at `path`.
    pub fn parse(path: &Path, typed: &str, finder: &mut Finder) -> Result<Self> {
        let text = document::with_typed_paths_mended(typed);
        let mut read = || -> Parsed<_> {
            let root = document::parse(&text)?;
            let top = Node(&root).fields(&["ranges", "fixed", "looks", "schemes", "animations", "sheets"])?;
            let (palette, image_ranges, besides) = palette::read(&top, finder)?;
            Ok((sheets::read(&top, &palette)?, palette, image_ranges, besides))
        };
        let (entries, palette, image_ranges, besides) = read().map_err(|mistake| mistake.report(path, typed))?;
        Ok(Self { path: path.to_owned(), text, palette, image_ranges, besides, entries })
    }

    /// The files that the entries take, in order. Those that only a wildcard found may be palswap's
    /// own pictures, which are cheaper to tell once they are read.
    pub fn sheets(&self, finder: &mut Finder) -> Result<Vec<Listed>> {
        let mut sheets = self.list(finder).map_err(|mistake| mistake.report(&self.path, &self.text))?;
        for beside in &self.besides {
            let name = &self.palette.ranges[beside.range].name;
            let applies = |sheet: &&mut Listed| {
                self.entries[sheet.entry].options.ranges.as_ref().is_none_or(|names| names.contains(name))
            };
            let sheets: Vec<_> = sheets.iter_mut().filter(applies).collect();
            let named: Vec<_> = sheets.iter().map(|sheet| self.with_sheet_name(sheet)).collect();
            let found = beside.find(&named, finder)?;
            if found.iter().all(Option::is_none) {
                let cause = format!("range `{name}`: no sheet has a file like `{}` beside it", beside.pattern);
                return Err(Error::Input(cause).about(self.path.display()));
            }
            sheets.into_iter().zip(found).for_each(|(sheet, files)| sheet.palettes.extend(files));
        }
        Ok(sheets)
    }

    /// The file, under its sequence's name if it is part of one.
    fn with_sheet_name(&self, sheet: &Listed) -> Found {
        let sequence = sheet_of(&sheet.file.name).filter(|_| self.entries[sheet.entry].options.sequence);
        Found { name: sequence.map_or_else(|| sheet.file.name.clone(), |(name, _)| name), ..sheet.file.clone() }
    }

    fn list(&self, finder: &mut Finder) -> Parsed<Vec<Listed>> {
        let mut sheets: Vec<Listed> = Vec::new();
        // For each file, its place in `sheets` and the pattern that took it.
        let mut taken: HashMap<String, (usize, &Pattern)> = HashMap::default();
        let matches: Vec<_> = self.entries.iter().map(|entry| files_of(entry, finder)).collect::<Parsed<_>>()?;
        let all_masks = matches.iter().flatten().flatten().flat_map(|file| file.masks.iter().flatten());
        let masks: HashSet<_> = all_masks.map(|mask| paths::direct(&mask.name)).collect();
        for (number, (entry, matches)) in self.entries.iter().zip(matches).enumerate() {
            for (pattern, files) in entry.files.iter().zip(matches) {
                let is_art = |file: &SheetFile| masks.is_empty() || !masks.contains(&paths::direct(&file.art.name));
                for SheetFile { art: file, masks } in files.into_iter().filter(is_art) {
                    let Some(&(place, first_pattern)) = taken.get(&file.name) else {
                        taken.insert(file.name.clone(), (sheets.len(), pattern));
                        sheets.push(Listed { file, masks, palettes: Vec::new(), entry: number });
                        continue;
                    };
                    let first = &mut sheets[place];
                    if self.entries[first.entry].options == entry.options {
                        first.file.by_wildcard &= file.by_wildcard;
                    } else if is_passed_over(&first.file) {
                        *first = Listed { file, masks, palettes: Vec::new(), entry: number };
                    } else if !is_passed_over(&file) {
                        let line = self.text[..first_pattern.span.start].matches('\n').count() + 1;
                        return pattern.blame(Err(Error::Input(format!(
                            "{} is also matched on line {line}, with other options; add it to `exclude` in one of \
                             the two entries",
                            file.name
                        ))));
                    }
                }
                pattern.blame(limits::check(sheets.len(), limits::FRAMES, "frames in a pack"))?;
            }
        }
        if self.entries.is_empty() {
            let cause = Error::input("the manifest needs a [[sheets]] entry, with `files = [\"*.png\"]` or the like");
            return Err(Mistake { span: 0..0, cause });
        }
        Ok(sheets)
    }
}

/// The files that each of an entry's patterns takes, with their masks.
fn files_of(entry: &Entry, finder: &mut Finder) -> Parsed<Vec<Vec<SheetFile>>> {
    let (mut excluded, mut matches) = (HashSet::default(), Vec::new());
    for pattern in &entry.exclude {
        for file in pattern.blame(finder.matches(&pattern.text))? {
            // Its masks would otherwise be taken for art.
            let masks = SheetFile::find_masks(file.clone(), &entry.options, finder).map(|file| file.masks);
            excluded.extend(masks.into_iter().flatten().flatten().map(|mask| mask.name).chain([file.name]));
        }
    }
    for pattern in &entry.files {
        let files = pattern.blame(art_of(pattern, finder))?.into_iter().filter(|file| !excluded.contains(&file.name));
        let files = files.map(|file| SheetFile::find_masks(file, &entry.options, finder));
        matches.push(pattern.blame(files.collect::<Result<Vec<_>>>())?);
    }
    for (number, (mask, span)) in entry.options.masks.iter().zip(&entry.mask_spans).enumerate() {
        let mut files = matches.iter().flatten();
        if let (Some(path), Some(first)) = (mask.path(), files.clone().next())
            && files.all(|file| file.masks[number].is_none())
        {
            let cause = format!(
                "no sheet has a mask at `{path}`, which leads from the folder of a sheet such as {}",
                first.art.name
            );
            return Err(Mistake { span: span.clone(), cause: Error::Input(cause) });
        }
    }
    Ok(matches)
}

/// The files that a pattern matches, of which at least one must be art.
fn art_of(pattern: &Pattern, finder: &mut Finder) -> Result<Vec<Found>> {
    let files = finder.require(&pattern.text)?;
    if files.iter().all(is_passed_over) {
        return Err(Error::Input(format!(
            "`{}` matches only files that palswap generated, which wildcards pass over; list them by name",
            pattern.text
        )));
    }
    Ok(files)
}

impl Palette {
    /// The palette of a manifest's text, without its sheets. Palette files are looked for from
    /// the working directory.
    pub fn from_toml(text: &str) -> Result<Self> {
        let path = Path::new("palette");
        Ok(Manifest::parse(path, text, &mut Finder::beside(path))?.palette)
    }

    /// The palette of a manifest, without looking for its sheets.
    pub fn from_manifest(path: impl AsRef<Path>) -> Result<Self> {
        let path = locate(path.as_ref());
        Ok(Manifest::read(&path, &mut Finder::beside(&path))?.palette)
    }
}
