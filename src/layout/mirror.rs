use super::{
    atlas, frames,
    loaded::Loaded,
    palette::Sections,
    rows::Rows,
    store::Store,
    texture::{Change, Limits, Size, Table},
};
use crate::Pack;

/// What one device has been given of a [`Store`]. A new one has been given nothing, which is also
/// how to recover from a lost device.
#[derive(Debug, Default)]
pub struct Mirror {
    packs_serial: u32,
    /// The serial of each pack in the atlas.
    in_atlas: Vec<u32>,
    atlas: Size,
    frames: Size,
    frame_count: usize,
    rows: Rows,
}

/// Twin of `PalswapLayout` in `shaders/lookup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    ranges_start: u32,
    row_len: u32,
    cycling_start: u32,
    cycling_len: u32,
    page_height: u32,
    inverse_page_height: f32,
    frame_count: u32,
    spare: u32,
}

impl Mirror {
    /// Calls `apply` with each change that brings the device up to date. Changes to the store pile
    /// up until then, so many new looks take one write.
    pub fn update(&mut self, store: &Store, mut apply: impl FnMut(Change<'_>)) {
        let has_new_packs = std::mem::replace(&mut self.packs_serial, store.packs_serial) != store.packs_serial;
        if has_new_packs {
            self.update_atlas(store, &mut apply);
            let records = frames::records(&store.loaded, store.sections);
            (self.frame_count, self.frames) = (records.len(), Size::of(records.len() * 2, 1));
            self.frames.fill(Table::Frames, records.into_flattened(), &mut apply);
        }
        if self.rows.update(store, has_new_packs, &mut apply) {
            let (sections, page_height) = (store.sections, self.atlas.0[1]);
            let uniform = Uniform {
                ranges_start: (sections.row_start(0) - sections.row) as u32,
                row_len: sections.row as u32,
                cycling_start: self.rows.cycling_start(store) as u32,
                cycling_len: sections.cycling as u32,
                page_height,
                inverse_page_height: 1.0 / page_height as f32,
                frame_count: self.frame_count as u32,
                spare: 0,
            };
            apply(Change::Uniform(bytemuck::bytes_of(&uniform)));
        }
    }

    /// The size of the device's three textures, padding and spare rows included.
    pub fn texture_bytes(&self) -> u64 {
        bytes_of([self.atlas, self.frames, self.rows.size])
    }

    /// What [`texture_bytes`](Self::texture_bytes) is for `pack` alone, with the default look.
    pub fn texture_bytes_of(pack: &Pack) -> u64 {
        let loaded = Loaded::new(pack);
        let frames = Size::of(loaded.new_slots(None) * 2, 1);
        bytes_of([
            Size::paged(loaded.atlas_words, Limits::WEBGL2),
            frames,
            Size::of(Sections::default().with(&loaded).len(1), 1),
        ])
    }

    /// Bytes of colour written so far.
    pub fn palette_bytes_written(&self) -> u64 {
        self.rows.uploaded
    }

    /// Whether the atlas has several pages, which a draw's [`Variant`](super::Variant) must know.
    pub fn is_paged(&self) -> bool {
        self.atlas.0[2] > 1
    }

    fn update_atlas(&mut self, store: &Store, apply: &mut impl FnMut(Change<'_>)) {
        let words_in = |packs: &[Loaded]| packs.iter().map(|loaded| loaded.atlas_words).sum::<usize>();
        let (serials, len) = (Vec::from_iter(store.loaded.iter().map(|loaded| loaded.serial)), words_in(&store.loaded));
        if !self.in_atlas.is_empty() && serials.starts_with(&self.in_atlas) && len <= self.atlas.texels() {
            let (old, new) = store.loaded.split_at(self.in_atlas.len());
            self.atlas.write(Table::Atlas, words_in(old), &words(new, words_in(new)), apply);
        } else {
            // A game that has loaded a second pack may load more, and those then need only their own upload.
            let spare = if serials.len() > 1 { len / 8 } else { 0 };
            self.atlas = Size::paged((len + spare).min(store.limits.atlas_words()).max(len), store.limits);
            self.atlas.fill(Table::Atlas, words(&store.loaded, self.atlas.texels()), apply);
        }
        self.in_atlas = serials;
    }
}

/// The packs end to end, and then zeros up to `len`.
fn words(packs: &[Loaded], len: usize) -> Vec<u32> {
    let (mut words, mut start) = (vec![0; len], 0);
    for loaded in packs {
        atlas::fill(&mut words[start..], &loaded.pack, &loaded.addresses);
        start += loaded.atlas_words;
    }
    words
}

fn bytes_of(sizes: [Size; 3]) -> u64 {
    let tables = [Table::Atlas, Table::Frames, Table::Palette];
    sizes.iter().zip(tables).map(|(size, table)| size.texels() as u64 * table.texel_bytes() as u64).sum()
}
