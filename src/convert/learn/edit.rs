//! Adding a learned range to a manifest, without disturbing its comments or layout.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use super::{
    document::{copy_of, one_to_a_line, set, take_entries},
    original::Original,
    shades::Shades,
};
use crate::{
    Color, Result,
    convert::{fault::in_file, files::Finder, input, manifest::Entry},
    palette::STAND_IN,
};

/// What is to change.
pub struct Edit<'a> {
    pub original: &'a Original,
    pub range: &'a str,
    pub ramps: &'a [String],
    pub shades: &'a Shades,
    pub has_new_art: bool,
    /// The names of the sheets that get the range, by the entry whose options they keep.
    pub learned: BTreeMap<Option<usize>, Vec<String>>,
    /// The names that the old entries must no longer take: those, and the files that they replace.
    pub leaving: HashSet<String>,
}

/// What an old entry's `files` patterns match.
#[derive(Default)]
struct Matches {
    /// For each pattern, whether it has a file that is not leaving.
    still_match: Vec<bool>,
    /// The leaving files of those patterns.
    to_exclude: BTreeSet<String>,
    /// The files that the entry takes.
    taken: BTreeSet<String>,
}

impl Edit<'_> {
    /// The manifest's new text.
    pub fn apply(&self) -> Result<String> {
        let manifest = &self.original.manifest;
        let finder = &mut Finder::beside(&manifest.path);
        let mut document: DocumentMut = manifest.text.parse().map_err(in_file(&manifest.path))?;
        self.add_range(&mut document);

        let (mut entries, mut added) = (Vec::new(), Vec::new());
        if let Some(names) = self.learned.get(&None) {
            added.push(self.entry_for(names, None, copy_of(&Table::new()), finder));
        }
        for (number, table) in take_entries(&mut document).into_iter().enumerate() {
            let matches = self.matches(&manifest.entries[number], finder)?;
            match self.learned.get(&Some(number)) {
                // Exactly its sheets were learned, so it only gains the range.
                Some(names) if matches.taken.iter().eq(BTreeSet::from_iter(names)) => {
                    entries.push(self.with_range(table, Some(number)));
                }
                // All its sheets are replaced, so it lists the new ones instead.
                Some(names) if matches.taken.iter().all(|name| self.leaving.contains(name)) => {
                    entries.push(self.entry_for(names, Some(number), table, finder));
                }
                // Some were learned, and those move to an entry of their own.
                Some(names) => {
                    added.push(self.entry_for(names, Some(number), copy_of(&table), finder));
                    entries.extend(self.for_the_rest(table, number, matches));
                }
                None => entries.extend(self.for_the_rest(table, number, matches)),
            }
        }
        document.insert("sheets", Item::ArrayOfTables(entries.into_iter().chain(added).collect()));

        let text = document.to_string();
        let text = if manifest.text.is_empty() { text.trim_start() } else { &text };
        let has_crlf = manifest.text.contains("\r\n");
        Ok(if has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() })
    }

    /// An old entry, for only its sheets that were not learned. `None` if it has none.
    fn for_the_rest(&self, mut table: Table, entry: usize, matches: Matches) -> Option<Table> {
        if !matches.still_match.contains(&true) {
            return None;
        }
        // Water can have a team's blue, and nothing here has shown that this art should swap.
        table.entry("ranges").or_insert_with(|| value(self.range_names(Some(entry))));
        prune(&mut table, matches);
        Some(table)
    }

    fn add_range(&self, document: &mut DocumentMut) {
        let list = |colors: Vec<Color>| value(Array::from_iter(colors.iter().map(Color::to_string)));
        let (mut lists, mut source) = (Table::new(), self.ramps[0].clone());
        lists.set_dotted(true);
        if self.shades.has_stand_ins {
            source = STAND_IN.into();
            while self.ramps.contains(&source) {
                source.push('_');
            }
            lists[&source] = list(self.shades.source());
        }
        for (copy, ramp) in self.ramps.iter().enumerate() {
            lists[ramp] = list(self.shades.ramp(copy));
        }
        let key = value(self.shades.key as i64);
        let mut range =
            Item::Table(Table::from_iter([("source", value(source)), ("key", key), ("ramps", lists.into())]));

        let ranges = document.entry("ranges").or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        });
        if ranges.is_inline_table() {
            range.make_value();
        }
        ranges[self.range] = range;
    }

    fn matches(&self, entry: &Entry, finder: &mut Finder) -> Result<Matches> {
        let mut excluded = HashSet::default();
        for pattern in &entry.exclude {
            excluded.extend(finder.matches(&pattern.text)?.into_iter().map(|file| file.name));
        }
        let mut matches = Matches::default();
        for pattern in &entry.files {
            let mut files = finder.matches(&pattern.text)?;
            let has_leaving = files.iter().any(|file| self.leaving.contains(&file.name));
            files.retain(|file| !excluded.contains(&file.name) && !input::is_passed_over(file));
            let (leaving, staying): (Vec<_>, Vec<_>) =
                files.into_iter().map(|file| file.name).partition(|name| self.leaving.contains(name));
            let still_matches = !staying.is_empty() || !has_leaving;
            if still_matches {
                matches.to_exclude.extend(leaving.iter().cloned());
            }
            matches.still_match.push(still_matches);
            matches.taken.extend(leaving.into_iter().chain(staying));
        }
        Ok(matches)
    }

    /// `table`, with just these files and the new range.
    fn entry_for(&self, names: &[String], entry: Option<usize>, mut table: Table, finder: &mut Finder) -> Table {
        set(&mut table, "files", patterns_for(names, finder).into());
        table.remove("exclude");
        self.with_range(table, entry)
    }

    fn with_range(&self, mut table: Table, entry: Option<usize>) -> Table {
        if !table.get("ranges").is_some_and(Item::is_array) {
            set(&mut table, "ranges", self.range_names(entry).into());
        }
        if let Some(ranges) = table["ranges"].as_array_mut() {
            ranges.push(self.range);
        }
        if self.has_new_art {
            // New art has real transparency.
            table.remove("transparent");
        }
        if self.shades.has_stand_ins {
            let look = entry.iter().flat_map(|&entry| self.original.manifest.entries[entry].options.look.choices());
            let choices = look.filter_map(|choice| Some((choice.range(), choice.ramp_name()?)));
            set(&mut table, "look", InlineTable::from_iter(choices.chain([(self.range, &*self.ramps[0])])).into());
        }
        table
    }

    fn range_names(&self, entry: Option<usize>) -> Array {
        entry.into_iter().flat_map(|entry| self.original.ranges_of(entry)).map(|range| range.name()).collect()
    }
}

