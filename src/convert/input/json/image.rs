//! Which image a JSON sheet describes.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::schema::{self, Frame, Sheet};
use crate::{
    Error, Result,
    convert::files::{composed, contents, paths},
    limits,
};

/// The image of the JSON sheet at `path`, if it is one and has one.
pub fn image_of(path: &Path) -> Option<PathBuf> {
    Some(choose(path, &open(path)?).ok()?.0)
}

/// The files that [`image_of`] chooses among.
pub fn possible_images(path: &Path) -> Vec<PathBuf> {
    open(path).map(|sheet| candidates(path, &sheet)).unwrap_or_default()
}

/// The candidate that fits best, and another picture that fits as well, if there is one. Among equals
/// it is the PNG beside the JSON, because `meta.image` goes stale when files are renamed.
pub(super) fn choose(path: &Path, sheet: &Sheet) -> Result<(PathBuf, Option<PathBuf>)> {
    let misfit = |image: &PathBuf| {
        let size = size_of(image);
        let holds_frames = size.is_some_and(|size| sheet.frames.iter().all(|frame| lies_within(frame, size)));
        (size.is_none() || size != sheet.meta.size(), !holds_frames)
    };
    let mut candidates = candidates(path, sheet);
    candidates.sort_by_cached_key(misfit);
    let Some((best, others)) = candidates.split_first() else {
        let beside = path.with_extension("png");
        return Err(Error::Input(format!(
            "its image is missing: there is no {}, nor `{}`",
            beside.display(),
            sheet.meta.image
        )));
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
    schema::parse(&contents(path, limits::TEXT_BYTES).ok()?).ok()
}

fn candidates(path: &Path, sheet: &Sheet) -> Vec<PathBuf> {
    let named = paths::portable(&sheet.meta.image);
    let file_name = named.rsplit('/').next().unwrap_or_default();
    let names = [named.clone(), file_name.into(), composed(file_name), file_name.nfd().collect()];
    let mut found = Vec::new();
    for image in [path.with_extension("png")].into_iter().chain(names.map(|name| paths::folder_of(path).join(name))) {
        if !found.contains(&image) && image.is_file() {
            found.push(image);
        }
    }
    found
}

fn size_of(image: &Path) -> Option<[u32; 2]> {
    Some(image::ImageReader::open(image).ok()?.with_guessed_format().ok()?.into_dimensions().ok()?.into())
}
