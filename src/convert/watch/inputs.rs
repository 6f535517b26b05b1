use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use crate::convert::files::paths;

/// What a conversion depends on, by the real paths that events have.
#[derive(Default, PartialEq)]
pub struct Inputs {
    pub files: BTreeSet<PathBuf>,
    /// Those that hold the files, and those in which a new file would be found.
    pub folders: BTreeSet<PathBuf>,
}

impl Inputs {
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        let (mut found, mut real_folders) = (Self::default(), HashMap::<PathBuf, _>::new());
        let mut real = |folder: &Path| {
            real_folders.entry(folder.to_owned()).or_insert_with(|| paths::real(&folder.join(".")).ok()).clone()
        };
        for path in inputs {
            let kind = path.symlink_metadata().map(|file| file.file_type());
            if kind.as_ref().is_ok_and(|kind| kind.is_dir()) {
                found.folders.extend(real(&path));
                continue;
            }
            // A save can replace a link, or the file behind it.
            let behind = kind.is_ok_and(|kind| kind.is_symlink()).then(|| paths::real(&path).ok()).flatten();
            let here = real(paths::folder_of(&path)).zip(path.file_name()).map(|(folder, name)| folder.join(name));
            for file in here.into_iter().chain(behind) {
                found.folders.insert(paths::folder_of(&file).to_owned());
                found.files.insert(file);
            }
        }
        found
    }

    /// Whether `path` is one of the files, or a folder above one.
    pub fn include(&self, path: &Path) -> bool {
        self.files.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path))
    }
}
