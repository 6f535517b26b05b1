use std::{
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashMap;

use crate::{
    Error, Range, Result,
    convert::{
        files::Finder,
        manifest::{Listed, Manifest},
    },
};

/// The manifest as it was before learning, which may be empty.
pub struct Original {
    pub manifest: Manifest,
    pub sheets: Vec<Listed>,
    /// The place in `sheets` of each real path.
    places: HashMap<PathBuf, usize>,
}

impl Original {
    pub fn open(path: &Path, range: &str) -> Result<Self> {
        let finder = &mut Finder::beside(path);
        let manifest = if path.exists() { Manifest::read(path, finder)? } else { Manifest::parse(path, "", finder)? };
        if manifest.palette.range(range).is_ok() {
            let cause = format!("it already has a range `{range}`; remove it, or learn under another name");
            return Err(Error::Usage(cause).about(path.display()));
        }
        let mut sheets = if manifest.entries.is_empty() { Vec::new() } else { manifest.sheets(finder)? };
        sheets.retain(|sheet| !sheet.is_passed_over());
        let real = |(place, sheet): (usize, &Listed)| Some((fs::canonicalize(&sheet.file.path).ok()?, place));
        Ok(Self { places: sheets.iter().enumerate().rev().filter_map(real).collect(), manifest, sheets })
    }

    pub fn listing(&self, file: &Path) -> Option<&Listed> {
        self.places.get(&fs::canonicalize(file).ok()?).map(|&place| &self.sheets[place])
    }

    /// The ranges that apply to an entry.
    pub fn ranges_of(&self, entry: usize) -> Vec<&Range> {
        let palette = &self.manifest.palette;
        match &self.manifest.entries[entry].options.ranges {
            Some(names) => names.iter().filter_map(|name| palette.range(name).ok()).collect(),
            None => palette.ranges().iter().collect(),
        }
    }

    /// Fails if somebody has saved the manifest since it was read.
    pub fn check_unchanged(&self) -> Result<()> {
        let path = &self.manifest.path;
        if path.exists() && Manifest::read(path, &mut Finder::beside(path))?.text != self.manifest.text {
            return Err(Error::input("it was changed meanwhile, so nothing was written").about(path.display()));
        }
        Ok(())
    }
}
