//! What would be lost if the copies were deleted.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashSet;

use super::picture::Picture;
use crate::{Result, convert::fault::in_file};

/// Files to keep, each with the reason.
pub type Kept = BTreeMap<PathBuf, String>;

/// Adds to `kept` the files of the ramps from `first_ramp` on that cannot go, and gives those of
/// the ramps' `folders` that hold none. `needed` are the real paths that the manifest reads.
pub fn sort_out(
    pictures: &[Picture],
    first_ramp: usize,
    folders: &[Vec<PathBuf>],
    needed: &HashSet<PathBuf>,
    kept: &mut Kept,
) -> Result<Vec<PathBuf>> {
    const NEEDED: &str = "the manifest uses it";
    // Deleting a link to a needed file loses nothing.
    let is_needed = |path: &Path| !path.is_symlink() && fs::canonicalize(path).is_ok_and(|path| needed.contains(&path));
    let mut reproduced = HashSet::default();
    for copy in pictures.iter().flat_map(|picture| &picture.copies[first_ramp..]) {
        let loss = copy.difference.as_deref().or(copy.extra);
        for file in copy.files() {
            match loss.or(is_needed(file).then_some(NEEDED)) {
                Some(reason) => drop(kept.insert(file.clone(), reason.into())),
                None => drop(reproduced.insert(file.as_path())),
            }
        }
    }
    let mut removable = Vec::new();
    for folder in folders[first_ramp..].iter().flatten() {
        let mut others = files_in(folder)?;
        others.retain(|file| !reproduced.contains(file.as_path()));
        if others.is_empty() {
            removable.push(folder.clone());
        }
        for file in others {
            let reason = if is_needed(&file) { NEEDED } else { "it is no copy of a paired picture" };
            kept.entry(file).or_insert(reason.into());
        }
    }
    Ok(removable)
}

/// Everything that deleting a folder would delete: hidden files too, and links rather than what they lead to.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder.join(".")).map_err(in_file(&folder))? {
            let entry = entry.map_err(in_file(&folder))?;
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folders } else { &mut files }.push(folder.join(entry.file_name()));
        }
    }
    Ok(files)
}
