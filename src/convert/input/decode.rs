//! From a picture's bytes to art.

use std::path::Path;

use super::{
    art::{Art, Mode},
    aseprite, gif, pcx,
    png::{self, Rows},
    still, webp,
};
use crate::{
    Error, Result,
    convert::{budget::Room, fault::Fault},
};

pub(super) fn decode(
    path: &Path,
    bytes: Vec<u8>,
    mode: Mode,
    band: Option<u32>,
    room: &Room<'_>,
) -> Result<(Art, Option<Rows>), Fault> {
    room.take(bytes.len())?;
    refuse_lfs_pointer(&bytes)?;
    let (art, rows) = match bytes[..] {
        [] => return Err(Fault::input("the file is empty")),
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes, mode, band, room)?,
        [_, _, _, _, 0xe0, 0xa5, ..] => (aseprite::read(&bytes, &[], mode, room)?, None),
        [b'G', b'I', b'F', b'8', ..] => (gif::read(&bytes, mode, room)?, None),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => (webp::read(&bytes, mode, room)?, None),
        [0x0a, 0..=5, 0 | 1, 1 | 2 | 4 | 8, ..] if !has_extension(path, "tga") => {
            (pcx::read(&bytes, mode, room)?, None)
        }
        // TGA alone has no signature.
        _ => (still::read(&bytes, has_extension(path, "tga"), mode, room)?, None),
    };
    Ok((checked(art, mode)?, rows))
}

/// Refuses art that has no slots, if those were asked for.
pub(super) fn checked(art: Art, mode: Mode) -> Result<Art, Fault> {
    if mode == Mode::Slots && art.slots.is_none() {
        return Err(Fault::input(
            "`indexed = true` and a `transparent` slot need an indexed PNG, GIF, BMP, PCX or Aseprite file, and this is not one",
        ));
    }
    Ok(art)
}

pub(in crate::convert) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::input("this is a Git LFS pointer; run `git lfs pull`"));
    }
    Ok(())
}
