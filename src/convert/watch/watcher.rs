use std::{
    path::Path,
    sync::{
        Arc,
        mpsc::{self, Sender},
    },
    time::Duration,
};

use notify::{RecommendedWatcher, Watcher as _};

use super::{
    latest::Latest,
    worker::{Signal, Worker},
};
use crate::{
    Result,
    convert::{conversion::Conversion, fault::in_file, manifest},
};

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
    latest: Arc<Latest<Result<Conversion>>>,
    signals: Sender<Signal>,
}

impl Watcher {
    /// Starts watching. It stops when it is dropped.
    pub fn new(manifest: impl AsRef<Path>) -> Result<Self> {
        let manifest = manifest::locate(manifest.as_ref());
        manifest.with_file_name(".").metadata().map_err(in_file(&manifest))?;
        let (signals, inbox) = mpsc::channel();
        let events = signals.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                _ = events.send(Signal::Event(event));
            }
        };
        // The folders behind links are watched by their real paths.
        let config = notify::Config::default().with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(forward, config).map_err(in_file(&manifest))?;
        let latest = Arc::new(Latest::new());
        let outbox = Arc::clone(&latest);
        std::thread::spawn(move || Worker::new(manifest, watcher, inbox).run(&outbox));
        Ok(Self { latest, signals })
    }

    /// The newest outcome, if it has not been taken yet. Saves that change nothing give none.
    pub fn poll(&self) -> Option<Result<Conversion>> {
        self.wait(Duration::ZERO)
    }

    /// [`poll`](Self::poll), but it waits up to `timeout` for one.
    pub fn wait(&self, timeout: Duration) -> Option<Result<Conversion>> {
        self.latest.take(timeout)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
    }
}
