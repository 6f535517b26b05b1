//! The few folders that are watched. Each is watched once, because only Linux replaces a repeated watch.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use notify::RecursiveMode::{self, NonRecursive, Recursive};
use same_file::Handle;

use crate::{Result, convert::fault::in_file};

/// Past this many, folders that lie side by side are watched through the one above them.
const MOST: usize = 16;

pub struct Roots<W> {
    watcher: W,
    /// Each with the folder that was there when it was watched, if any was.
    watched: BTreeMap<PathBuf, (RecursiveMode, Option<Handle>)>,
}

impl<W: notify::Watcher> Roots<W> {
    pub fn new(watcher: W) -> Self {
        Self { watcher, watched: BTreeMap::new() }
    }

    /// Whether a root has been made, removed or replaced. Its watch tells nothing of the new folder.
    pub fn have_moved(&self) -> bool {
        self.watched.iter().any(|(root, (_, folder))| Handle::from_path(root).ok() != *folder)
    }

    /// Watches `folders` and no others. Gives whether any watch is new.
    pub fn cover(&mut self, folders: &BTreeSet<PathBuf>, home: &Path) -> Result<bool> {
        let wanted = roots(folders, home);
        self.watched.retain(|root, (mode, folder)| {
            let stays = wanted.get(root) == Some(mode) && Handle::from_path(root).ok() == *folder;
            if !stays && folder.is_some() {
                // A folder that was removed may have taken its watch with it.
                _ = self.watcher.unwatch(root);
            }
            stays
        });
        let kept = self.watched.len();
        for (root, mode) in wanted {
            if self.watched.contains_key(&root) {
                continue;
            }
            let folder = Handle::from_path(&root).ok();
            let outcome = if folder.is_some() { self.watcher.watch(&root, mode) } else { Ok(()) };
            self.watched.insert(root.clone(), (mode, folder.filter(|_| outcome.is_ok())));
            outcome.map_err(in_file(&root))?;
        }
        Ok(self.watched.len() > kept)
    }
}

/// The manifest's folder, `home`, and those above it can hold a whole build tree, so they are
/// watched without their subfolders for as long as that leaves few roots.
fn roots(folders: &BTreeSet<PathBuf>, home: &Path) -> BTreeMap<PathBuf, RecursiveMode> {
    let mut deepest = folders.iter().map(|folder| folder.components().count()).max().unwrap_or(0);
    loop {
        let mut roots = BTreeMap::<PathBuf, RecursiveMode>::new();
        for folder in folders {
            let root: PathBuf = folder.components().take(deepest).collect();
            let mode = if root == *folder { NonRecursive } else { Recursive };
            match roots.last_entry() {
                Some(mut above)
                    if root == *above.key() || (root.starts_with(above.key()) && !home.starts_with(above.key())) =>
                {
                    above.insert(Recursive);
                }
                _ => drop(roots.insert(root, mode)),
            }
        }
        if roots.len() <= MOST || deepest <= 1 {
            return roots;
        }
        deepest -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roots_of(folders: &[String]) -> Vec<(String, RecursiveMode)> {
        let roots = roots(&folders.iter().map(PathBuf::from).collect(), Path::new("/game"));
        roots.into_iter().map(|(root, mode)| (root.to_string_lossy().replace('\\', "/"), mode)).collect()
    }

    #[test]
    fn a_tree_is_one_root_and_the_manifests_folder_is_watched_alone() {
        let folders = ["/game", "/game/art", "/game/art/a/b", "/game/ui", "/palettes"].map(String::from);
        let expected = [
            ("/game", NonRecursive),
            ("/game/art", Recursive),
            ("/game/ui", NonRecursive),
            ("/palettes", NonRecursive),
        ];
        assert_eq!(roots_of(&folders), expected.map(|(root, mode)| (root.to_owned(), mode)));
    }

    #[test]
    fn a_thousand_folders_are_watched_through_the_one_above_them() {
        let folders: Vec<_> = (0..1000).map(|number| format!("/game/units/{number}")).chain(["/game".into()]).collect();
        assert_eq!(roots_of(&folders), [("/game".into(), NonRecursive), ("/game/units".into(), Recursive)]);
    }

    /// Keeps every watch that it is given, as macOS and Windows do.
    #[derive(Default)]
    struct Stacking(Vec<PathBuf>);

    impl notify::Watcher for Stacking {
        fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
            Ok(Self::default())
        }

        fn watch(&mut self, path: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.0.push(path.to_owned());
            Ok(())
        }

        fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
            self.0.remove(self.0.iter().position(|watched| watched == path).unwrap());
            Ok(())
        }

        fn kind() -> notify::WatcherKind {
            notify::WatcherKind::NullWatcher
        }
    }

    #[test]
    fn no_folder_is_ever_watched_twice() {
        let home = tempfile::tempdir().unwrap();
        let art = home.path().join("art");
        let (folders, mut roots) =
            (BTreeSet::from([home.path().to_owned(), art.clone()]), Roots::new(Stacking::default()));
        for _ in 0..3 {
            std::fs::create_dir(&art).unwrap();
            assert_eq!([(); 2].map(|()| roots.cover(&folders, home.path()).unwrap()), [true, false]);
            assert_eq!(roots.watcher.0, Vec::from_iter(folders.clone()));
            std::fs::remove_dir(&art).unwrap();
            assert!(roots.have_moved());
        }
    }
}
