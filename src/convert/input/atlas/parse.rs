//! Any kind of atlas, as one [`Sheet`].

use std::{collections::HashSet, path::Path};

use serde_json::Value;

use super::{
    gdx,
    schema::{self, Frame, Page, Sheet},
    xml,
};
use crate::{
    Result,
    convert::{
        files::{contents, paths, utf8},
        input::decode::{has_extension, refuse_lfs_pointer},
    },
    limits,
};

const MOST_PAGES: usize = 1024;

/// By its name.
pub fn is_atlas(path: &Path) -> bool {
    ["json", "xml", "atlas"].iter().any(|extension| has_extension(path, extension))
}

/// An Aseprite or TGA file starts with a length, which can read as a brace, but soon has a zero.
pub fn is_json(bytes: &[u8]) -> bool {
    without_bom(bytes).trim_ascii_start().starts_with(b"{") && !bytes.iter().take(32).any(|&byte| byte == 0)
}

pub fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
    let mut sheet = parse_alone(path, bytes)?;
    borrow_frames(path, &mut sheet)?;
    limits::check(sheet.pages.len(), MOST_PAGES, "pages in an atlas")?;
    Ok(sheet)
}

fn parse_alone(path: &Path, bytes: &[u8]) -> Result<Sheet> {
    limits::check(bytes.len(), limits::TEXT_BYTES, if is_json(bytes) { "bytes of JSON" } else { "bytes in an atlas" })?;
    let text = utf8(without_bom(bytes))?;
    refuse_lfs_pointer(text.as_bytes())?;
    if is_json(bytes) || has_extension(path, "json") {
        schema::parse(text)
    } else if has_extension(path, "xml") {
        xml::parse(text.trim_start())
    } else {
        gdx::parse(text)
    }
}

/// A multipack's animations can show frames of its other files. Those follow the sheet's own.
fn borrow_frames(path: &Path, sheet: &mut Sheet) -> Result<()> {
    let shown = sheet.animations.values().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
    let mut missing: HashSet<_> = shown.collect();
    sheet.frames.iter().for_each(|frame| _ = missing.remove(frame.filename.as_str()));
    limits::check(sheet.meta.related.len(), MOST_PAGES, "pages in an atlas")?;
    for name in &sheet.meta.related {
        if missing.is_empty() {
            break;
        }
        let file = paths::folder_of(path).join(paths::portable(name));
        let other = contents(&file, limits::TEXT_BYTES).and_then(|bytes| parse_alone(&file, &bytes));
        let other = other.map_err(|error| error.about(file.display()))?;
        let (first_page, borrowed) =
            (sheet.pages.len(), other.frames.into_iter().filter(|frame| missing.remove(frame.filename.as_str())));
        sheet.frames.extend(borrowed.map(|frame| Frame { page: first_page + frame.page, ..frame }));
        sheet.pages.extend(other.pages.into_iter().map(|page| Page { listed_in: Some(file.clone()), ..page }));
    }
    Ok(())
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
