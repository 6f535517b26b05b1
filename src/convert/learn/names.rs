//! Ramps' names in the paths of files.

use std::collections::{BTreeMap, BTreeSet};

use crate::convert::files::Found;

/// The ramps besides the reference, from the files that match with any name.
pub fn other_ramps(reference: &str, files: &[Found], is_in_file_name: bool) -> BTreeSet<String> {
    let mut ways = [neighbours, namesakes];
    if is_in_file_name {
        ways.reverse();
    }
    ways.into_iter().map(|way| way(reference, files)).find(|names| !names.is_empty()).unwrap_or_default()
}

/// The words that files have in place of the reference's name. One that few have is a slip, or another picture.
fn namesakes(reference: &str, files: &[Found]) -> BTreeSet<String> {
    let (reference, names) = (plain(reference), BTreeSet::from_iter(files.iter().map(|file| plain(&file.name))));
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names.iter().filter(|name| name.contains(&reference)) {
        let template = Some(blanked(name, &[&reference], true)).filter(|template| template.contains('\0'));
        let template = template.unwrap_or_else(|| blanked(name, &[&reference], false));
        let (start, blanks) = (template.split('\0').next().unwrap_or_default(), template.matches('\0').count());
        for other in names.range(start.to_owned()..).take_while(|other| other.starts_with(start)) {
            let word =
                other.get(start.len()..start.len() + (other.len() + blanks).saturating_sub(template.len()) / blanks);
            if let Some(word) =
                word.filter(|word| !word.is_empty() && !word.contains('/') && template.replace('\0', word) == *other)
            {
                *counts.entry(word).or_default() += 1;
            }
        }
    }
    let most =
        counts.remove(reference.as_str()).unwrap_or_default().min(counts.values().copied().max().unwrap_or_default());
    counts.into_iter().filter(|&(_, count)| count * 3 > most).map(|(word, _)| word.to_owned()).collect()
}

/// The names of the folders that lie beside one of the reference's name.
fn neighbours(reference: &str, files: &[Found]) -> BTreeSet<String> {
    let folders = |file: &'_ Found| -> Vec<(String, String)> {
        let ends = file
            .name
            .match_indices('/')
            .map(|(end, _)| file.name[..end].rsplit_once('/').unwrap_or(("", &file.name[..end])));
        ends.map(|(parent, name)| (parent.into(), plain(name))).collect()
    };
    let all: BTreeSet<_> = files.iter().flat_map(folders).collect();
    let parents: BTreeSet<_> =
        all.iter().filter(|(_, name)| *name == plain(reference)).map(|(parent, _)| parent).collect();
    all.iter()
        .filter(|(parent, name)| parents.contains(parent) && *name != plain(reference))
        .map(|(_, name)| name.clone())
        .collect()
}

/// In lower case, with one kind of separator.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', ' '], "-")
}

/// A name that may hold a ramp's, in a form that is the same for every ramp.
pub fn without_name(name: &str, ramp: &str) -> String {
    if ramp.is_empty() { name.into() } else { blanked(name, &[&plain(ramp)], false) }
}

/// The path with `names` blanked out: only where they are whole words, or everywhere.
pub fn blanked(path: &str, names: &[&String], whole_words: bool) -> String {
    let path = plain(path);
    let (mut key, mut rest) = (String::new(), path.as_str());
    while let Some(next) = rest.chars().next() {
        let is_word =
            |name: &str| !key.ends_with(char::is_alphabetic) && !rest[name.len()..].starts_with(char::is_alphabetic);
        let name = names
            .iter()
            .filter(|name| rest.starts_with(name.as_str()) && (!whole_words || is_word(name)))
            .max_by_key(|name| name.len());
        key.push(if name.is_some() { '\0' } else { next });
        rest = &rest[name.map_or(next.len_utf8(), |name| name.len())..];
    }
    key
}
