use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Result, limits};

/// Running totals, so that too much art is refused before it is all in memory.
#[derive(Default)]
pub(in crate::convert) struct Totals {
    frames: AtomicUsize,
    index_bytes: AtomicUsize,
}

impl Totals {
    pub fn are_past_limits(&self) -> bool {
        self.frames.load(Relaxed) > limits::FRAMES || self.index_bytes.load(Relaxed) > limits::INDEX_BYTES
    }

    pub(super) fn add_frames(&self, count: usize) -> Result<()> {
        limits::check(self.frames.fetch_add(count, Relaxed) + count, limits::FRAMES, "frames in a pack")
    }

    pub(super) fn add_index_bytes(&self, count: usize) -> Result<()> {
        limits::check(
            self.index_bytes.fetch_add(count, Relaxed) + count,
            limits::INDEX_BYTES,
            "bytes of indices in a pack",
        )
    }
}
