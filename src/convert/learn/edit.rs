//! Adding a learned range to a manifest, without disturbing its comments or layout.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};

use super::{carried::Carried, shades::Shades};
use crate::{
    Color, Error, Result,
    convert::{
        Converter, SheetOptions,
        converter::Source,
        in_file,
        manifest::{self, Finder, Found},
    },
};

pub(super) struct Draft<'a> {
    path: &'a Path,
    original: String,
    document: DocumentMut,
    /// The manifest as it was, and its sheets by their real paths.
    before: Converter,
    sheets: BTreeMap<PathBuf, Source>,
}

impl<'a> Draft<'a> {
    pub fn open(path: &'a Path, range: &str) -> Result<Self> {
        let original = if path.exists() { manifest::text(path)? } else { String::new() };
        let document: DocumentMut = original.parse().map_err(in_file(path))?;
        let before = manifest::parse(path, &original, &mut Finder::beside(path), document.contains_key("sheets"))?;
        if before.palette.range(range).is_ok() {
            return Err(Error::Usage(format!(
                "it already has a range `{range}`; remove it, or learn under another name"
            ))
            .about(path.display()));
        }
        let real = |source: &Source| Some((fs::canonicalize(source.path()?).ok()?, source.clone()));
        Ok(Self { sheets: before.sources.iter().filter_map(real).collect(), path, original, document, before })
    }

    /// The shades of the ranges that the manifest already applies to any of `files`.
    pub fn shades_applying_to(&self, files: &[PathBuf]) -> Vec<Color> {
        let entries: BTreeSet<usize> = files.iter().filter_map(|file| Some(self.sheet(file)?.options)).collect();
        let ranges = entries.into_iter().flat_map(|entry| self.ranges_of(&self.before.options[entry]));
        ranges
            .filter_map(|name| self.before.palette.range(&name).ok())
            .flat_map(|range| range.source().colors.clone())
            .collect()
    }

