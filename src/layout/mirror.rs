use super::{
    frames,
    loaded::Loaded,
    pages::Pages,
    palette::Sections,
    reduced::{Reduced, Request},
    rows::Rows,
    shader::{Output, Sampling},
    sprites::Sprites,
    store::Store,
    texture::{Change, Limits, Size, Table, WIDTH},
    view::Draw,
};
use crate::{Color, Pack, Vision};

/// The entries that reduced pictures may take, however small the packs.
const LEAST_REDUCED: usize = 3 * WIDTH;

/// What one device has been given of a [`Store`]. A new one has been given nothing, which is also
/// how to recover from a lost device.
#[derive(Debug, Default)]
pub struct Mirror {
    packs_serial: u32,
    atlas: Pages,
    frames: Size,
    rows: Rows,
    reduced: Reduced,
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
    reduced_start: u32,
    reduced_chains: u32,
    mask_planes: u32,
    padding: u32,
}

impl Mirror {
    /// Calls `apply` with each change that brings the device up to date. Changes to the store pile
    /// up until then, so many new looks take one write.
    pub fn update(&mut self, store: &Store, mut apply: impl FnMut(Change<'_>)) {
        let has_new_packs = std::mem::replace(&mut self.packs_serial, store.packs_serial) != store.packs_serial;
        if has_new_packs {
            self.atlas.update(store, &mut apply);
            let records = frames::records(store, &self.atlas);
            self.frames = Size::of(records.len() * 2, 1);
            self.frames.fill(Table::Frames, records.into_flattened(), &mut apply);
        }
        let has_new_vision = std::mem::replace(&mut self.vision, store.scheme.vision) != store.scheme.vision;
        if has_new_packs || !self.rows.holds_looks(store) {
            return self.renew_palette(store, 0, &mut apply);
        }
        self.rows.refresh(store, false, &mut apply);
        if has_new_vision {
            apply(Change::Uniform(bytemuck::bytes_of(&self.uniform(store))));
        }
    }

    /// [`update`](Self::update), and then the reduced pictures that make a zoomed-out draw fast. It
    /// changes the draw's variant to read them.
    pub fn update_for(
        &mut self,
        store: &Store,
        sprites: &Sprites,
        draw: &mut Draw,
        output: Output,
        mut apply: impl FnMut(Change<'_>),
    ) {
        self.update(store, &mut apply);
        let Some(zoom) = draw.zoomed_out else { return };
        let Request { keys, is_whole, is_light } = sprites.wanted.request(store, zoom, output.is_linear);
        // Once there are pictures, light draws use them too, so that a crowd does not change as it thins.
        if is_light && self.reduced.chain_count() == 0 {
            return;
        }
        let others = self.texture_bytes() as usize / size_of::<Color>() - self.rows.size.texels();
        if let Some(capacity) = self.reduced.plan(store, &keys, |wanted| reduced_capacity(store, others, wanted)) {
            self.renew_palette(store, capacity, &mut apply);
        }
        let (size, first) = (self.rows.size, self.rows.spare_start);
        let write = |start: usize, colors: &[Color]| size.write(Table::Palette, first + start, colors, &mut apply);
        match self.reduced.provide(store, &keys, write) {
            0 => {}
            provided if is_whole && draw.is_listed && provided == keys.len() => {
                draw.variant.sampling = Sampling::AllReduced
            }
            _ => draw.variant.sampling = Sampling::SomeReduced,
        }
    }

    /// The size of the device's three textures, padding and spare rows included.
    pub fn texture_bytes(&self) -> u64 {
        bytes_of([self.atlas.size, self.frames, self.rows.size])
    }

    /// What [`texture_bytes`](Self::texture_bytes) is for `pack` alone, with the default look.
    pub fn texture_bytes_of(pack: &Pack) -> u64 {
        let loaded = Loaded::new(pack);
        let frames = Size::of(loaded.new_slots(None) * (1 + pack.catalog.mask_planes()) * 2, 1);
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

    fn renew_palette(&mut self, store: &Store, reduced: usize, apply: &mut impl FnMut(Change<'_>)) {
        self.rows.renew(store, reduced, apply);
        self.reduced = Reduced::new(reduced);
        apply(Change::Uniform(bytemuck::bytes_of(&self.uniform(store))));
    }

    fn uniform(&self, store: &Store) -> Uniform {
        let column = |primary: [f32; 3]| {
            let [r, g, b] = self.vision.map_or(primary, |vision| vision.simulate_linear(primary));
            [r, g, b, 0.0]
        };
        let (sections, page_height) = (store.sections, self.atlas.size.0[1]);
        Uniform {
            ranges_start: (sections.row_start(0) - sections.row) as u32,
            row_len: sections.row as u32,
            cycling_start: self.rows.cycling_start(store) as u32,
            cycling_len: sections.cycling as u32,
            page_height,
            inverse_page_height: 1.0 / page_height as f32,
            frame_count: store.frames.len() as u32,
            simulates: self.vision.is_some().into(),
            vision: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(column),
            reduced_start: self.rows.spare_start as u32,
            reduced_chains: self.reduced.chain_count() as u32,
            mask_planes: store.needs.masks() as u32,
            padding: 0,
        }
    }
}

/// The entries that the palette can add for reduced pictures: to the end of a row, within the device's
/// limit, and at most half of all else. `others` is the size of the other textures, in entries.
fn reduced_capacity(store: &Store, others: usize, wanted: usize) -> usize {
    let looks = Rows::entries_for_looks(store);
    let most = (looks + ((others + looks) / 2).max(LEAST_REDUCED)).min(store.limits.page_texels());
    (looks + wanted).next_multiple_of(WIDTH).min(most / WIDTH * WIDTH) - looks
}

fn bytes_of(sizes: [Size; 3]) -> u64 {
    let tables = [Table::Atlas, Table::Frames, Table::Palette];
    sizes.iter().zip(tables).map(|(size, table)| size.texels() as u64 * table.texel_bytes() as u64).sum()
}
