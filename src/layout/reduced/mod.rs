//! Small copies of the frames that are drawn at under half their size, so that a pixel takes four
//! taps however many texels it covers.
//!
//! Indices cannot be averaged, so each is a picture of one frame in one look. They follow the looks
//! in the palette texture, as a hash table that `shaders/reduced.wgsl` searches:
//!
//! ```text
//! each chain's first picture | a picture: its key in two words, the next in its chain, its size, its colours | ...
//! ```

mod key;
mod paint;
mod wanted;

use foldhash::HashMap;

pub use self::{
    key::{Key, scale_class},
    wanted::{Request, Wanted},
};
use super::{fields::halves, store::Store};
use crate::Color;

/// The words before a picture's colours.
const HEADER: usize = 4;
const MOST_CHAINS: usize = 1 << 14;
/// A picture that none of so many draws has shown can be dropped.
const RECENT_DRAWS: u64 = 32;

#[derive(Debug, Default)]
pub struct Reduced {
    /// In palette entries.
    capacity: usize,
    /// Where each starts, or 0.
    chains: Vec<u32>,
    end: usize,
    pictures: HashMap<Key, Picture>,
    draws: u64,
}

#[derive(Debug)]
struct Picture {
    start: usize,
    len: usize,
    last_draw: u64,
    colors: paint::Version,
}

impl Reduced {
    pub fn new(capacity: usize) -> Self {
        let chains = vec![0; capacity.div_ceil(16).min(MOST_CHAINS)];
        Self { capacity, end: chains.len(), chains, ..Self::default() }
    }

    pub fn chain_count(&self) -> usize {
        self.chains.len()
    }

    /// Notes what a draw shows. If that does not fit, and starting afresh would help, gives the
    /// capacity to start with: twice what is in use, or the most that `allowed` makes of that.
    pub fn plan(&mut self, store: &Store, keys: &[Key], allowed: impl Fn(usize) -> usize) -> Option<usize> {
        self.draws += 1;
        let mut missing = 0;
        for key in keys {
            match self.pictures.get_mut(key) {
                Some(picture) => picture.last_draw = self.draws,
                None => missing += len_of(key.size(store)),
            }
        }
        if self.end + missing <= self.capacity {
            return None;
        }
        let recent = self.pictures.values().filter(|picture| picture.last_draw + RECENT_DRAWS > self.draws);
        let in_use: usize = recent.map(|picture| picture.len).sum();
        let capacity = allowed((in_use + missing) * 2);
        (capacity > self.capacity || in_use * 2 < self.end - self.chains.len()).then_some(capacity)
    }

    /// Paints the pictures that are missing or out of date, and gives how many of them it has room for.
    pub fn provide(&mut self, store: &Store, keys: &[Key], mut write: impl FnMut(usize, &[Color])) -> usize {
        let (mut painter, mut added) = (paint::Painter::new(store), Vec::new());
        for &key in keys {
            if let Some(picture) = self.pictures.get_mut(&key) {
                if !picture.colors.is_current(store, key) {
                    write(picture.start + HEADER, &painter.paint(key));
                    picture.colors = paint::Version::of(store, key);
                }
                continue;
            }
            let (start, size) = (self.end + added.len(), key.size(store));
            if start + len_of(size) <= self.capacity {
                let chain = key.hash_word() as usize % self.chains.len();
                let next = std::mem::replace(&mut self.chains[chain], start as u32);
                added.extend([key.frame, key.row, next, halves(size)].map(Color::from_bits));
                added.extend(painter.paint(key));
                let colors = paint::Version::of(store, key);
                self.pictures.insert(key, Picture { start, len: len_of(size), last_draw: self.draws, colors });
            }
        }
        if !added.is_empty() {
            write(0, bytemuck::cast_slice(&self.chains));
            write(self.end, &added);
            self.end += added.len();
        }
        keys.iter().filter(|key| self.pictures.contains_key(key)).count()
    }
}

fn len_of([width, height]: [u16; 2]) -> usize {
    HEADER + usize::from(width) * usize::from(height)
}
