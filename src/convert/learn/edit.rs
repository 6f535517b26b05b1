//! Adding a learned range to a manifest, without disturbing its comments or layout.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::shades::Shades;
use crate::{
    Color, Error, Result,
    convert::{
        Converter, SheetOptions,
        converter::Source,
        in_file,
        manifest::{self, Finder},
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

    /// Adds the range, and makes it apply to `sheets`, which replace `references`. Returns the bytes added.
    pub fn add(
        &mut self,
        range: &str,
        ramps: &[String],
        shades: &Shades,
        references: &[PathBuf],
        sheets: &[(PathBuf, Option<[u32; 2]>)],
    ) -> Result<usize> {
        let folder = std::path::absolute(self.path).map_err(in_file(self.path))?.with_file_name("");
        let folder =
            fs::create_dir_all(&folder).and_then(|()| fs::canonicalize(&folder)).map_err(in_file(self.path))?;
        // The new names, and the old ones that they replace, by existing entry and by frame size.
        let mut groups = BTreeMap::<_, (Vec<String>, Vec<String>)>::new();
        for (reference, (path, grid)) in references.iter().zip(sheets) {
            let real = fs::canonicalize(path).map_err(in_file(path))?;
            let name = pathdiff::diff_paths(&real, &folder).unwrap_or(real).to_string_lossy().replace('\\', "/");
            let old = self.sheet(reference);
            let group = groups.entry((old.map(|old| old.options), *grid)).or_default();
            group.0.push(old.filter(|_| !shades.needs_new_art).map_or(name, |old| old.name.clone()));
            group.1.extend(old.map(|old| old.name.clone()));
        }

        let mut entries = self
            .document
            .remove("sheets")
            .unwrap_or_default()
            .into_array_of_tables()
            .unwrap_or_else(|_| ArrayOfTables::new());
        let source = shades.source();
        if self.before.palette.ranges.iter().any(|old| old.source().colors.iter().any(|shade| source.contains(shade))) {
            // Entries that take every range would now find two claims on one colour.
            for (entry, options) in
                entries.iter_mut().zip(&self.before.options).filter(|(_, options)| options.ranges.is_none())
            {
                entry["ranges"] = value(Array::from_iter(self.ranges_of(options)));
            }
        }
        let range_table = range_table(ramps, shades);
        let ranges = self.document.entry("ranges").or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        });
        ranges[range] = Item::Table(range_table);

        for ((existing, grid), (names, replaced)) in groups {
            let options = existing
                .map_or_else(|| SheetOptions::default().ranges([""; 0]), |entry| self.before.options[entry].clone());
            let is_whole =
                self.before.sources.iter().filter(|source| Some(source.options) == existing).count() == replaced.len();
            let number = existing.filter(|_| is_whole).unwrap_or_else(|| split_off(&mut entries, existing, &replaced));
            let Some(entry) = entries.get_mut(number) else { continue };
            if Some(number) != existing || names != replaced {
                set(entry, "files", self.patterns(names).into());
                entry.remove("exclude");
            }
            match entry.get_mut("ranges").and_then(Item::as_array_mut) {
                Some(list) => list.push(range),
                None if options.ranges.is_some() => {
                    entry["ranges"] =
                        value(Array::from_iter(self.ranges_of(&options).iter().map(String::as_str).chain([range])))
                }
                None => {}
            }
            if shades.needs_new_art {
                let choices = options.look.choices().filter_map(|choice| Some((choice.range(), choice.ramp_name()?)));
                set(entry, "look", InlineTable::from_iter(choices.chain([(range, ramps[0].as_str())])).into());
            }
            if let Some(grid) = grid.filter(|_| options.grid.is_none()) {
                entry["grid"] = value(Array::from_iter(grid.map(i64::from)));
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

/// Adds an entry, like `existing` if there is one, which then excludes `names`. Returns its number.
fn split_off(entries: &mut ArrayOfTables, existing: Option<usize>, names: &[String]) -> usize {
    let mut new = Table::new();
    new["files"] = value(Array::new());
    if let Some(old) = existing.and_then(|entry| entries.get_mut(entry)) {
        let copied = old.iter().filter(|(key, _)| *key != "files");
        new.extend(copied.filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?))));
        match old.get_mut("exclude").and_then(Item::as_array_mut) {
            Some(list) => list.extend(names),
            None => {
                let names: Vec<_> = old
                    .get("exclude")
                    .and_then(Item::as_str)
                    .map(String::from)
                    .into_iter()
                    .chain(names.iter().cloned())
                    .collect();
                set(old, "exclude", one_to_a_line(&names).into());
            }
        }
    }
    entries.push(new);
    entries.len() - 1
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
