use std::sync::{Arc, Mutex, MutexGuard};

use super::{
    Gpu,
    atlas::Atlas,
    frames::Slots,
    lock,
    rows::{Colors, Rows},
    texture::LinearTexture,
};
use crate::{Pack, Result, pack::Catalog};

/// One pack on the GPU.
#[derive(Debug)]
pub(super) struct LoadedPack {
    pub catalog: Arc<Catalog>,
    pub slots: Slots,
    /// Whether every pivot is a whole number of pixels.
    pub whole_pivots: bool,
    atlas: LinearTexture,
    frames: LinearTexture,
    layout: wgpu::Buffer,
    /// Brought up to date while drawing, when the renderer is shared.
    palette: Mutex<PaletteBinding>,
}

#[derive(Debug)]
pub(super) struct PaletteBinding {
    pub rows: Rows,
    bind_group: Option<wgpu::BindGroup>,
    /// Bytes uploaded since the pack was loaded.
    pub uploaded: u64,
}

/// Twin of `PalswapLayout` in `shaders/lookup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Layout {
    rows_start: u32,
    row_len: u32,
    page_height: u32,
    inverse_page_height: f32,
}

impl LoadedPack {
    /// `slots` are those of the version that this replaces, and `range_numbers` the renderer's
    /// number for each of the pack's ranges.
    pub fn new(gpu: &Gpu, pack: &Pack, mut slots: Slots, range_numbers: &[u32]) -> Result<Self> {
        let catalog = Arc::clone(&pack.catalog);
        slots.grow(&catalog)?;
        let Atlas { texture: atlas, addresses } = Atlas::upload(gpu, pack)?;
        let frames = slots.upload(gpu, &catalog, &addresses);

        let layout = gpu.buffer("palswap layout", size_of::<Layout>(), wgpu::BufferUsages::UNIFORM);
        let values = Layout {
            rows_start: catalog.fixed.len() as u32,
            row_len: catalog.row.len() as u32,
            page_height: atlas.page_height(),
            inverse_page_height: 1.0 / atlas.page_height() as f32,
        };
        gpu.queue.write_buffer(&layout, 0, bytemuck::bytes_of(&values));

        let rows = Rows::new(catalog.row.iter().map(|entry| range_numbers[usize::from(entry.range)]));
        let palette = Mutex::new(PaletteBinding { rows, bind_group: None, uploaded: 0 });
        let whole_pivots = catalog
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.frames)
            .all(|frame| (frame.pivot[0] | frame.pivot[1]) & 1 == 0);
        Ok(Self { catalog, slots, whole_pivots, atlas, frames, layout, palette })
    }

    pub fn is_paged(&self) -> bool {
        self.atlas.pages() > 1
    }

    pub fn palette(&self) -> MutexGuard<'_, PaletteBinding> {
        lock(&self.palette)
    }

    /// Uploads what has changed in the palette, and gives the bindings of `shaders/lookup.wgsl`.
    pub fn bind_group(
        &self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        colors: &Colors<'_>,
    ) -> Option<wgpu::BindGroup> {
        let mut palette = self.palette();
        if palette.rows.grow(gpu, &self.catalog, colors.looks.len()) {
            let [atlas, frames, rows] = [&self.atlas, &self.frames, palette.rows.texture.as_ref()?]
                .map(|texture| wgpu::BindingResource::TextureView(&texture.view));
            let resources = [self.layout.as_entire_binding(), atlas, frames, rows];
            palette.bind_group = Some(gpu.bind_group("palswap pack", layout, resources));
        }
        palette.uploaded += palette.rows.upload(gpu, &self.catalog, colors) as u64;
        palette.bind_group.clone()
    }

    /// What `texture_bytes` is for a pack just loaded, with only the default look.
    pub fn first_texture_bytes(catalog: &Catalog) -> u64 {
        let textures = [
            (Atlas::FORMAT, Atlas::layout(&catalog.images).1, true),
            (Slots::FORMAT, catalog.frame_count() * 2, false),
            (Rows::FORMAT, Rows::len(catalog, 1), false),
        ];
        textures
            .iter()
            .map(|&(format, len, paged)| format.theoretical_memory_footprint(LinearTexture::extent(len, paged)))
            .sum()
    }

    pub fn texture_bytes(&self) -> u64 {
        self.atlas.bytes() + self.frames.bytes() + self.palette().rows.texture.as_ref().map_or(0, LinearTexture::bytes)
    }

    /// Whether any range shows other colours at `after` than at `before`.
    pub fn cycles_between(&self, before: f64, after: f64) -> bool {
        self.catalog.palette.ranges.iter().any(|range| {
            range.cycle.is_some_and(|cycle| cycle.phase(before, range.shades()) != cycle.phase(after, range.shades()))
        })
    }
}
