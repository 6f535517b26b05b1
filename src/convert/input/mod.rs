//! The files that artists save. Formats are told apart by content, not by extension.

mod art;
mod aseprite;
mod bands;
mod bytes;
mod json;
pub(super) mod memory;
mod palette_file;
mod png;
mod raster;
mod swatches;
mod tags;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

pub(super) use art::{Art, Cell, check_size};
pub(super) use bands::Bands;
pub use palette_file::read_palette;
pub(super) use swatches::read_ramps;

use crate::{Color, Error, Image, Result, limits};

/// What a reader is to return, and to accept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Exact colours. Lossy formats are refused.
    Exact,
    /// The palette slots of indexed art, as [`Art::slots`] describes.
    Slots,
    /// Colours from any format.
    Lossy,
}

impl Mode {
    /// One pixel over another. Colours `blend`; slots can only cover.
    fn layer(self, below: Color, above: Color, blend: impl FnOnce(Color, Color) -> Color) -> Result<Color> {
        match self {
            Self::Exact | Self::Lossy => Ok(blend(below, above)),
            Self::Slots if above.a == 0 => Ok(below),
            Self::Slots if above.a == 255 || below.a == 0 => Ok(above),
            Self::Slots => {
                Err(Error::input("its layers blend into colours that have no slot, so it cannot be `indexed = true`"))
            }
        }
    }
}

/// Reads art in any format that the converter takes, and JPEG and lossy WebP too. The frames of
/// an animated file lie side by side.
pub fn read_image(path: impl AsRef<Path>) -> Result<Image> {
    let path = path.as_ref();
    read(path, Mode::Lossy).map(|art| art.image).map_err(|error| error.about(path.display()))
}

/// The caller names the file in an error.
pub(super) fn read(path: &Path, mode: Mode) -> Result<Art> {
    Ok(open(path, mode, None)?.0)
}

fn open(path: &Path, mode: Mode, band: Option<u32>) -> Result<(Art, Option<png::Rows>)> {
    let bytes = contents(path, limits::FILE_BYTES)?;
    if json::is_json(&bytes) || has_extension(path, "json") {
        Ok((json::read(path, &bytes, mode)?, None))
    } else {
        decode(path, bytes, mode, band)
    }
}

/// The files that reading `path` opens.
pub(super) fn files_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_json = has_extension(path, "json");
    let image = is_json.then(|| json::image_path(path, &contents(path, limits::TEXT_BYTES).ok()?).ok()).flatten();
    [path.to_owned()].into_iter().chain(image)
}

/// Whether the name is that of a picture in a format that can be read, lossy ones included.
pub(super) fn is_picture(path: &Path) -> bool {
    let extensions = ["png", "apng", "aseprite", "ase", "gif", "webp", "bmp", "tga", "qoi", "jpg", "jpeg"];
    extensions.iter().any(|extension| has_extension(path, extension))
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn decode(path: &Path, bytes: Vec<u8>, mode: Mode, band: Option<u32>) -> Result<(Art, Option<png::Rows>)> {
    let (art, rows) = match bytes[..] {
        [] => return Err(Error::input("the file is empty")),
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes, mode, band)?,
        [_, _, _, _, 0xe0, 0xa5, ..] => (aseprite::read(&bytes, mode)?, None),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            return Err(Error::input("this is a Git LFS pointer; run `git lfs pull`"));
        }
        _ => (raster::read(path, &bytes, mode)?, None),
    };
    if mode == Mode::Slots && art.slots.is_none() {
        return Err(Error::input("`indexed = true` needs an indexed PNG or Aseprite file, and this is not one"));
    }
    Ok((art, rows))
}

/// A VGA channel, from 0 to 63, as a byte.
fn widen_six_bits(channel: u8) -> u8 {
    channel << 2 | channel >> 4
}

fn contents(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut options = fs::File::options();
    // Otherwise opening a pipe would wait for ever.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let mut file = options.read(true).open(path).map_err(Error::input)?;
    let metadata = file.metadata().map_err(Error::input)?;
    if !metadata.is_file() {
        return Err(Error::input("this is not a file"));
    }
    limits::check(metadata.len() as usize, limit, "bytes in a file")?;
    let mut bytes = memory::buffer(metadata.len() as usize)?;
    bytes.resize(metadata.len() as usize, 0);
    file.read_exact(&mut bytes).map_err(Error::input)?;
    Ok(bytes)
}
