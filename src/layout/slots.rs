//! Places in the frame table.

use super::hold::Hold;
use crate::{Result, limits};

#[derive(Debug, Default)]
pub struct Slots {
    /// How many have ever been given out.
    len: usize,
    /// From high to low.
    free: Vec<u32>,
    /// Those of unloaded packs. A batch that still has one must draw nothing, not another frame.
    retired: Vec<(Hold, Vec<u32>)>,
}

impl Slots {
    /// Fails unless so many can be taken.
    pub fn check_room(&mut self, count: usize) -> Result<()> {
        self.free.extend(self.retired.extract_if(.., |(hold, _)| !hold.is_held()).flat_map(|(_, slots)| slots));
        self.free.sort_unstable_by(|a, b| b.cmp(a));
        limits::check(self.len + count.saturating_sub(self.free.len()), limits::LOADED_FRAMES, "frames in a renderer")
    }

    /// One more than the highest.
    pub fn end(&self) -> usize {
        self.len
    }

    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.len += 1;
            self.len as u32 - 1
        })
    }

    pub fn retire(&mut self, hold: Hold, slots: Vec<u32>) {
        self.retired.push((hold, slots));
    }
}
