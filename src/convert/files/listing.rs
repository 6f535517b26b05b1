//! A folder's entries, by names that ignore letter case and how accents are stored.

use std::{ffi::OsString, fs, io, path::Path};

use unicode_normalization::UnicodeNormalization;

/// In order of their keys.
pub(super) struct Listing {
    pub items: Vec<Item>,
    pub links_to_folders: bool,
}

pub(super) struct Item {
    pub key: String,
    /// The same on every system.
    pub name: String,
    pub on_disk: OsString,
    pub is_folder: bool,
    pub is_link: bool,
}

/// With each accent joined to its letter. macOS stores them apart.
pub(in crate::convert) fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// What names are matched by.
pub(super) fn key(name: &str) -> String {
    composed(name).to_lowercase()
}

impl Listing {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut items = Vec::new();
        for entry in fs::read_dir(folder.join("."))? {
            let entry = entry?;
            let (on_disk, kind) = (entry.file_name(), entry.file_type()?);
            let is_folder = if kind.is_symlink() { entry.path().is_dir() } else { kind.is_dir() };
            let name = composed(&on_disk.to_string_lossy());
            items.push(Item { key: name.to_lowercase(), name, on_disk, is_folder, is_link: kind.is_symlink() });
        }
        items.sort_unstable_by(|a, b| (&a.key, &a.name).cmp(&(&b.key, &b.name)));
        // Two files that differ only in how an accent is stored must stay two.
        for twins in items.chunk_by_mut(|a, b| a.name == b.name).filter(|twins| twins.len() > 1) {
            twins.iter_mut().for_each(|item| item.name = item.on_disk.to_string_lossy().into());
        }
        Ok(Self { links_to_folders: items.iter().any(|item| item.is_folder && item.is_link), items })
    }

    /// The items called `name`: the one that is spelt exactly so, if there is one.
    pub fn named(&self, name: &str) -> &[Item] {
        let key = key(name);
        let same = self.starting_with(&key);
        let same = &same[..same.partition_point(|item| item.key == key)];
        let exact = |name: &str| same.iter().position(|item| item.name == name);
        exact(name).or_else(|| exact(&composed(name))).map_or(same, |place| &same[place..=place])
    }

    pub fn starting_with(&self, key: &str) -> &[Item] {
        let rest = &self.items[self.items.partition_point(|item| *item.key < *key)..];
        &rest[..rest.partition_point(|item| item.key.starts_with(key))]
    }
}
