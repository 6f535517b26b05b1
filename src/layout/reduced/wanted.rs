//! What a batch has in sight, whatever the zoom.

use foldhash::HashMap;

use super::key::{Key, scale_class};
use crate::layout::{
    record::{Extent, Record},
    sprites::GROUP,
    store::Store,
};

/// Each group is read once, when it is first seen zoomed out, so a static batch pans for free.
#[derive(Debug, Default)]
pub struct Wanted {
    is_read: Vec<bool>,
    groups_read: usize,
    /// How many sprites have each slot, row and class of scale.
    shown: HashMap<(u32, u32, [u16; 2]), usize>,
    /// Whether any sprite needs its own texels: a picture knows no crop, and no ranges for a tint.
    needs_texels: bool,
}

/// What a draw asks for.
pub struct Request {
    /// In order.
    pub keys: Vec<Key>,
    /// Whether those serve every sprite.
    pub is_whole: bool,
    /// Whether it could do without: a tap for each texel would cost little, and give the exact mean.
    pub is_light: bool,
}

/// Less than one chunk of a tile map is likely to have.
const FEW_TEXELS: usize = 50_000;

impl Wanted {
    pub fn clear(&mut self) {
        self.is_read.clear();
        self.shown.clear();
        (self.groups_read, self.needs_texels) = (0, false);
    }

    pub fn add_groups(&mut self, lists: &[Vec<Record>; 4], groups: &[u16]) {
        // What the camera has left behind must not keep its pictures for good.
        if self.groups_read > groups.len() * 2 {
            self.clear();
        }
        self.is_read.resize(lists[0].len() / GROUP, false);
        for group in groups.iter().map(|&group| usize::from(group)) {
            if std::mem::replace(&mut self.is_read[group], true) {
                continue;
            }
            self.groups_read += 1;
            for sprite in (group * GROUP..(group + 1) * GROUP).filter_map(|place| Extent::read(lists, place)) {
                if sprite.needs_texels {
                    self.needs_texels = true;
                } else {
                    *self.shown.entry((sprite.slot, sprite.row, sprite.scale.map(scale_class))).or_default() += 1;
                }
            }
        }
    }

    /// `zoom` is a class.
    pub fn request(&self, store: &Store, zoom: u16, is_linear: bool) -> Request {
        let (mut keys, mut is_whole, mut texels) = (Vec::new(), !self.needs_texels, 0usize);
        for (&(slot, row, scale), &count) in &self.shown {
            let Some(art) = store.art(slot) else { continue };
            match Key::new(slot, row, scale, zoom, is_linear) {
                Some(key) => {
                    keys.push(key);
                    texels = texels.saturating_add(art.image.area().saturating_mul(count));
                }
                None => is_whole = false,
            }
        }
        keys.sort_unstable();
        keys.dedup();
        Request { is_light: texels <= FEW_TEXELS && !keys.iter().any(|key| key.is_past_the_taps()), keys, is_whole }
    }
}