    /// Adds the range, and makes it apply to `sheets` alone, which replace all the `copies`.
    /// Returns the bytes added.
    pub fn add(
        &mut self,
        range: &str,
        ramps: &[String],
        shades: &Shades,
        copies: &[Vec<PathBuf>],
        sheets: &[(PathBuf, Carried)],
    ) -> Result<usize> {
        let folder = std::path::absolute(self.path).map_err(in_file(self.path))?.with_file_name("");
        let folder =
            fs::create_dir_all(&folder).and_then(|()| fs::canonicalize(&folder)).map_err(in_file(self.path))?;
        // The names to list, by existing entry and by what they carry.
        let mut groups = BTreeMap::<_, (Vec<String>, &Carried)>::new();
        for (copies, (path, carried)) in copies.iter().zip(sheets) {
            let real = fs::canonicalize(path).map_err(in_file(path))?;
            let name = pathdiff::diff_paths(&real, &folder).unwrap_or(real).to_string_lossy().replace('\\', "/");
            let old = self.sheet(&copies[0]);
            let group =
                groups.entry((old.map(|old| old.options), format!("{carried:?}"))).or_insert((Vec::new(), carried));
            group.0.push(old.filter(|_| !shades.needs_new_art).map_or(name, |old| old.name.clone()));
        }
        let learned = copies.iter().flatten().chain(sheets.iter().map(|(path, _)| path));
        let learned: BTreeSet<_> = learned.filter_map(|path| fs::canonicalize(path).ok()).collect();

        let mut entries = self.document.remove("sheets").unwrap_or_default().into_array_of_tables().unwrap_or_default();
        let originals = entries.clone();
        let range_table = range_table(ramps, shades);
        let ranges = self.document.entry("ranges").or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        });
        ranges[range] = Item::Table(range_table);

        let mut reused = BTreeSet::new();
        for ((existing, _), (names, carried)) in groups {
            let options = existing
                .map_or_else(|| SheetOptions::default().ranges([""; 0]), |entry| self.before.options[entry].clone());
            let own: Vec<_> = self.sheets.iter().filter(|(_, source)| Some(source.options) == existing).collect();
            let reusable =
                existing.filter(|&entry| own.iter().all(|(path, _)| learned.contains(*path)) && reused.insert(entry));
            let number = reusable.unwrap_or_else(|| {
                entries.push(copy_of(existing.and_then(|entry| originals.get(entry))));
                entries.len() - 1
            });
            let Some(entry) = entries.get_mut(number) else { continue };
            if reusable.is_none() || shades.needs_new_art || own.len() != names.len() {
                set(entry, "files", self.patterns(names).into());
                entry.remove("exclude");
            }
            match entry.get_mut("ranges").and_then(Item::as_array_mut) {
                Some(list) => list.push(range),
                None => {
                    entry["ranges"] =
                        value(Array::from_iter(self.ranges_of(&options).iter().map(String::as_str).chain([range])))
                }
            }
            if shades.needs_new_art {
                let choices = options.look.choices().filter_map(|choice| Some((choice.range(), choice.ramp_name()?)));
                set(entry, "look", InlineTable::from_iter(choices.chain([(range, ramps[0].as_str())])).into());
            }
            carried.write(entry, &options);
        }
        for number in (0..originals.len()).rev().filter(|number| !reused.contains(number)) {
            let Some(entry) = entries.get_mut(number) else { continue };
            // Water can have a team's blue, and nothing here has shown that this art should swap.
            entry
                .entry("ranges")
                .or_insert_with(|| value(Array::from_iter(self.ranges_of(&self.before.options[number]))));
            if !self.prune(entry, &learned)? {
                entries.remove(number);
            }
        }
        self.document.insert("sheets", Item::ArrayOfTables(entries));
        Ok(self.text().len().saturating_sub(self.original.len()))
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        let text = if self.original.is_empty() { text.trim_start() } else { &text };
        if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() }
    }

    pub fn converter(&self) -> Result<Converter> {
        manifest::parse(self.path, &self.text(), &mut Finder::beside(self.path), true)
    }

    /// Makes an entry leave out the `learned` files, and go on building once they are deleted.
    /// Returns whether it has any files left.
    fn prune(&self, entry: &mut Table, learned: &BTreeSet<PathBuf>) -> Result<bool> {
        let texts = |item: Option<&Item>| -> Vec<String> {
            let values = item
                .and_then(Item::as_value)
                .map(|value| value.as_array().map_or(vec![value], |list| list.iter().collect()));
            values.into_iter().flatten().filter_map(|value| value.as_str().map(String::from)).collect()
        };
        let (patterns, mut finder) = (texts(entry.get("files")), Finder::beside(self.path));
        let (mut kept, mut excluded) = (Vec::new(), BTreeSet::new());
        for pattern in &patterns {
            let is_learned = |file: &Found| fs::canonicalize(&file.path).is_ok_and(|path| learned.contains(&path));
            let (unwanted, others): (Vec<_>, Vec<_>) =
                finder.matches(&pattern.replace('\\', "/"))?.into_iter().partition(is_learned);
            if !others.is_empty() {
                kept.push(pattern);
                excluded.extend(unwanted.into_iter().map(|file| file.name));
            }
        }
        if kept.len() < patterns.len() {
            set(entry, "files", Array::from_iter(kept.iter().copied()).into());
        }
        match entry.get_mut("exclude").and_then(Item::as_array_mut) {
            Some(list) => list.extend(excluded),
            None if excluded.is_empty() => {}
            None => set(
                entry,
                "exclude",
                one_to_a_line(&[texts(entry.get("exclude")), Vec::from_iter(excluded)].concat()).into(),
            ),
        }
        Ok(!kept.is_empty())
    }

    fn sheet(&self, file: &Path) -> Option<&Source> {
        self.sheets.get(&fs::canonicalize(file).ok()?)
    }

    fn ranges_of(&self, options: &SheetOptions) -> Vec<String> {
        options
            .ranges
            .clone()
            .unwrap_or_else(|| self.before.palette.ranges.iter().map(|range| range.name.clone()).collect())
    }

    /// One pattern if it matches exactly these files, so that new art is picked up. Else the list.
    fn patterns(&self, mut names: Vec<String>) -> Array {
        names.sort();
        let (first, last) = (&names[0], &names[names.len() - 1]);
        let shared =
            first.match_indices('/').map(|(slash, _)| &first[..=slash]).rfind(|folder| last.starts_with(folder));
        let pattern = format!("{}**/*.png", shared.unwrap_or_default());
        let is_exact = |pattern: &str| {
            Finder::beside(self.path).matches(pattern).is_ok_and(|found| found.iter().map(|file| &file.name).eq(&names))
        };
        if shared.is_some_and(|folder| !folder.ends_with("../")) && is_exact(&pattern) {
            Array::from_iter([pattern])
        } else {
            one_to_a_line(&names)
        }
    }
}

/// A new entry, with the options of `old`.
fn copy_of(old: Option<&Table>) -> Table {
    let mut new = Table::from_iter([("files", Array::new())]);
    let options = old.into_iter().flatten().filter(|(key, _)| *key != "files");
    new.extend(options.filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?))));
    new
}

fn range_table(ramps: &[String], shades: &Shades) -> Table {
    let list = |colors: Vec<Color>| value(Array::from_iter(colors.iter().map(Color::to_string)));
    let mut lists = Table::new();
    lists.set_dotted(true);
    let mut source = ramps[0].clone();
    if shades.needs_new_art {
        source = "stand-in".into();
        while ramps.contains(&source) {
            source.push('_');
        }
        lists[&source] = list(shades.source());
    }
    ramps.iter().enumerate().for_each(|(copy, ramp)| lists[ramp] = list(shades.ramp(copy)));
    Table::from_iter([("source", value(source)), ("key", value(shades.key as i64)), ("ramps", Item::Table(lists))])
}

/// Replaces a value, and keeps the comment on its line.
fn set(table: &mut Table, key: &str, mut new: Value) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *new.decor_mut() = old.decor().clone();
    }
    table[key] = Item::Value(new);
}

fn one_to_a_line(names: &[String]) -> Array {
    let mut list = Array::new();
    names.iter().for_each(|name| list.push_formatted(Value::from(name).decorated("\n    ", "")));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list
}
