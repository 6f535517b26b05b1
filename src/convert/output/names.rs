use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use crate::{Error, Result, convert::files::composed};

/// Where each sheet's PNG goes inside `folder`. A sheet's name cannot lead out of it: each `..`
/// becomes `_`. Fails if two names would share a file, even only where letter case is ignored.
pub fn png_paths<'a>(folder: impl AsRef<Path>, names: impl IntoIterator<Item = &'a str>) -> Result<Vec<PathBuf>> {
    let mut taken = HashMap::new();
    let place = |name| {
        let path = folder.as_ref().join(inside(name));
        match taken.insert(composed(&path.to_string_lossy()).to_lowercase(), name) {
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
