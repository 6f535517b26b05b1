use super::{
    frames,
    loaded::Loaded,
    pages::Pages,
    palette::Sections,
    rows::Rows,
    store::Store,
    texture::{Change, Limits, Size, Table},
};
use crate::{Pack, Vision};

/// What one device has been given of a [`Store`]. A new one has been given nothing, which is also
/// how to recover from a lost device.
#[derive(Debug, Default)]
pub struct Mirror {
    packs_serial: u32,
    atlas: Pages,
    frames: Size,
    frame_count: usize,
    rows: Rows,
    vision: Option<Vision>,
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
    simulates: u32,
    /// Columns, each padded.
    vision: [[f32; 4]; 3],
}

impl Mirror {
    /// Calls `apply` with each change that brings the device up to date. Changes to the store pile
    /// up until then, so many new looks take one write.
    pub fn update(&mut self, store: &Store, mut apply: impl FnMut(Change<'_>)) {
        let has_new_packs = std::mem::replace(&mut self.packs_serial, store.packs_serial) != store.packs_serial;
        if has_new_packs {
            self.atlas.update(store, &mut apply);
            let records = frames::records(&store.loaded, store.sections, &self.atlas);
            (self.frame_count, self.frames) = (records.len(), Size::of(records.len() * 2, 1));
            self.frames.fill(Table::Frames, records.into_flattened(), &mut apply);
        }
        let has_new_vision = std::mem::replace(&mut self.vision, store.scheme.vision) != store.scheme.vision;
        if self.rows.update(store, has_new_packs, &mut apply) || has_new_vision {
            let column = |primary: [f32; 3]| {
                let [r, g, b] = self.vision.map_or(primary, |vision| vision.simulate_linear(primary));
                [r, g, b, 0.0]
            };
            let (sections, page_height) = (store.sections, self.atlas.size.0[1]);
            let uniform = Uniform {
                ranges_start: (sections.row_start(0) - sections.row) as u32,
                row_len: sections.row as u32,
                cycling_start: self.rows.cycling_start(store) as u32,
                cycling_len: sections.cycling as u32,
                page_height,
                inverse_page_height: 1.0 / page_height as f32,
                frame_count: self.frame_count as u32,
                simulates: self.vision.is_some().into(),
                vision: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(column),
            };
            apply(Change::Uniform(bytemuck::bytes_of(&uniform)));
        }
    }

    /// The size of the device's three textures, padding and spare rows included.
    pub fn texture_bytes(&self) -> u64 {
        bytes_of([self.atlas.size, self.frames, self.rows.size])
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
        self.atlas.size.0[2] > 1
    }
}

fn bytes_of(sizes: [Size; 3]) -> u64 {
    let tables = [Table::Atlas, Table::Frames, Table::Palette];
    sizes.iter().zip(tables).map(|(size, table)| size.texels() as u64 * table.texel_bytes() as u64).sum()
}
