//! Finding files by pattern, whatever their letter case.

use std::{
    collections::{BTreeSet, HashMap},
    fs, io,
    path::{Path, PathBuf},
    rc::Rc,
};

use rayon::prelude::*;

use crate::{Error, Result, convert::in_file};

/// A file that matched.
#[derive(Clone)]
pub(in crate::convert) struct Found {
    /// Its path from the root, with `/` between folders.
    pub name: String,
    pub path: PathBuf,
}

/// Matches patterns below a root, reading each folder once.
pub(in crate::convert) struct Finder {
    root: PathBuf,
    listings: HashMap<PathBuf, Rc<Listing>>,
    inputs: BTreeSet<PathBuf>,
}

/// A folder's entries, in order of their names in lower case.
struct Listing(Vec<Item>);

impl Listing {
    fn read(folder: &Path) -> io::Result<Self> {
        let item = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let is_folder = if kind.is_symlink() { entry.path().is_dir() } else { kind.is_dir() };
            Ok(Item { lower: name.to_string_lossy().to_lowercase(), name, is_folder, is_link: kind.is_symlink() })
        };
        let mut items = fs::read_dir(folder.join("."))?.map(item).collect::<io::Result<Vec<_>>>()?;
        items.sort_unstable_by(|a, b| a.lower.cmp(&b.lower));
        Ok(Self(items))
    }

    fn named(&self, lower: &str) -> &[Item] {
        let rest = &self.0[self.0.partition_point(|item| *item.lower < *lower)..];
        &rest[..rest.partition_point(|item| item.lower == lower)]
    }
}

struct Item {
    lower: String,
    name: std::ffi::OsString,
    is_folder: bool,
    is_link: bool,
}

