//! The `[[sheets]]` entries: one for each way of reading a file.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::scan::Sheet;
use crate::convert::{
    files::Found,
    input::{is_picture, sheet_of},
};

/// Two numbered files are as likely two pictures as an animation.
const SHORTEST_SEQUENCE: usize = 3;

/// `others` are the files that no entry is to take, each with the reason.
pub fn entries(sheets: &[Sheet], others: &[(&Found, &str)]) -> String {
    let in_sequences = in_sequences(sheets);
    let mut by_keys = BTreeMap::<String, Vec<&Found>>::new();
    for sheet in sheets {
        let mut keys = match (in_sequences.contains(&sheet.file.name), sheet.grid) {
            (true, _) => "sequence = true\n".into(),
            (false, Some(grid)) => format!("{grid}\n"),
            (false, None) => String::new(),
        };
        keys.extend(sheet.key.map(|key| format!("transparent = \"{key}\"\n")));
        keys.extend(sheet.mask.iter().map(|mask| format!("mask = {mask}\n")));
        by_keys.entry(keys).or_default().push(&sheet.file);
    }
    // Files that need no keys get the wildcards, which also take new art.
    let plain = by_keys.remove("");
    let listed = by_keys
        .iter()
        .map(|(keys, files)| format!("[[sheets]]\nfiles = {}\n{keys}", list(files.iter().map(|file| (*file, "")))));
    let elsewhere = by_keys.values().flatten().map(|file| (*file, ""));
    let rest = plain.map(|files| with_wildcards(&files, others.iter().copied().chain(elsewhere)));
    listed.chain(rest).collect::<Vec<_>>().join("\n")
}

fn with_wildcards<'a>(files: &[&Found], others: impl Iterator<Item = (&'a Found, &'a str)>) -> String {
    let extension = |file: &Found| file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let kinds: BTreeSet<_> = files.iter().map(|file| extension(file)).collect();
    let patterns: Vec<_> = kinds.iter().map(|kind| format!("\"**/*.{kind}\"")).collect();
    let excluded: Vec<_> =
        others.filter(|(file, _)| kinds.contains(&extension(file)) || is_picture(&file.path)).collect();
    let exclude =
        if excluded.is_empty() { String::new() } else { format!("exclude = {}\n", list(excluded.into_iter())) };
    format!("[[sheets]]\nfiles = [{}]\n{exclude}", patterns.join(", "))
}

/// A name on each line, with any comment.
fn list<'a>(files: impl Iterator<Item = (&'a Found, &'a str)>) -> String {
    let line = |(file, comment): (&Found, &str)| match comment.replace(char::is_control, " ") {
        comment if comment.is_empty() => format!("    {},\n", toml_edit::Value::from(&file.name)),
        comment => format!("    {}, # {comment}\n", toml_edit::Value::from(&file.name)),
    };
    format!("[\n{}]", files.map(line).collect::<String>())
}

/// The names of the files in runs of one size, numbered with no gap, of which most have no grid.
fn in_sequences(sheets: &[Sheet]) -> BTreeSet<&String> {
    let mut runs = BTreeMap::<String, Vec<(u64, &Sheet)>>::new();
    for (sheet, (name, number)) in sheets.iter().filter_map(|sheet| Some((sheet, sheet_of(&sheet.file.name)?))) {
        runs.entry(name).or_default().push((number, sheet));
    }
    let is_sequence = |run: &Vec<(u64, &Sheet)>| {
        let (first, numbers) = (run[0].1, BTreeSet::from_iter(run.iter().map(|&(number, _)| number)));
        let span = numbers.last().zip(numbers.first()).map_or(0, |(last, first)| last - first);
        run.len() >= SHORTEST_SEQUENCE
            && span == run.len() as u64 - 1
            && run.iter().all(|(_, sheet)| {
                sheet.still.is_some() && (sheet.still, sheet.key, &sheet.mask) == (first.still, first.key, &first.mask)
            })
            && run.iter().filter(|(_, sheet)| sheet.grid.is_some()).count() * 2 < run.len()
    };
    // Tiles and icons are numbered too. And a sequence must not bake to the same file as another sheet.
    let stem = |name: &str| Path::new(name).with_extension("");
    let stems: BTreeSet<_> = sheets.iter().map(|sheet| stem(&sheet.file.name)).collect();
    runs.retain(|name, _| {
        !stems.contains(&stem(name))
            && !["tile", "icon"].iter().any(|word| {
                name.to_lowercase().split(['/', '_', '-', '.', ' ']).any(|own| own.trim_end_matches('s') == *word)
            })
    });
    runs.into_values().filter(is_sequence).flatten().map(|(_, sheet)| &sheet.file.name).collect()
}
