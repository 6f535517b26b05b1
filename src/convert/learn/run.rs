use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashSet;

use super::{
    edit::Edit,
    leftovers::{self, Kept},
    mending::{Change, Mending},
    new_art::NewArt,
    original::Original,
    pairing::{Pairing, Variants},
    picture::{Picture, Variant},
    shades::{self, Shades, Survey},
    verify::verify,
};
use crate::{
    Color, Error, Result,
    convert::{
        budget,
        fault::in_file,
        files::{composed, paths},
        manifest,
        output::{check_replaceable, save_synced, stamp},
    },
    limits,
};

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
    /// The folders of copies in which every file is reproduced, so that they can be deleted.
    pub removable: Vec<PathBuf>,
    /// Each pixel that [`learn_tolerantly`] changed.
    pub changes: Vec<Change>,
    /// The table of those that it wrote beside the manifest, if there are any.
    pub report: Option<PathBuf>,
    /// The size of all the paired files.
    pub bytes_before: u64,
    /// The size of the art that the manifest needs, and of what was added to the manifest.
    pub bytes_after: u64,
}

/// Derives the range called `range` from copies of the same art, and adds it to `manifest`, which
/// is created if need be. It writes nothing unless every paired copy is reproduced exactly and the
/// manifest's other sheets build as before, and it never changes the art.
pub fn learn(range: &str, variants: &Variants, manifest: impl AsRef<Path>) -> Result<Learned> {
    learn_with(range, variants, manifest.as_ref(), false)
}

/// [`learn`], for copies that differ by slips. It keeps only the shades that many pixels have, and gives every
/// other pixel the nearest of those. It reports each pixel that so changes.
pub fn learn_tolerantly(range: &str, variants: &Variants, manifest: impl AsRef<Path>) -> Result<Learned> {
    learn_with(range, variants, manifest.as_ref(), true)
}

/// The most ways in which copies with slips may differ.
const MOST_SLIPS: usize = 1 << 18;

fn learn_with(range: &str, variants: &Variants, manifest: &Path, is_tolerant: bool) -> Result<Learned> {
    let manifest = manifest::locate(manifest);
    let Pairing { ramps, groups, folders, unpaired: mut kept } = variants.pair()?;
    let original = Original::open(&manifest, range)?;
    let (mut pictures, mut mending) = (Picture::all(groups, &original), Mending::default());
    if is_tolerant {
        let as_drawn = survey(&mut pictures, &ramps, &original, &mending, MOST_SLIPS, &mut kept)?.0;
        mending = Mending::of(&as_drawn, ramps.len());
    }
    let (survey, changes) = survey(&mut pictures, &ramps, &original, &mending, limits::SHADES, &mut kept)?;
    let shades = Shades::assign(survey, &shades_in_use(&pictures, &original))?;
    let stem = range.replace(|c: char| !c.is_alphanumeric(), "-");
    let report = (!changes.is_empty()).then(|| manifest.with_file_name(format!("{stem}-changes.tsv")));
    report.iter().try_for_each(|path| check_replaceable(path))?;

    let can_serve = |reference: &Variant| reference.strip.is_none() && reference.extra != Some(CHANGED);
    let needs_new_art = shades.has_stand_ins || !pictures.iter().all(|picture| can_serve(&picture.copies[0]));
    let new_art = needs_new_art.then(|| NewArt::draw(&pictures, &shades, &mending, &manifest, &stem)).transpose()?;
    let mut finish = || {
        let folder = manifest.with_file_name(".");
        fs::create_dir_all(paths::folder_of(&manifest)).map_err(in_file(&folder))?;
        new_art.iter().try_for_each(NewArt::save)?;
        let mut edit = Edit {
            original: &original,
            range,
            ramps: &ramps,
            shades: &shades,
            has_new_art: needs_new_art,
            learned: BTreeMap::new(),
            leaving: HashSet::default(),
        };
        let sheets = place(&pictures, new_art.as_ref(), &mut edit)?;
        let text = edit.apply()?;
        let needed = verify(&edit, &text, &pictures, &mending, &sheets)?;
        let mut removable =
            leftovers::sort_out(&pictures, usize::from(new_art.is_none()), &folders, &needed, &mut kept)?;
        let home = paths::real(&folder).map_err(in_file(&folder))?;
        removable.retain(|copies| paths::real(copies).is_ok_and(|copies| !home.starts_with(copies)));
        original.check_unchanged()?;
        report.iter().try_for_each(|path| save_synced(path, &table_of(&changes)))?;
        save_synced(&manifest, text.as_bytes())?;
        Ok((removable, text.len().saturating_sub(original.manifest.text.len()) as u64))
    };
    let (removable, bytes_added) = finish().inspect_err(|_: &Error| new_art.iter().for_each(NewArt::remove))?;

    let art_bytes = match &new_art {
        Some(art) => total_size(art.files.iter().map(|(path, _)| path)),
        None => total_size(pictures.iter().flat_map(|picture| picture.copies[0].files())),
    };
    Ok(Learned {
        ramps,
        shades: shades.len(),
        sheets: pictures.len(),
        new_art: new_art.map(|art| art.folder),
        unpaired: kept.into_iter().collect(),
        removable,
        changes,
        report,
        bytes_before: total_size(
            BTreeSet::from_iter(pictures.iter().flat_map(|picture| &picture.copies).flat_map(Variant::files))
                .into_iter(),
        ),
        bytes_after: art_bytes + bytes_added,
    })
}

