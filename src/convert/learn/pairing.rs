//! Which files are copies of one picture.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use super::{
    names::{blanked, other_ramps, plain},
    strip::Strip,
};
use crate::{
    Error, Result,
    convert::{
        files::{Finder, Found, paths},
        input::is_picture,
    },
};

const PLACEHOLDER: &str = "{ramp}";

/// Where the copies are. The first ramp is the reference.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Variants {
    /// Each ramp's name and folder. Files pair by their path within it, apart from the ramp's name.
    Folders(Vec<(String, PathBuf)>),
    /// One file pattern in which `{ramp}` stands for each ramp's name, such as
    /// `units/**/*_{ramp}.png`.
    Pattern {
        /// The pattern, from the working directory.
        pattern: String,
        /// The ramps' names. The reference alone is enough: the others are then the folders beside
        /// it, or the names that other files have in its place.
        ramps: Vec<String>,
    },
    /// Sheets that are cut into equal rows, each in one ramp.
    Rows {
        /// The sheets.
        files: Vec<PathBuf>,
        /// Each row's ramp, from the top, or `-` for a row that is no copy.
        ramps: Vec<String>,
    },
    /// [`Rows`](Self::Rows), for columns from the left.
    Columns {
        /// The sheets.
        files: Vec<PathBuf>,
        /// Each column's ramp, or `-`.
        ramps: Vec<String>,
    },
}

pub(super) struct Pairing {
    pub ramps: Vec<String>,
    pub groups: Vec<Group>,
    /// For each ramp, the folders that are its alone.
    pub folders: Vec<Vec<PathBuf>>,
    pub unpaired: BTreeMap<PathBuf, String>,
}

/// One picture: its name within the reference's folder, and its file for each ramp.
pub(super) struct Group {
    pub name: String,
    pub paths: Vec<PathBuf>,
    /// For each ramp, its part of the file; or none, if each has a whole one.
    pub strips: Vec<Strip>,
}

/// The ramps, each one's files, and for a pattern the files that would match with any name.
type Candidates = (Vec<String>, Vec<Vec<Found>>, Option<Vec<Found>>);

impl Variants {
    pub(super) fn pair(&self) -> Result<Pairing> {
        let (ramps, files, spares) = match self {
            Self::Rows { files, ramps } => return in_strips(files, ramps, 1),
            Self::Columns { files, ramps } => return in_strips(files, ramps, 0),
            Self::Folders(folders) => in_folders(folders)?,
            Self::Pattern { pattern, ramps } => by_pattern(&paths::portable(pattern), ramps)?,
        };
        check_names(&ramps)?;
        let names: Vec<_> = ramps.iter().map(|ramp| plain(ramp)).collect();
        let partners: Vec<_> =
            (1..ramps.len()).map(|ramp| partners(&files[0], &files[ramp], spares.as_deref(), &names, ramp)).collect();

        let (mut groups, mut unpaired) = (Vec::new(), BTreeMap::new());
        for (number, reference) in files[0].iter().enumerate() {
            let copies = partners.iter().map(|partners| partners[number].clone());
            let missing: Vec<_> = copies
                .clone()
                .zip(&ramps[1..])
                .filter(|(copy, _)| copy.is_none())
                .map(|(_, ramp)| ramp.as_str())
                .collect();
            let paths: Vec<_> = [reference.path.clone()].into_iter().chain(copies.flatten()).collect();
            match missing[..] {
                [] => groups.push(Group { name: reference.name.clone(), paths, strips: Vec::new() }),
                _ => unpaired.extend(
                    paths.into_iter().map(|path| (path, format!("there is no copy in {}", missing.join(", ")))),
                ),
            }
        }
        for file in files[1..].iter().flatten() {
            unpaired.entry(file.path.clone()).or_insert_with(|| format!("there is no copy in {}", ramps[0]));
        }
        groups.iter().flat_map(|group| &group.paths).for_each(|path| _ = unpaired.remove(path));
        let folders = (0..ramps.len()).map(|ramp| self.folders_of(ramp, &names[ramp], &files[ramp])).collect();
        Ok(Pairing { ramps, groups, folders, unpaired })
    }

    /// For a pattern, they are the folders of the ramp's `name` that its `files` were found in.
    fn folders_of(&self, ramp: usize, name: &str, files: &[Found]) -> Vec<PathBuf> {
        if let Self::Folders(folders) = self {
            return vec![folders[ramp].1.clone()];
        }
        let is_named = |folder: &&Path| folder.file_name().is_some_and(|own| plain(&own.to_string_lossy()) == name);
        let folder = |file: &Found| {
            let below_root = file.path.ancestors().skip(1).take(file.name.matches('/').count());
            below_root.filter(is_named).last().map(Path::to_owned)
        };
        BTreeSet::from_iter(files.iter().filter_map(folder)).into_iter().collect()
    }
}

fn check_names(ramps: &[String]) -> Result<()> {
    let different: BTreeSet<_> = ramps.iter().map(|ramp| plain(ramp)).filter(|ramp| !ramp.is_empty()).collect();
    if ramps.len() < 2 || different.len() < ramps.len() {
        return Err(Error::Usage("learning needs two or more ramps, with different names".into()));
    }
    Ok(())
}

