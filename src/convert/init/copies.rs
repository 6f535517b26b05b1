//! Spotting the same art in several colours, by its names.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::scan::Sheet;
use crate::convert::{files::paths, input::is_atlas};

/// The first that the art has becomes the reference.
const COLORS: [&str; 30] = [
    "blue", "red", "green", "yellow", "purple", "orange", "teal", "cyan", "pink", "magenta", "violet", "lime", "navy",
    "maroon", "olive", "ivory", "peach", "tan", "beige", "brown", "bronze", "gold", "silver", "blonde", "amber",
    "crimson", "white", "grey", "gray", "black",
];
const MOST_COMMANDS: usize = 4;

/// A `palswap learn` command for each set of colours that pictures of one size come in, the commonest first.
pub fn learn_commands(sheets: &[Sheet], manifest: &Path) -> Vec<String> {
    let mut by_template = BTreeMap::<_, BTreeSet<usize>>::new();
    for sheet in sheets.iter().filter(|sheet| !is_atlas(&sheet.file.path)) {
        let words = words(&sheet.file.name);
        for color in
            (0..COLORS.len()).filter(|&color| words.iter().any(|word| word.eq_ignore_ascii_case(COLORS[color])))
        {
            let template: String = words
                .iter()
                .map(|word| if word.eq_ignore_ascii_case(COLORS[color]) { "{ramp}" } else { word })
                .collect();
            by_template.entry((template, sheet.still)).or_default().insert(color);
        }
    }
    let mut by_colors = BTreeMap::<_, Vec<String>>::new();
    for ((template, _), colors) in by_template.into_iter().filter(|(_, colors)| colors.len() > 1) {
        by_colors.entry(colors).or_default().push(template);
    }
    let mut sets = Vec::from_iter(by_colors);
    sets.sort_by_key(|(colors, templates)| std::cmp::Reverse(colors.len() * templates.len()));

    let mut commands = Vec::<(String, String)>::new();
    for (colors, templates) in sets {
        let pattern = paths::portable(&paths::folder_of(manifest).join(pattern_for(&templates)).to_string_lossy());
        // A colour that some pictures lack gives a second set, of what is the same art.
        let root = |pattern: &str| pattern[..pattern.find(['*', '{']).unwrap_or_default()].to_owned();
        if commands.len() < MOST_COMMANDS && !commands.iter().any(|(known, _)| root(&pattern).starts_with(&root(known)))
        {
            // Folders beside the reference's are all copies, even those whose names are no colours.
            let named = if pattern.split('/').any(|part| part == "{ramp}") { 1 } else { colors.len() };
            commands.push((pattern, Vec::from_iter(colors.iter().take(named).map(|&color| COLORS[color])).join(" ")));
        }
    }
    let command = |(number, (pattern, ramps)): (usize, (String, String))| {
        let range = if number == 0 { "faction".into() } else { format!("range{}", number + 1) };
        format!(
            "palswap learn {range} {ramps} --pattern {} -o {}",
            quoted(&pattern),
            quoted(&manifest.to_string_lossy())
        )
    };
    commands.into_iter().enumerate().map(command).collect()
}

/// Runs of letters, which a capital can start, and the runs between them.
fn words(name: &str) -> Vec<&str> {
    let letters = || name.char_indices();
    let is_break = |before: char, next: char| {
        before.is_alphabetic() != next.is_alphabetic() || (before.is_lowercase() && next.is_uppercase())
    };
    let breaks = letters()
        .zip(letters().skip(1))
        .filter(|&((_, before), (_, next))| is_break(before, next))
        .map(|(_, (at, _))| at);
    let ends: Vec<_> = [0].into_iter().chain(breaks).chain([name.len()]).collect();
    ends.windows(2).map(|pair| &name[pair[0]..pair[1]]).collect()
}

/// One that covers the templates, which are sorted.
fn pattern_for(templates: &[String]) -> String {
    let (first, last) = (&templates[0], &templates[templates.len() - 1]);
    let mut folders = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
    let shared =
        folders.rfind(|folder| last.starts_with(folder) && !folder.contains(['{', '[', '*', '?'])).unwrap_or_default();
    let extension = first.rsplit('.').next().unwrap_or_default().to_lowercase();
    if templates.iter().all(|template| template.split('/').any(|part| part == "{ramp}")) {
        same_depth(templates, &extension).unwrap_or_else(|| format!("{shared}**/{{ramp}}/**/*.{extension}"))
    } else if templates.iter().all(|template| template.rsplit('/').next().is_some_and(|file| file.contains("{ramp}"))) {
        format!("{shared}**/*{{ramp}}*.{extension}")
    } else {
        format!("{shared}**/*{{ramp}}*/**/*.{extension}")
    }
}

/// The folders that all the templates have, and a wildcard for each other, if they are equally deep.
fn same_depth(templates: &[String], extension: &str) -> Option<String> {
    let paths: Vec<Vec<_>> = templates.iter().map(|template| template.split('/').collect()).collect();
    let is_shared = |level: usize| {
        paths.iter().all(|path| path.get(level) == Some(&paths[0][level])) && !paths[0][level].contains(['[', '?'])
    };
    let folders: String = (0..paths[0].len() - 1)
        .map(|level| format!("{}/", if is_shared(level) { paths[0][level] } else { "*" }))
        .collect();
    (folders.contains("{ramp}") && paths.iter().all(|path| path.len() == paths[0].len()))
        .then(|| format!("{folders}*.{extension}"))
}

/// For a POSIX shell.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "./_-".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
