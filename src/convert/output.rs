//! Writing files so that a failure leaves what was there.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::in_file;
use crate::{Error, Image, Result};

/// Writes a file, and any folders above it, whole or not at all.
pub fn save(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device is to be written to, not replaced.
            return fs::write(path, bytes);
        }
        // Following a link keeps it a link.
        let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().prefix(".palswap").make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(in_file(path))
}

/// Writes an image as a PNG, whole or not at all.
pub fn save_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    let size = [image.width(), image.height()];
    save_samples(path.as_ref(), size, (png::ColorType::Rgba, png::BitDepth::Eight), image.bytes())
}

pub(super) fn save_samples(
    path: &Path,
    size: [u32; 2],
    format: (png::ColorType, png::BitDepth),
    samples: &[u8],
) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(format.0);
    encoder.set_depth(format.1);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().map_err(in_file(path))?;
    writer.write_image_data(samples).and_then(|()| writer.finish()).map_err(in_file(path))?;
    save(path, &bytes)
}

/// Where each sheet's PNG goes inside `folder`. A sheet's name cannot lead out of it: each `..`
/// becomes `_`. Fails if two names would share a file, even only where letter case is ignored.
pub fn png_paths<'a>(folder: impl AsRef<Path>, names: impl IntoIterator<Item = &'a str>) -> Result<Vec<PathBuf>> {
    let mut taken = HashMap::new();
    let place = |name| {
        let path = folder.as_ref().join(inside(name));
        match taken.insert(path.to_string_lossy().to_lowercase(), name) {
            Some(other) => Err(Error::Input(format!("{other} and {name} would both be written to {}", path.display()))),
            None => Ok(path),
        }
    };
    names.into_iter().map(place).collect()
}

fn inside(name: &str) -> PathBuf {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    // Windows reads a colon as a drive, and drops trailing dots and spaces.
    let safe =
        |part: &str| if part.trim_end_matches(['.', ' ']).is_empty() { "_".into() } else { part.replace(':', "_") };
    let mut path: PathBuf = parts.map(safe).collect();
    if !path.set_extension("png") {
        path.push("_.png");
    }
    path
}