const CHANGED: &str = "some of its pixels are changed";

/// Reads the pictures. Those that cannot be read, or compared, go to `kept`.
fn survey(
    pictures: &mut Vec<Picture>,
    ramps: &[String],
    original: &Original,
    mending: &Mending,
    most_roles: usize,
    kept: &mut Kept,
) -> Result<(Survey, Vec<Change>)> {
    let outcomes = budget::each(pictures, |picture, room| {
        let (images, changes) = picture.read_changes(mending, room)?;
        let extras = picture.extras(&images, ramps);
        Ok((shades::survey(&images, most_roles), picture.differences(&images, ramps, original, room)?, extras, changes))
    });
    let (mut survey, mut all_changes) = (Survey::default(), Vec::new());
    for (mut picture, outcome) in std::mem::take(pictures).into_iter().zip(outcomes) {
        match outcome {
            Ok((own, differences, extras, changes)) => {
                survey.merge(own, most_roles)?;
                for (((copy, difference), extra), changes) in
                    picture.copies.iter_mut().zip(differences).zip(extras).zip(changes)
                {
                    (copy.difference, copy.extra) =
                        (difference, if changes.is_empty() { extra } else { Some(CHANGED) });
                    all_changes.extend(changes);
                }
                pictures.push(picture);
            }
            Err(reason) => kept.extend(picture.copies.into_iter().map(|copy| (copy.image, reason.to_string()))),
        }
    }
    if pictures.is_empty() {
        let example = kept.first_key_value().map(|(path, reason)| format!(" ({}: {reason})", path.display()));
        return Err(Error::Input(format!(
            "no picture is there in all of {}{}",
            ramps.join(", "),
            example.unwrap_or_default()
        )));
    }
    Ok((survey, all_changes))
}

fn table_of(changes: &[Change]) -> Vec<u8> {
    let line = |Change { file, position: [x, y], from, to }: &Change| {
        format!("{}\t{x}\t{y}\t{from}\t{to}\n", file.to_string_lossy().replace(char::is_control, " "))
    };
    stamp::sealed(format!("file\tx\ty\tfrom\tto\t{}\n{}", stamp::BLANK, changes.iter().map(line).collect::<String>()))
}

/// The shades of the ranges that the manifest already applies to any of the pictures.
fn shades_in_use(pictures: &[Picture], original: &Original) -> Vec<Color> {
    let entries: BTreeSet<usize> = pictures.iter().filter_map(|picture| picture.entry).collect();
    let ranges = entries.into_iter().flat_map(|entry| original.ranges_of(entry));
    ranges.flat_map(|range| range.source().colors.clone()).collect()
}

/// Tells `edit` which sheets come and go. Gives the name and path of each picture's.
fn place(pictures: &[Picture], new_art: Option<&NewArt>, edit: &mut Edit<'_>) -> Result<Vec<(String, PathBuf)>> {
    let (original, real) = (edit.original, |path: &Path| paths::real(path).map_err(in_file(path)));
    let home = real(&original.manifest.path.with_file_name("."))?;
    let listed_name = |path: &Path| original.listing(path).map(|listed| listed.file.name.clone());
    let name_of = |path: &Path| {
        listed_name(path).map_or_else(|| Ok(composed(&paths::route(&home, &real(path)?))), Ok::<_, Error>)
    };

    let mut sheets = Vec::new();
    for (number, picture) in pictures.iter().enumerate() {
        let path = new_art.map_or(picture.copies[0].sheet(), |art| &art.sheets[number]);
        let name = name_of(path)?;
        for copy in picture.copies.iter().filter(|copy| copy.difference.is_none()) {
            edit.leaving.insert(name_of(copy.sheet())?);
        }
        edit.leaving.insert(name.clone());
        edit.learned.entry(picture.entry).or_default().push(name.clone());
        sheets.push((name, path.to_owned()));
    }
    for (path, _) in new_art.iter().flat_map(|art| &art.files) {
        edit.leaving.insert(name_of(path)?);
    }
    Ok(sheets)
}

fn total_size<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> u64 {
    paths.filter_map(|path| fs::metadata(path).ok()).map(|file| file.len()).sum()
}