impl Finder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), listings: HashMap::new(), inputs: BTreeSet::new() }
    }

    /// A finder for the patterns of the manifest at `path`.
    pub fn beside(path: &Path) -> Self {
        Self::new(path.parent().unwrap_or(Path::new("")))
    }

    /// The folders that a wildcard looked in, and the palette files.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter()
    }

    /// Every folder that has been read.
    #[cfg(feature = "watch")]
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.listings.keys()
    }

    /// The files that match, sorted by name. There may be none.
    pub fn matches(&mut self, pattern: &str) -> Result<Vec<Found>> {
        let (start, parts) = self.split(pattern);
        let mut found = Vec::new();
        self.walk(&start, &parts, &mut found)?;
        found.sort_by(|a, b| a.name.cmp(&b.name));
        found.dedup_by(|a, b| a.name == b.name);
        Ok(found)
    }

    /// The files that match, or an error that suggests the nearest name where the pattern went wrong.
    pub fn require(&mut self, pattern: &str) -> Result<Vec<Found>> {
        let found = self.matches(pattern)?;
        if !found.is_empty() {
            return Ok(found);
        }
        let (mut at, parts) = self.split(pattern);
        for part in parts.iter().take_while(|part| !part.contains(['*', '?'])) {
            let listing = self.list(&at.path)?;
            match listing.named(&part.to_lowercase()).first() {
                _ if *part == ".." => at.path.push(part),
                Some(item) if item.is_folder => at.path.push(&item.name),
                _ => {
                    let names = listing.0.iter().filter_map(|item| item.name.to_str());
                    return Err(Error::unknown("file or folder", part, names)
                        .about(format_args!("no file matches `{pattern}`")));
                }
            }
        }
        Err(Error::Input(format!("no file matches `{pattern}`; `folder/**/*.png` takes every PNG below a folder")))
    }

    /// The one file at `path`.
    pub fn file(&mut self, path: &str) -> Result<PathBuf> {
        match <[Found; 1]>::try_from(self.require(path)?) {
            Ok([found]) => {
                self.inputs.insert(found.path.clone());
                Ok(found.path)
            }
            Err(many) => Err(Error::Input(format!("`{path}` matches {} files, not one", many.len()))),
        }
    }

    fn split<'a>(&self, pattern: &'a str) -> (Found, Vec<&'a str>) {
        let root_len = if Path::new(pattern).has_root() { pattern.find('/').map_or(0, |slash| slash + 1) } else { 0 };
        let (root, rest) = pattern.split_at(root_len);
        let mut parts: Vec<_> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        parts.dedup_by(|a, b| *a == "**" && *b == "**");
        if parts.last() == Some(&"**") {
            parts.push("*");
        }
        let path = if root.is_empty() { self.root.clone() } else { root.into() };
        (Found { name: root.into(), path }, parts)
    }

    fn walk(&mut self, at: &Found, parts: &[&str], found: &mut Vec<Found>) -> Result<()> {
        let Some((&part, rest)) = parts.split_first() else { return Ok(()) };
        let child = |name: &std::ffi::OsStr, slash| Found {
            name: [&at.name, &*name.to_string_lossy(), slash].concat(),
            path: at.path.join(name),
        };
        if part == ".." {
            return self.walk(&child(part.as_ref(), "/"), rest, found);
        }
        let listing = self.list(&at.path)?;
        let lower = part.to_lowercase();
        // A name is taken literally if it can be, because brackets are common in real ones.
        let items: Vec<&Item> = match listing.named(&lower) {
            same if same.iter().any(|item| item.name == part) => same.iter().filter(|item| item.name == part).collect(),
            same @ [_, ..] => same.iter().collect(),
            [] if !part.contains(['*', '?', '[']) => Vec::new(),
            [] if part == "**" => {
                self.inputs.insert(at.path.join("."));
                listing.0.iter().filter(|item| !item.lower.starts_with('.')).collect()
            }
            [] => {
                self.inputs.insert(at.path.join("."));
                let pattern = glob::Pattern::new(&lower);
                let pattern =
                    pattern.map_err(|error| Error::Input(format!("`{part}` is not a pattern: {}", error.msg)))?;
                // The commonest pattern by far needs no backtracking.
                let suffix = lower.strip_prefix('*').filter(|suffix| !suffix.contains(['*', '?', '[']));
                let is_shown = |name: &str| !name.starts_with('.') || part.starts_with('.');
                let matches = |name: &str| {
                    is_shown(name) && suffix.map_or_else(|| pattern.matches(name), |suffix| name.ends_with(suffix))
                };
                listing.0.iter().filter(|item| matches(&item.lower)).collect()
            }
        };
        if part == "**" {
            self.walk(at, rest, found)?;
            self.list_ahead(
                items.iter().filter(|item| item.is_folder && !item.is_link).map(|item| at.path.join(&item.name)),
            );
        }
        for item in items {
            match (item.is_folder, part == "**", rest.is_empty()) {
                (true, true, _) if item.is_link && leads_back(&at.path, &at.path.join(&item.name)) => {}
                (true, true, _) => self.walk(&child(&item.name, "/"), parts, found)?,
                (true, false, false) => self.walk(&child(&item.name, "/"), rest, found)?,
                (false, false, true) => found.push(child(&item.name, "")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads folders in parallel. One that fails is left for `list` to report.
    fn list_ahead(&mut self, folders: impl Iterator<Item = PathBuf>) {
        let unread: Vec<_> = folders.filter(|folder| !self.listings.contains_key(folder)).collect();
        let read: Vec<_> =
            unread.into_par_iter().filter_map(|folder| Some((Listing::read(&folder).ok()?, folder))).collect();
        self.listings.extend(read.into_iter().map(|(listing, folder)| (folder, Rc::new(listing))));
    }

    fn list(&mut self, folder: &Path) -> Result<Rc<Listing>> {
        if let Some(listing) = self.listings.get(folder) {
            return Ok(Rc::clone(listing));
        }
        let listing = Rc::new(Listing::read(folder).map_err(in_file(folder))?);
        self.listings.insert(folder.to_owned(), Rc::clone(&listing));
        Ok(listing)
    }
}

/// Whether a link goes to a folder that the walk is already inside.
fn leads_back(folder: &Path, link: &Path) -> bool {
    let Ok(target) = fs::canonicalize(link) else { return true };
    folder.ancestors().any(|above| fs::canonicalize(above.join(".")).is_ok_and(|above| above.starts_with(&target)))
}