fn in_strips(files: &[PathBuf], names: &[String], axis: usize) -> Result<Pairing> {
    let strips = names.iter().zip(0..).filter(|(name, _)| *name != "-");
    let (ramps, strips): (Vec<_>, Vec<_>) =
        strips.map(|(name, number)| (name.clone(), Strip { axis, number, count: names.len() as u32 })).unzip();
    check_names(&ramps)?;
    let group = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into();
        Group { name, paths: vec![file.clone(); ramps.len()], strips: strips.clone() }
    };
    Ok(Pairing {
        groups: files.iter().map(group).collect(),
        folders: vec![Vec::new(); ramps.len()],
        unpaired: BTreeMap::new(),
        ramps,
    })
}

fn pictures(finder: &mut Finder, pattern: &str, place: &dyn std::fmt::Display) -> Result<Vec<Found>> {
    let found: Vec<_> = finder.matches(pattern)?.into_iter().filter(|file| is_picture(&file.path)).collect();
    if found.is_empty() { Err(Error::Input(format!("{place}: no pictures were found"))) } else { Ok(found) }
}

fn in_folders(folders: &[(String, PathBuf)]) -> Result<Candidates> {
    let files = folders.iter().map(|(_, folder)| pictures(&mut Finder::new(folder), "**", &folder.display()));
    Ok((folders.iter().map(|(name, _)| name.clone()).collect(), files.collect::<Result<_>>()?, None))
}

fn by_pattern(pattern: &str, ramps: &[String]) -> Result<Candidates> {
    if !pattern.contains(PLACEHOLDER) {
        return Err(Error::Usage(format!("the pattern `{pattern}` has no {PLACEHOLDER}")));
    }
    let root_len = pattern[..pattern.find(['*', '?', '{']).unwrap_or_default()].rfind('/').map_or(0, |slash| slash + 1);
    let (root, below) = pattern.split_at(root_len);
    let mut finder = Finder::new(Path::new(root));
    let any = pictures(&mut finder, &with_any_name(below), &pattern)?;
    let is_in_file_name = below.rsplit('/').next().is_some_and(|name| name.contains(PLACEHOLDER));
    let ramps = match ramps {
        [reference] => [reference.clone()].into_iter().chain(other_ramps(reference, &any, is_in_file_name)).collect(),
        _ => ramps.to_vec(),
    };
    let mut of_ramp = |ramp: &String| {
        // One character stands for whichever separator the files use.
        let name = ramp.replace(['-', '_', ' '], "?");
        pictures(&mut finder, &below.replace(PLACEHOLDER, &name), &pattern.replace(PLACEHOLDER, ramp))
    };
    let files = ramps.iter().map(&mut of_ramp).collect::<Result<_>>()?;
    Ok((ramps, files, Some(any)))
}

/// The pattern with a wildcard for the name, which must not join others to make a `**`.
fn with_any_name(pattern: &str) -> String {
    pattern
        .replace(&format!("*{PLACEHOLDER}"), PLACEHOLDER)
        .replace(&format!("{PLACEHOLDER}*"), PLACEHOLDER)
        .replace(PLACEHOLDER, "*")
}

/// The copy in `ramp` of each reference. Surer ways of pairing go first, and a tie pairs nothing.
fn partners(
    references: &[Found],
    copies: &[Found],
    spares: Option<&[Found]>,
    names: &[String],
    ramp: usize,
) -> Vec<Option<PathBuf>> {
    let mut found: Vec<Option<PathBuf>> = vec![None; references.len()];
    let mut taken: BTreeSet<&Path> = references.iter().map(|file| file.path.as_path()).collect();
    type Key<'a> = &'a dyn Fn(&Found, usize) -> String;
    let ways: [Key<'_>; 4] = [
        &|file, own| blanked(&file.name, &[&names[own]], true),
        &|file, _| file.name.to_lowercase(),
        &|file, own| blanked(&file.name, &[&names[own]], false),
        &|file, _| blanked(&file.name, &[&names[0], &names[ramp]], false),
    ];
    for key in ways {
        let mut by_key: HashMap<String, (Vec<usize>, Vec<&Path>)> = HashMap::new();
        for (number, file) in references.iter().enumerate().filter(|&(number, _)| found[number].is_none()) {
            by_key.entry(key(file, 0)).or_default().0.push(number);
        }
        for file in copies.iter().filter(|file| !taken.contains(file.path.as_path())) {
            by_key.entry(key(file, ramp)).or_default().1.push(&file.path);
        }
        for (numbers, paths) in by_key.into_values() {
            if let (&[number], &[path]) = (&numbers[..], &paths[..]) {
                found[number] = Some(path.to_owned());
                taken.insert(path);
            }
        }
    }
    if found.contains(&None) {
        let spares = spares.unwrap_or(copies).iter().filter(|file| !taken.contains(file.path.as_path()));
        let spares: Vec<_> = spares.map(|file| (plain(&file.name), &file.path)).collect();
        for (partner, reference) in found.iter_mut().zip(references).filter(|(partner, _)| partner.is_none()) {
            let template = blanked(&reference.name, &[&names[0]], true);
            let mut misspelt = spares.iter().filter(|(name, _)| is_misspelt(&template, name, &names[ramp], names));
            *partner = misspelt.next().filter(|_| misspelt.next().is_none()).map(|&(_, path)| path.clone());
        }
    }
    found
}

/// Whether `path` is `template` with the ramp's name in its blanks, but for a slip in the last one.
fn is_misspelt(template: &str, path: &str, ramp: &str, names: &[String]) -> bool {
    let typed = template
        .rsplit_once('\0')
        .and_then(|(before, after)| path.strip_prefix(&before.replace('\0', ramp))?.strip_suffix(after));
    typed.is_some_and(|typed| {
        strsim::osa_distance(typed, ramp) <= ramp.len() / 4 && !names.iter().any(|name| name == typed)
    })
}
