//! Finding files by pattern.

use std::{
    collections::{BTreeSet, VecDeque},
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    listing::{self, Item, Listing},
    paths,
};
use crate::{Error, Result, convert::fault::in_file};

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// A file that matched.
#[derive(Clone, Debug)]
pub(in crate::convert) struct Found {
    /// Its path from the root, with `/` between folders.
    pub name: String,
    pub path: PathBuf,
    /// Whether a wildcard found it, rather than its own name.
    pub by_wildcard: bool,
}

/// Matches patterns below a root, reading each folder once.
pub(in crate::convert) struct Finder {
    root: PathBuf,
    listings: HashMap<PathBuf, Rc<Listing>>,
    /// The folders that a wildcard looked in, the palette files, and the folders that lacked a file.
    pub inputs: BTreeSet<PathBuf>,
}

impl Found {
    fn child(&self, item: &Item, by_wildcard: bool) -> Self {
        Self {
            name: [&*self.name, &item.name, if item.is_folder { "/" } else { "" }].concat(),
            path: self.path.join(&item.on_disk),
            by_wildcard: self.by_wildcard || by_wildcard,
        }
    }

    fn parent(&self) -> Self {
        Self { name: format!("{}../", self.name), path: self.path.join(".."), ..*self }
    }
}

impl Finder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), listings: HashMap::default(), inputs: BTreeSet::new() }
    }

    /// A finder for the patterns of the manifest at `path`.
    pub fn beside(path: &Path) -> Self {
        Self::new(paths::folder_of(path))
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
            match listing.named(part).first() {
                _ if *part == ".." => at = at.parent(),
                Some(item) if item.is_folder => at = at.child(item, false),
                _ => {
                    self.inputs.insert(at.path.join("."));
                    let names = listing.items.iter().map(|item| item.name.as_str());
                    return Err(Error::unknown("file or folder", part, names)
                        .about(format_args!("no file matches `{pattern}`")));
                }
            }
        }
        Err(Error::Input(format!("no file matches `{pattern}`; `folder/**/*.png` takes every PNG below a folder")))
    }

    /// The files that a pattern matches from the folder of `file`. `{stem}` in it is that file's name with no extension.
    pub fn near(&mut self, file: &Found, pattern: &str) -> Result<Vec<Found>> {
        let folder = &file.name[..file.name.rfind('/').map_or(0, |slash| slash + 1)];
        let pattern = pattern.replace("{stem}", &glob::Pattern::escape(paths::stem(&file.name)));
        let parts: Vec<_> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let start = Found { name: folder.into(), path: paths::folder_of(&file.path).into(), by_wildcard: false };
        let mut found = Vec::new();
        self.walk(&start, &parts, &mut found)?;
        if found.is_empty() {
            // One may yet be added.
            let folders = start.path.join(&pattern);
            self.inputs.extend(folders.ancestors().map(|folder| folder.join(".")).find(|folder| folder.is_dir()));
        }
        found.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(found)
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
        let (root, rest) = paths::split_root(pattern);
        let mut parts: Vec<_> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        parts.dedup_by(|a, b| *a == "**" && *b == "**");
        if parts.last() == Some(&"**") {
            parts.push("*");
        }
        let path = if root.is_empty() { self.root.clone() } else { root.into() };
        (Found { name: root.into(), path, by_wildcard: false }, parts)
    }

    fn walk(&mut self, at: &Found, parts: &[&str], found: &mut Vec<Found>) -> Result<()> {
        let (part, rest) = match parts {
            [] => return Ok(()),
            ["..", rest @ ..] => return self.walk(&at.parent(), rest, found),
            ["**", rest @ ..] => return self.folders_below(at)?.iter().try_for_each(|at| self.walk(at, rest, found)),
            [part, rest @ ..] => (*part, rest),
        };
        let listing = self.list(&at.path)?;
        // A name is taken literally if it can be, because brackets are common in real ones.
        let named = listing.named(part);
        let by_wildcard = named.is_empty() && part.contains(WILDCARDS);
        if by_wildcard {
            self.inputs.insert(at.path.join("."));
        }
        for item in if by_wildcard { matching(&listing, part)? } else { named.iter().collect() } {
            match (item.is_folder, rest.is_empty()) {
                (true, false) => self.walk(&at.child(item, by_wildcard), rest, found)?,
                (false, true) => found.push(at.child(item, by_wildcard)),
                _ => {}
            }
        }
        Ok(())
    }

    /// `top` and the folders inside it. Links are followed last, and a folder that holds any is
    /// entered only once, so that links among folders cannot multiply the work.
    fn folders_below(&mut self, top: &Found) -> Result<Vec<Found>> {
        let (mut folders, mut entered) = (Vec::new(), HashSet::default());
        let mut starts = VecDeque::from([Found { by_wildcard: true, ..top.clone() }]);
        while let Some(start) = starts.pop_front() {
            let mut level = vec![start];
            while !level.is_empty() {
                self.list_ahead(&level);
                for folder in std::mem::take(&mut level) {
                    let listing = self.list(&folder.path)?;
                    if listing.links_to_folders && !entered.insert(fs::canonicalize(folder.path.join(".")).ok()) {
                        continue;
                    }
                    for item in listing.items.iter().filter(|item| item.is_folder && !item.key.starts_with('.')) {
                        let child = folder.child(item, true);
                        if !item.is_link {
                            level.push(child);
                        } else if !leads_back(&folder.path, &child.path) {
                            starts.push_back(child);
                        }
                    }
                    self.inputs.insert(folder.path.join("."));
                    folders.push(folder);
                }
            }
        }
        Ok(folders)
    }

    /// Reads folders in parallel. One that fails is left for `list` to report.
    fn list_ahead(&mut self, folders: &[Found]) {
        let unread: Vec<_> = folders.iter().map(|at| &at.path).filter(|at| !self.listings.contains_key(*at)).collect();
        let read: Vec<_> =
            unread.into_par_iter().filter_map(|folder| Some((folder, Listing::read(folder).ok()?))).collect();
        self.listings.extend(read.into_iter().map(|(folder, listing)| (folder.clone(), Rc::new(listing))));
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

/// The items that one part of a pattern matches.
fn matching<'a>(listing: &'a Listing, part: &str) -> Result<Vec<&'a Item>> {
    let key = listing::key(part);
    let pattern =
        glob::Pattern::new(&key).map_err(|error| Error::Input(format!("`{part}` is not a pattern: {}", error.msg)))?;
    // The commonest pattern by far needs no backtracking.
    let suffix = key.strip_prefix('*').filter(|suffix| !suffix.contains(WILDCARDS));
    let matches = |item: &&Item| {
        let is_shown = !item.key.starts_with('.') || part.starts_with('.');
        is_shown && suffix.map_or_else(|| pattern.matches(&item.key), |suffix| item.key.ends_with(suffix))
    };
    let prefix = key.split(WILDCARDS).next().unwrap_or_default();
    Ok(listing.starting_with(prefix).iter().filter(matches).collect())
}

/// Whether a link goes to a folder that the walk is already inside.
fn leads_back(folder: &Path, link: &Path) -> bool {
    let Ok(target) = fs::canonicalize(link) else { return true };
    folder.ancestors().any(|above| fs::canonicalize(above.join(".")).is_ok_and(|above| above.starts_with(&target)))
}
