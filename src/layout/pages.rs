//! Keeping one device's atlas up to date.

use std::collections::HashMap;

use super::{
    atlas,
    loaded::Loaded,
    store::Store,
    texture::{Change, Size, Table},
};

/// Recorded draws may still read what is there, so a pack that goes leaves a hole, and one that comes
/// goes at the end. The atlas is made anew when it is full, or a quarter empty.
#[derive(Debug, Default)]
pub struct Pages {
    pub size: Size,
    /// The first word of each pack, by its serial.
    starts: HashMap<u32, usize>,
    end: usize,
}

impl Pages {
    pub fn start_of(&self, loaded: &Loaded) -> usize {
        self.starts[&loaded.serial]
    }

    pub fn update(&mut self, store: &Store, apply: &mut impl FnMut(Change<'_>)) {
        let new: Vec<_> = store.loaded.iter().filter(|loaded| !self.starts.contains_key(&loaded.serial)).collect();
        let added: usize = new.iter().map(|loaded| loaded.atlas_words).sum();
        let (live, room) = (store.loaded.iter().map(|loaded| loaded.atlas_words).sum::<usize>(), self.size.texels());
        if room > 0 && self.end + added <= room && live >= room - room / 4 {
            let (start, words) = (self.end, self.append(new, added));
            return self.size.write(Table::Atlas, start, &words, apply);
        }
        // A game that has loaded a second pack may load more, and those then need only their own upload.
        let spare = if store.loaded.len() > 1 { live / 8 } else { 0 };
        let size = Size::paged((live + spare).min(store.limits.atlas_words()).max(live), store.limits);
        *self = Self { size, ..Self::default() };
        size.fill(Table::Atlas, self.append(&store.loaded, size.texels()), apply);
    }

    /// Gives the packs' words, and then zeros up to `len`.
    fn append<'a>(&mut self, packs: impl IntoIterator<Item = &'a Loaded>, len: usize) -> Vec<u32> {
        let (mut words, first) = (vec![0; len], self.end);
        for loaded in packs {
            atlas::fill(&mut words[self.end - first..], &loaded.pack, &loaded.addresses);
            self.starts.insert(loaded.serial, self.end);
            self.end += loaded.atlas_words;
        }
        words
    }
}
