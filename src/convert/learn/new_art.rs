//! New reference art, for copies that no one colour table fits.

use std::{
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{leftovers::files_in, mending::Mending, picture::Picture, shades::Shades};
use crate::{
    Result,
    convert::{
        budget::{self, Room},
        fault::{Fault, in_file},
        input::{describe_as_json, has_extension},
        output::{Png, draft_path, holds, png_paths, save_synced},
    },
};

pub struct NewArt {
    pub folder: PathBuf,
    /// What the manifest lists for each picture.
    pub sheets: Vec<PathBuf>,
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Whether the folder did not exist.
    is_new: bool,
}

impl NewArt {
    /// Draws it in memory, and finds a folder for it beside the manifest.
    pub fn draw(pictures: &[Picture], shades: &Shades, mending: &Mending, manifest: &Path, stem: &str) -> Result<Self> {
        let names = png_paths("", pictures.iter().map(|picture| picture.name.as_str()))?;
        let jobs: Vec<_> = pictures.iter().zip(names).collect();
        let drawn = budget::each(&jobs, |(picture, name), room| files_for(picture, name, shades, mending, room));
        let drawn: Vec<_> = drawn.into_iter().collect::<Result<_>>()?;
        let by_name: HashMap<_, _> = drawn.iter().flatten().map(|(name, bytes)| (name.as_path(), &bytes[..])).collect();

        let stem = format!("{stem}-art");
        let (mut folder, mut number) = (manifest.with_file_name(&stem), 1);
        while !is_free(&folder, &by_name) {
            number += 1;
            folder = manifest.with_file_name(format!("{stem}-{number}"));
        }
        Ok(Self {
            sheets: drawn.iter().map(|files| folder.join(&files[files.len() - 1].0)).collect(),
            files: drawn.into_iter().flatten().map(|(name, bytes)| (folder.join(name), bytes)).collect(),
            is_new: !folder.exists(),
            folder,
        })
    }

    pub fn save(&self) -> Result<()> {
        self.files.par_iter().try_for_each(|(path, bytes)| save_synced(path, bytes))
    }

    /// Undoes [`save`](Self::save).
    pub fn remove(&self) {
        if self.is_new {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

/// A PNG, and then a JSON sheet if the picture has frames, pivots or durations.
fn files_for(
    picture: &Picture,
    name: &Path,
    shades: &Shades,
    mending: &Mending,
    room: &Room<'_>,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Fault> {
    let (images, reference) = (picture.read_images(mending, room)?, &picture.copies[0]);
    room.take(images[0].image.bytes().len())?;
    let json = match &reference.json {
        Some(json) => {
            // The copy finds its image as the original does: by `meta.image`, or else by its own name.
            let own_name = json.file_name().filter(|_| has_extension(&reference.image, "png"));
            let name = own_name
                .map_or(name.with_extension(json.extension().unwrap_or_default()), |own| name.with_file_name(own));
            Some((name, fs::read(json).map_err(in_file(json))?))
        }
        None => describe_as_json(&images[0]).map(|text| (name.with_extension("json"), text.into())),
    };
    Ok([(name.to_owned(), Png::art(&shades.redraw(&images))?)].into_iter().chain(json).collect())
}

/// Whether the folder is missing, or holds only what a run that was cut short wrote of these files.
fn is_free(folder: &Path, files: &HashMap<&Path, &[u8]>) -> bool {
    if fs::symlink_metadata(folder).is_err() {
        return true;
    }
    let drafts: foldhash::HashSet<_> = files.keys().map(|name| draft_path(name)).collect();
    let is_ours = |path: &PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(path);
        drafts.contains(name) || files.get(name).is_some_and(|bytes| holds(path, bytes))
    };
    files_in(folder).is_ok_and(|found| found.iter().all(is_ours))
}
