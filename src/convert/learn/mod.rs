//! A range and its ramps, from the same art in several colours.

mod carried;
mod edit;
mod pairing;
mod shades;

use std::{
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

pub use self::pairing::Variants;
use self::{carried::Carried, edit::Draft, pairing::Group, shades::Shades};
use super::{
    Converter,
    converter::Source,
    in_file,
    input::{self, Art, Mode},
    output::{Png, png_paths, save},
};
use crate::{Baker, Choice, Error, Look, Result};

/// What [`learn`] did. Every copy that it paired has been verified.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned {
    /// The names of the ramps, the reference first.
    pub ramps: Vec<String>,
    /// The shades in the range.
    pub shades: usize,
    /// The pictures, each of which was there once for each ramp.
    pub sheets: usize,
    /// The folder of new reference art, if the first copy could not serve as it is.
    pub new_art: Option<PathBuf>,
    /// The files that the manifest does not reproduce, each with the reason. Keep these.
    pub unpaired: Vec<(PathBuf, String)>,
    /// The size of all the paired files.
    pub bytes_before: u64,
    /// The size of the art that the manifest needs, and of what was added to the manifest.
    pub bytes_after: u64,
}

/// Derives the range called `range` from copies of the same art, and adds it to `manifest`, which
/// is created if need be. It writes nothing unless every paired copy is reproduced exactly, and it
/// never changes the art.
pub fn learn(range: &str, variants: &Variants, manifest: impl AsRef<Path>) -> Result<Learned> {
    let manifest = super::manifest::locate(manifest.as_ref());
    let pairing::Pairing { ramps, groups, mut unpaired } = variants.pair()?;
    let mut draft = Draft::open(&manifest, range)?;

    let surveys: Vec<_> =
        groups.par_iter().map(|group| read(&group.paths).map(|copies| shades::survey(&copies))).collect();
    let (mut paired, mut survey) = (Vec::new(), shades::Survey::default());
    for (group, own) in groups.into_iter().zip(surveys) {
        match own {
            Ok(own) => {
                survey.merge(own)?;
                paired.push(group);
            }
            Err(reason) => unpaired.extend(group.paths.into_iter().map(|path| (path, reason.to_string()))),
        }
    }
    if paired.is_empty() {
        let example = unpaired.first().map(|(path, reason)| format!(" ({}: {reason})", path.display()));
        return Err(Error::Input(format!(
            "no picture is there in all of {}{}",
            ramps.join(", "),
            example.unwrap_or_default()
        )));
    }
    let listed: Vec<_> = paired.iter().map(Group::listed).collect();
    let references: Vec<_> = listed.iter().map(|copies| copies[0].clone()).collect();
    let shades = Shades::assign(survey, &draft.shades_applying_to(&references))?;

    let new_art = shades.needs_new_art.then(|| new_folder(&manifest, range)).transpose()?;
    let mut finish = || {
        let sheets = match &new_art {
            Some(folder) => redraw(&paired, &shades, folder)?,
            None => references.iter().map(|path| (path.clone(), Carried::default())).collect(),
        };
        let added = draft.add(range, &ramps, &shades, &listed, &sheets)?;
        let files: Vec<_> = sheets.into_iter().map(|(path, _)| path).collect();
        verify(draft.converter()?, range, &ramps, &listed, &files)?;
        save(&manifest, draft.text().as_bytes())?;
        Ok(added as u64 + total_size(&files))
    };
    let bytes_after =
        finish().inspect_err(|_: &Error| new_art.iter().for_each(|folder| _ = fs::remove_dir_all(folder)))?;
    let bytes_before = listed.iter().map(|copies| total_size(copies)).sum();
    unpaired.sort();
    Ok(Learned { shades: shades.len(), sheets: paired.len(), ramps, new_art, unpaired, bytes_before, bytes_after })
}

fn read(paths: &[PathBuf]) -> Result<Vec<Art>> {
    let read = |path: &PathBuf| input::read(path, Mode::Exact).map_err(|error| error.about(path.display()));
    let copies: Vec<Art> = paths.iter().map(read).collect::<Result<_>>()?;
    let size = |art: &Art| (art.image.width(), art.image.height());
    if copies.iter().any(|copy| size(copy) != size(&copies[0])) {
        return Err(Error::input("its copies differ in size"));
    }
    Ok(copies)
}

/// A folder beside the manifest that did not exist until now.
fn new_folder(manifest: &Path, range: &str) -> Result<PathBuf> {
    let stem = format!("{}-art", range.replace(|c: char| !c.is_alphanumeric(), "-"));
    let mut folder = manifest.with_file_name(&stem);
    for number in 2.. {
        if fs::symlink_metadata(&folder).is_err() {
            break;
        }
        folder = manifest.with_file_name(format!("{stem}-{number}"));
    }
    fs::create_dir_all(&folder).map_err(in_file(&folder)).map(|()| folder)
}

/// Writes new reference art. Gives what to list for each picture, and what its PNG cannot hold.
fn redraw(groups: &[Group], shades: &Shades, folder: &Path) -> Result<Vec<(PathBuf, Carried)>> {
    let paths = png_paths(folder, groups.iter().map(|group| group.name.as_str()))?;
    let redraw = |(group, path): (&Group, PathBuf)| {
        let copies = read(&group.paths)?;
        Png::of(&shades.redraw(&copies)).save_art(&path)?;
        let listed = group.listed().swap_remove(0);
        if listed == group.paths[0] {
            return Ok((path, Carried::from(&copies[0])));
        }
        let json = path.with_extension("json");
        fs::copy(&listed, &json).map_err(in_file(&json)).map(|_| (json, Carried::default()))
    };
    groups.par_iter().zip(paths).map(redraw).collect()
}

/// Builds the manifest as a user would, and compares each ramp's bake with the artist's file.
fn verify(
    converter: Converter,
    range: &str,
    ramps: &[String],
    listed: &[Vec<PathBuf>],
    files: &[PathBuf],
) -> Result<()> {
    let pack = converter.run()?.pack;
    let real = |source: &Source| fs::canonicalize(source.path()?).ok();
    let sheets: super::HashMap<_, _> = converter.sources.iter().map(real).zip(pack.sheets()).collect();
    // The artist's files show other ranges in their source ramps, whatever a sheet's default is.
    let as_drawn: Look = pack
        .palette()
        .ranges
        .iter()
        .map(|other| Choice::ramp(other.name.clone(), other.source().name.clone()))
        .collect();
    let baker = |ramp: &String| Baker::new(&pack, as_drawn.clone().with(Choice::ramp(range.to_owned(), ramp.clone())));
    let bakers: Vec<_> = ramps.iter().map(baker).collect::<Result<_>>()?;

    listed.par_iter().zip(files).try_for_each(|(paths, file)| {
        let (sheet, _) =
            sheets.get(&fs::canonicalize(file).ok()).ok_or_else(|| in_file(file)("the manifest does not find it"))?;
        for ((copy, path), baker) in read(paths)?.iter().zip(paths).zip(&bakers) {
            if !baker.sheet(*sheet)?.pixels().iter().copied().eq(copy
                .image
                .pixels()
                .iter()
                .map(|pixel| pixel.faded(255)))
            {
                return Err(in_file(path)(
                    "the manifest would not reproduce this file exactly, so nothing was written",
                ));
            }
        }
        Ok(())
    })
}

fn total_size(paths: &[PathBuf]) -> u64 {
    paths
        .iter()
        .flat_map(|path| input::files_of(path))
        .filter_map(|path| fs::metadata(path).ok())
        .map(|file| file.len())
        .sum()
}
