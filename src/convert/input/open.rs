//! From a path to art.

use std::path::{Path, PathBuf};

use super::{
    art::{Art, Mode, check_same_size},
    atlas,
    decode::{decode, has_extension},
    png::Rows,
};
use crate::{
    Image, Result,
    convert::{
        budget::{self, Room},
        fault::Fault,
        files::{Found, contents},
        output::stamp,
    },
    limits,
};

/// Reads art in any format that the converter takes, and JPEG and lossy WebP too. The frames of
/// an animated file lie side by side.
pub fn read_image(path: impl AsRef<Path>) -> Result<Image> {
    let path = path.as_ref();
    budget::alone(|room| Ok(read(path, Mode::Lossy, room)?.image)).map_err(|error| error.about(path.display()))
}

/// The caller names the file in an error.
pub(in crate::convert) fn read(path: &Path, mode: Mode, room: &Room<'_>) -> Result<Art, Fault> {
    Ok(open(path, contents(path, limits::FILE_BYTES)?, mode, None, room)?.0)
}

/// The JSON sheet at `sheet`, with `image` in place of its own.
pub(in crate::convert) fn read_with_frames_of(sheet: &Path, image: &Path, room: &Room<'_>) -> Result<Art, Fault> {
    atlas::read(sheet, &contents(sheet, limits::TEXT_BYTES)?, Some(image), Mode::Exact, room)
}

/// With `band`, the art may be only its first band, with the rows that follow.
pub(super) fn open(
    path: &Path,
    bytes: Vec<u8>,
    mode: Mode,
    band: Option<u32>,
    room: &Room<'_>,
) -> Result<(Art, Option<Rows>), Fault> {
    if atlas::is_json(&bytes) || atlas::is_atlas(path) {
        Ok((atlas::read(path, &bytes, None, mode, room)?, None))
    } else {
        decode(path, bytes, mode, band, room)
    }
}

/// The files that reading `path` opens.
pub(in crate::convert) fn files_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let images = if atlas::is_atlas(path) { atlas::possible_inputs(path) } else { Vec::new() };
    [path.to_owned()].into_iter().chain(images)
}

/// Whether the name is that of a picture in a format that can be read, lossy ones included.
pub(in crate::convert) fn is_picture(path: &Path) -> bool {
    let extensions = ["png", "apng", "aseprite", "ase", "gif", "webp", "bmp", "tga", "qoi", "pcx", "jpg", "jpeg"];
    extensions.iter().any(|extension| has_extension(path, extension))
}

/// Whether a wildcard found a file that palswap generated and nobody has edited, which is not art.
pub(in crate::convert) fn is_passed_over(file: &Found) -> bool {
    file.by_wildcard && contents(&file.path, limits::FILE_BYTES).is_ok_and(|bytes| is_generated(&file.path, &bytes))
}

pub(in crate::convert) fn is_generated(path: &Path, bytes: &[u8]) -> bool {
    // Other pictures are spared the search for a stamp.
    (stamp::is_png(bytes) || !is_picture(path)) && stamp::is_intact(bytes)
}

/// The mask at `path`, laid out as the art of the file at `sheet` is.
pub(in crate::convert) fn read_mask(path: &Path, sheet: &Path, room: &Room<'_>) -> Result<Image, Fault> {
    if !atlas::is_atlas(sheet) || atlas::is_atlas(path) {
        return Ok(read(path, Mode::Lossy, room)?.image);
    }
    let [page] = &atlas::images_of(sheet)[..] else {
        return Err(Fault::input("one picture cannot mask an atlas of several pages; give it an atlas of masks"));
    };
    check_same_size(&read(page, Mode::Lossy, room)?.image, &read(path, Mode::Lossy, room)?.image)?;
    Ok(atlas::read(sheet, &contents(sheet, limits::TEXT_BYTES)?, Some(path), Mode::Lossy, room)?.image)
}
