//! `palswap.toml`. `docs/manifest.md` is its reference.

mod node;
mod palette;
mod pattern;
mod sheets;

use std::{
    fs,
    path::{Path, PathBuf},
};

use self::node::Document;
pub(super) use self::pattern::{Finder, Found};
use super::{Converter, in_file};
use crate::{Palette, Result, limits};

pub(super) fn locate(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("palswap.toml") } else { path.to_owned() }
}

pub(super) fn read(path: &Path, finder: &mut Finder) -> Result<Converter> {
    parse(path, &text(path)?, finder, true)
}

pub(super) fn text(path: &Path) -> Result<String> {
    let len = fs::metadata(path).map_err(in_file(path))?.len();
    limits::check(len as usize, limits::TEXT_BYTES, "bytes of manifest")
        .map_err(|error| error.about(path.display()))?;
    fs::read_to_string(path).map_err(in_file(path))
}

/// Reads `text` as if it were the file at `path`.
pub(super) fn parse(path: &Path, text: &str, finder: &mut Finder, with_sheets: bool) -> Result<Converter> {
    let document = Document::parse(path, text)?;
    let top = document.root().fields(&["ranges", "fixed", "looks", "schemes", "sheets"])?;
    let mut converter = Converter::new(palette::read(&top, finder)?);
    if with_sheets {
        sheets::read(&top, finder, &mut converter)?;
    }
    converter.inputs = [path.to_owned()].into_iter().chain(finder.inputs().cloned()).collect();
    Ok(converter)
}

impl Palette {
    /// The palette of a manifest's text, without its sheets. Palette files are looked for from
    /// the working directory.
    pub fn from_toml(text: &str) -> Result<Self> {
        let path = Path::new("palette");
        Ok(parse(path, text, &mut Finder::beside(path), false)?.palette)
    }

    /// The palette of a manifest, without looking for its sheets.
    pub fn from_manifest(path: impl AsRef<Path>) -> Result<Self> {
        let path = locate(path.as_ref());
        Ok(parse(&path, &text(&path)?, &mut Finder::beside(&path), false)?.palette)
    }
}
