use std::{
    path::PathBuf,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use notify::{EventKind, RecommendedWatcher, event::ModifyKind};

use super::{inputs::Inputs, latest::Latest, roots::Roots};
use crate::{
    Result,
    convert::{
        conversion::Conversion,
        converter::Converter,
        files::{Finder, paths},
    },
};

/// A save is often several writes, so converting waits for this much quiet, up to a point.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often it looks whether a watched folder has been replaced.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

pub enum Signal {
    Event(notify::Result<notify::Event>),
    Stop,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Change {
    None,
    /// Some other file came or went, which the patterns may now match.
    Names,
    Input,
}

pub struct Worker {
    manifest: PathBuf,
    roots: Roots<RecommendedWatcher>,
    inputs: Inputs,
    signals: Receiver<Signal>,
}

impl Worker {
    pub fn new(manifest: PathBuf, watcher: RecommendedWatcher, signals: Receiver<Signal>) -> Self {
        Self { manifest, roots: Roots::new(watcher), inputs: Inputs::default(), signals }
    }

    pub fn run(mut self, latest: &Latest<Result<Conversion>>) {
        let (mut next, mut last_summary) = (Some(Change::Input), None);
        while let Some(change) = next {
            let old_files = self.inputs.files.clone();
            let converter = self.list_and_watch();
            if change == Change::Input || converter.is_err() || self.inputs.files != old_files {
                let outcome = converter.and_then(|converter| converter.run());
                let summary = outcome.as_ref().map(|conversion| (conversion.pack.id(), conversion.warning()));
                let summary = Some(summary.map_err(Clone::clone));
                if summary != last_summary {
                    last_summary = summary;
                    latest.put(outcome);
                }
            }
            next = self.next_change();
        }
    }

    fn list_and_watch(&mut self) -> Result<Converter> {
        loop {
            let mut finder = Finder::beside(&self.manifest);
            let converter = Converter::read(&self.manifest, &mut finder);
            self.inputs = match &converter {
                Ok(converter) => Inputs::new(converter.inputs()),
                Err(_) => Inputs::new(finder.inputs.into_iter().chain([self.manifest.clone()])),
            };
            let home = paths::real(&self.manifest.with_file_name(".")).unwrap_or_default();
            // A folder may have changed between being read and being watched.
            if !self.roots.cover(&self.inputs.folders, &home)? {
                return converter;
            }
        }
    }

    /// Waits for a change, and then for quiet. `None` means stop.
    fn next_change(&self) -> Option<Change> {
        let (mut change, mut looked) = (Change::None, Instant::now());
        while change == Change::None {
            change = self.receive(LOOK_AGAIN)?;
            if looked.elapsed() >= LOOK_AGAIN {
                looked = Instant::now();
                if self.roots.have_moved() {
                    change = Change::Input;
                }
            }
        }
        let (first, mut last) = (Instant::now(), Instant::now());
        while last.elapsed() < QUIET && first.elapsed() < LONGEST_WAIT {
            match self.receive(QUIET.saturating_sub(last.elapsed()))? {
                Change::None => {}
                Change::Names if change == Change::Input => {}
                more => (change, last) = (more, Instant::now()),
            }
        }
        Some(if self.roots.have_moved() { Change::Input } else { change })
    }

    fn receive(&self, timeout: Duration) -> Option<Change> {
        let event = match self.signals.recv_timeout(timeout) {
            Ok(Signal::Stop) => return None,
            Ok(Signal::Event(Ok(event))) if !event.need_rescan() => event,
            // Events have been lost.
            Ok(Signal::Event(_)) => return Some(Change::Input),
            Err(_) => return Some(Change::None),
        };
        let is_input = |path: &PathBuf| self.inputs.files.contains(path);
        Some(match event.kind {
            EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_) | ModifyKind::Any) => {
                if event.paths.iter().any(is_input) { Change::Input } else { Change::None }
            }
            _ if event.paths.iter().any(|path| self.inputs.include(path)) => Change::Input,
            _ => Change::Names,
        })
    }
}
