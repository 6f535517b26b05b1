use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use notify::Watcher as _;

use super::{
    Conversion, in_file,
    manifest::{self, Finder},
};
use crate::Result;

/// A save is often several writes, so converting waits for this much quiet, up to a point.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Converts a manifest's art on another thread: once at the start, and again whenever it is saved.
///
/// ```no_run
/// # fn frame(pack: &mut palswap::Pack) -> palswap::Result<()> {
/// let watcher = palswap::convert::Watcher::new("assets/palswap.toml")?;
/// // In each frame:
/// match watcher.poll() {
///     Some(Ok(conversion)) => pack.update(conversion.pack), // then `renderer.load(pack)`
///     Some(Err(error)) => eprintln!("{error}"),             // the last good art stays
///     None => {}
/// }
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Watcher {
    outcomes: Receiver<Result<Conversion>>,
    signals: Sender<Signal>,
}

enum Signal {
    Changed,
    Stop,
}

impl Watcher {
    /// Starts watching. It stops when it is dropped.
    pub fn new(manifest: impl AsRef<Path>) -> Result<Self> {
        let manifest = manifest::locate(manifest.as_ref());
        let ((signals, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let changes = signals.clone();
        let folders = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = changes.send(Signal::Changed);
            }
        });
        let mut folders = folders.map_err(in_file(&manifest))?;
        // Editors save by renaming over a file, which only a watch on its folder sees.
        let home = manifest.with_file_name(".");
        folders.watch(&home, notify::RecursiveMode::NonRecursive).map_err(in_file(&manifest))?;
        let worker = Worker { manifest, folders, watched: BTreeSet::new() };
        std::thread::spawn(move || worker.run(&inbox, &outbox));
        Ok(Self { outcomes, signals })
    }

    /// The oldest outcome that has not been taken yet. Saves that change nothing give none.
    pub fn poll(&self) -> Option<Result<Conversion>> {
        self.outcomes.try_recv().ok()
    }

    /// [`poll`](Self::poll), but it waits up to `timeout` for one.
    pub fn wait(&self, timeout: Duration) -> Option<Result<Conversion>> {
        self.outcomes.recv_timeout(timeout).ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
    }
}

struct Worker {
    manifest: PathBuf,
    folders: notify::RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Signal>, outbox: &Sender<Result<Conversion>>) -> Option<()> {
        let mut last = None;
        loop {
            let outcome = self.convert();
            let summary = Some(outcome.as_ref().map(|conversion| conversion.pack.id()).map_err(Clone::clone));
            if summary != last {
                last = summary;
                outbox.send(outcome).ok()?;
            }
            let mut signal = inbox.recv().ok();
            let start = Instant::now();
            while let Some(Signal::Changed) = signal {
                signal = inbox
                    .recv_timeout(QUIET)
                    .ok()
                    .filter(|next| matches!(next, Signal::Stop) || start.elapsed() < LONGEST_WAIT);
            }
            if let Some(Signal::Stop) = signal {
                return None;
            }
        }
    }

    fn convert(&mut self) -> Result<Conversion> {
        loop {
            let mut finder = Finder::beside(&self.manifest);
            let converter = manifest::read(&self.manifest, &mut finder);
            // The real path finds a file behind a link.
            let files = converter.iter().flat_map(|converter| converter.inputs()).filter(|path| path.is_symlink());
            let targets = files.filter_map(|link| Some(link.canonicalize().ok()?.parent()?.to_owned()));
            let folders: BTreeSet<_> = finder.folders().map(|folder| folder.join(".")).chain(targets).collect();
            // Each is watched anew, because one that was deleted and made again has lost its watch.
            for folder in &folders {
                self.folders.watch(folder, notify::RecursiveMode::NonRecursive).map_err(in_file(folder))?;
            }
            // A folder may have changed between being read and being watched.
            if folders.is_subset(&std::mem::replace(&mut self.watched, folders.clone())) {
                return converter?.run();
            }
        }
    }
}
