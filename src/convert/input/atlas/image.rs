//! Which images an atlas describes.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{
    parse::parse,
    schema::{Frame, Sheet},
};
use crate::{
    Error, Result,
    convert::{
        files::{composed, contents, paths},
        input::has_extension,
    },
    limits,
};

/// The image of each page of the atlas at `path`, if it is one.
pub fn images_of(path: &Path) -> Vec<PathBuf> {
    let Some(sheet) = open(path) else { return Vec::new() };
    (0..sheet.pages.len()).filter_map(|page| Some(choose(path, &sheet, page).ok()?.0)).collect()
}

/// The files that [`images_of`] chooses among, and the other files of a multipack.
pub fn possible_inputs(path: &Path) -> Vec<PathBuf> {
    let Some(sheet) = open(path) else { return Vec::new() };
    let images = (0..sheet.pages.len()).flat_map(|page| candidates(path, &sheet, page));
    images.chain(sheet.pages.iter().filter_map(|page| page.listed_in.clone())).collect()
}

/// The candidate that fits a page best, and another picture that fits as well, if there is one.
pub(super) fn choose(path: &Path, sheet: &Sheet, page: usize) -> Result<(PathBuf, Option<PathBuf>)> {
    let misfit = |image: &PathBuf| {
        let (size, mut frames) = (size_of(image), sheet.frames.iter().filter(|frame| frame.page == page));
        let holds_frames = size.is_some_and(|size| frames.all(|frame| lies_within(frame, size)));
        (size.is_none() || size != sheet.pages[page].size, !holds_frames)
    };
    let mut candidates = candidates(path, sheet, page);
    candidates.sort_by_cached_key(misfit);
    let Some((best, others)) = candidates.split_first() else {
        let beside = beside(path, sheet, page).map_or_else(String::new, |png| format!("{}, nor ", png.display()));
        return Err(Error::Input(format!("its image is missing: there is no {beside}`{}`", sheet.pages[page].image)));
    };
    let bytes = |image: &Path| contents(image, limits::FILE_BYTES).ok();
    let rival = others.iter().find(|other| misfit(other) == misfit(best) && bytes(other) != bytes(best));
    Ok((best.clone(), rival.cloned()))
}

pub(super) fn lies_within(frame: &Frame, [width, height]: [u32; 2]) -> bool {
    let rect = frame.frame;
    let (across, down) = if frame.rotated { (rect.h, rect.w) } else { (rect.w, rect.h) };
    rect.x.saturating_add(across) <= width && rect.y.saturating_add(down) <= height
}

fn open(path: &Path) -> Option<Sheet> {
    parse(path, &contents(path, limits::TEXT_BYTES).ok()?).ok()
}

/// The PNG of the atlas's own name, which can stand for its only page.
fn beside(path: &Path, sheet: &Sheet, page: usize) -> Option<PathBuf> {
    let listed_in = &sheet.pages[page].listed_in;
    let is_alone = sheet.pages.iter().filter(|other| other.listed_in == *listed_in).count() == 1;
    is_alone.then(|| listed_in.as_deref().unwrap_or(path).with_extension("png"))
}

/// For JSON, the PNG beside it comes first, because `meta.image` goes stale when files are renamed.
fn candidates(path: &Path, sheet: &Sheet, page: usize) -> Vec<PathBuf> {
    let named = paths::portable(&sheet.pages[page].image);
    let file_name = named.rsplit('/').next().unwrap_or_default();
    let names = [named.clone(), file_name.into(), composed(file_name), file_name.nfd().collect()];
    let folder = paths::folder_of(sheet.pages[page].listed_in.as_deref().unwrap_or(path));
    let mut images = Vec::from(names.map(|name| folder.join(name)));
    let place = if has_extension(path, "json") { 0 } else { images.len() };
    images.splice(place..place, beside(path, sheet, page));
    let mut found = Vec::new();
    for image in images {
        if !found.contains(&image) && image.is_file() {
            found.push(image);
        }
    }
    found
}

fn size_of(image: &Path) -> Option<[u32; 2]> {
    Some(image::ImageReader::open(image).ok()?.with_guessed_format().ok()?.into_dimensions().ok()?.into())
}
