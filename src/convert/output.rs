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

/// Marks the pictures that can be made again, to tell them from art.
const GENERATED: (&str, &str) = ("Software", "palswap");

/// Writes a picture as a PNG, whole or not at all. So that no art is lost, it replaces only a
/// picture that it wrote itself.
pub fn save_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    Png::of(image).save_generated(path.as_ref())
}

pub(crate) struct Png<'a> {
    pub size: [u32; 2],
    pub format: (png::ColorType, png::BitDepth),
    pub samples: &'a [u8],
}

impl<'a> Png<'a> {
    pub fn of(image: &'a Image) -> Self {
        let format = (png::ColorType::Rgba, png::BitDepth::Eight);
        Self { size: [image.width(), image.height()], format, samples: image.bytes() }
    }

    pub fn save_generated(&self, path: &Path) -> Result<()> {
        if fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) && !is_generated(path) {
            return Err(in_file(path)(
                "this file was not written by palswap, so it is not replaced; choose another place",
            ));
        }
        save(path, &self.encode(true).map_err(in_file(path))?)
    }

    /// Writes art, which nothing replaces, to a file that must be new.
    pub fn save_art(&self, path: &Path) -> Result<()> {
        refuse_existing(path)?;
        save(path, &self.encode(false).map_err(in_file(path))?)
    }

    fn encode(&self, generated: bool) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(self.format.0);
        encoder.set_depth(self.format.1);
        if generated {
            encoder.set_compression(png::Compression::Fast);
            encoder.add_text_chunk(GENERATED.0.into(), GENERATED.1.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.samples)?;
        writer.finish().map(|()| bytes)
    }
}

pub(super) fn refuse_existing(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(in_file(path)("this file exists, and is not replaced; remove it or choose another place")),
        Err(_) => Ok(()),
    }
}

fn is_generated(path: &Path) -> bool {
    let reader =
        fs::File::open(path).ok().and_then(|file| png::Decoder::new(io::BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| {
        reader.info().uncompressed_latin1_text.iter().any(|chunk| (&*chunk.keyword, &*chunk.text) == GENERATED)
    })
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