/// Makes an entry leave out the leaving files, and go on building once they are deleted.
fn prune(table: &mut Table, Matches { still_match, to_exclude, .. }: Matches) {
    if let Some(patterns) = table["files"].as_array_mut() {
        let mut still_match = still_match.into_iter();
        patterns.retain(|_| still_match.next().unwrap_or(true));
    }
    // Once a file is gone, brackets in its name would read as a pattern.
    let mut names: Vec<_> = to_exclude.iter().map(|name| glob::Pattern::escape(name)).collect();
    if let Some(list) = table.get_mut("exclude").and_then(Item::as_array_mut) {
        list.extend(names);
    } else if !names.is_empty() {
        // `exclude` may be one string, which becomes the first of a list.
        names.splice(..0, table.get("exclude").and_then(Item::as_str).map(String::from));
        set(table, "exclude", one_to_a_line(&names).into());
    }
}

/// One pattern if it matches exactly these files, so that new art is picked up. Else the list.
fn patterns_for(names: &[String], finder: &mut Finder) -> Array {
    let mut names = names.to_vec();
    names.sort();
    let (first, last) = (&names[0], &names[names.len() - 1]);
    let mut folders = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
    let shared = folders.rfind(|folder| last.starts_with(folder)).filter(|folder| !folder.ends_with("../"));
    let is_exact = |pattern: &String| {
        let found = finder.matches(pattern).unwrap_or_default();
        found.iter().map(|file| &file.name).eq(&names) && !found.iter().any(input::is_passed_over)
    };
    match shared.map(|folder| format!("{folder}**/*.png")).filter(is_exact) {
        Some(pattern) => Array::from_iter([pattern]),
        None => one_to_a_line(&names),
    }
}
