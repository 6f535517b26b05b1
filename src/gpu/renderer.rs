use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{device::Gpu, pipelines::Pipelines, tables::Tables, target::Target, wgpu};
use crate::{
    FrameId, Look, LookId, Pack, PackId, Packs, Result, Scheme,
    layout::{Draw, Mirror, Output, Sprites, Store, Variant},
};

/// Holds packs and looks on the GPU, and draws [`Batch`](super::Batch)es into the caller's render pass.
///
/// Changes of pack, look, scheme and time are uploaded by the next [`render`](Self::render). Like all
/// queue writes, those of colour show in the whole of the next submit.
#[derive(Debug)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) store: Store,
    /// Batches keep a clone, by which they know the renderer and device that they were made for.
    pub(super) pipelines: Arc<Pipelines>,
    /// Brought up to date while drawing, when the renderer is shared.
    drawing: Mutex<Drawing>,
}

#[derive(Debug, Default)]
struct Drawing {
    mirror: Mirror,
    tables: Tables,
    /// Each is compiled on first use.
    compiled: HashMap<(Variant, Output), wgpu::RenderPipeline>,
    draw_calls: u64,
}

/// What a renderer holds and has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The size of all its textures, with padding, spare palette rows and reduced pictures.
    pub texture_bytes: u64,
    /// Live looks, besides the default.
    pub looks: usize,
    /// Draw calls recorded so far.
    pub draw_calls: u64,
    /// Bytes of colour uploaded so far, to this device.
    pub palette_bytes_uploaded: u64,
}

impl Renderer {
    /// A renderer with one pack loaded. `target` is a texture format, or a [`Target`] for MSAA or depth.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<Target>, pack: &Pack) -> Result<Self> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        let (pipelines, mut store) = (Arc::new(Pipelines::new(&gpu, target.into())?), Store::new(gpu.limits()));
        store.load(pack)?;
        let renderer = Self { gpu, store, pipelines, drawing: Mutex::default() };
        drop(renderer.up_to_date());
        Ok(renderer)
    }

    /// Loads another pack, whose sprites can share a batch with any other's. After [`Pack::update`]
    /// it replaces the older version, and looks and prepared batches carry over.
    pub fn load(&mut self, pack: &Pack) -> Result<()> {
        self.store.load(pack)
    }

    /// Frees a pack. Its sprites draw nothing until their batch is prepared again.
    pub fn unload(&mut self, pack: PackId) {
        self.store.unload(pack);
    }

    /// The loaded packs, for animating and picking across them.
    pub fn packs(&self) -> &Packs {
        self.store.packs()
    }

    /// Moves to a new device after the old one was lost, and loads `pack`. Other packs and all looks
    /// are kept. Prepare each batch again.
    pub fn recover(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, pack: &Pack) -> Result<()> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        let pipelines = Arc::new(Pipelines::new(&gpu, self.pipelines.target.clone())?);
        self.store.set_limits(gpu.limits())?;
        let drawing = Drawing { draw_calls: self.drawing().draw_calls, ..Drawing::default() };
        (self.gpu, self.pipelines, self.drawing) = (gpu, pipelines, Mutex::new(drawing));
        self.load(pack)
    }

    /// Adds a look, at the cost of one palette row. Keep the id: each call adds a row.
    ///
    /// Fails if no loaded pack has a range or ramp that it names. A pack that lacks one shows its
    /// sheets' own colours there.
    pub fn look(&mut self, look: impl Into<Look>) -> Result<LookId> {
        self.store.look(look)
    }

    /// [`look`](Self::look), but equal looks get one id, so it can be called in every frame. That
    /// look cannot be edited, and releasing it releases it for all who have the id.
    pub fn shared_look(&mut self, look: impl Into<Look>) -> Result<LookId> {
        self.store.shared_look(look)
    }

    /// Changes a look, for every sprite that has it. No batch needs preparing again.
    pub fn edit_look(&mut self, id: LookId, look: impl Into<Look>) -> Result<()> {
        self.store.edit_look(id, look)
    }

    /// Gives a look up. Batches already prepared keep showing it, and its row is reused after that.
    pub fn release_look(&mut self, id: LookId) -> Result<()> {
        self.store.release_look(id)
    }

    /// Sets how every look is seen. No batch needs preparing again. The default scheme changes nothing.
    pub fn set_scheme(&mut self, scheme: Scheme) -> Result<()> {
        self.store.set_scheme(scheme)
    }

    /// Sets the time for ranges that cycle.
    pub fn set_time(&mut self, seconds: f64) {
        self.store.set_time(seconds);
    }

    /// Compiles every variant of the shader for these packs and this scheme now, so that the first tint or zoom in play does not wait for one.
    pub fn compile_pipelines(&self) {
        let mut drawing = self.up_to_date();
        Variant::all(&self.store)
            .into_iter()
            .for_each(|variant| _ = self.pipeline(&mut drawing, variant, self.pipelines.target.output()));
    }

    /// Sizes and counts.
    pub fn stats(&self) -> Stats {
        let drawing = self.up_to_date();
        Stats {
            texture_bytes: drawing.mirror.texture_bytes(),
            looks: self.store.look_count(),
            draw_calls: drawing.draw_calls,
            palette_bytes_uploaded: drawing.mirror.palette_bytes_written(),
        }
    }

    /// The size of all the textures that a renderer makes for `pack` with the default look, padding
    /// included. It needs no device. GL before wgpu 31 pads the atlas by up to 16 KiB more.
    pub fn texture_bytes(pack: &Pack) -> u64 {
        Mirror::texture_bytes_of(pack)
    }

    /// The layout of group 0 of [`LOOKUP_WGSL`](crate::LOOKUP_WGSL), for a pipeline of your own.
    pub fn bind_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.pipelines.store_layout
    }

    /// The textures, with all changes uploaded, for group 0 of a pipeline of your own. They serve
    /// every loaded pack, and it fails unless `pack` is one. Ask again for each pass, because adding
    /// packs or looks can replace them.
    pub fn bind_group(&self, pack: PackId) -> Result<wgpu::BindGroup> {
        self.packs()
            .get(pack)
            .map(|_| self.up_to_date().tables.bind_group(&self.gpu, &self.pipelines.store_layout).clone())
    }

    /// The slot and row to pass to `palswap_frame` in a shader of your own. Ask again after unloading its pack.
    pub fn address(&self, frame: FrameId, look: LookId) -> Result<[u32; 2]> {
        self.store.address(frame, look)
    }

    pub(super) fn record(
        &self,
        mut draw: Draw,
        sprites: &Sprites,
        batch: &wgpu::BindGroup,
        output: Output,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        let drawing = &mut *self.drawing();
        drawing
            .mirror
            .update_for(&self.store, sprites, &mut draw, output, |change| drawing.tables.apply(&self.gpu, change));
        pass.set_pipeline(self.pipeline(drawing, draw.variant, output));
        pass.set_bind_group(0, drawing.tables.bind_group(&self.gpu, &self.pipelines.store_layout), &[]);
        pass.set_bind_group(1, batch, &[]);
        pass.set_index_buffer(self.pipelines.quads.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..draw.indices, 0, draw.instances);
        drawing.draw_calls += 1;
    }

    fn pipeline<'a>(&self, drawing: &'a mut Drawing, variant: Variant, mut output: Output) -> &'a wgpu::RenderPipeline {
        output.is_paged = drawing.mirror.is_paged();
        drawing.compiled.entry((variant, output)).or_insert_with(|| self.pipelines.compile(&self.gpu, variant, output))
    }

    fn up_to_date(&self) -> MutexGuard<'_, Drawing> {
        let mut drawing = self.drawing();
        let Drawing { mirror, tables, .. } = &mut *drawing;
        mirror.update(&self.store, |change| tables.apply(&self.gpu, change));
        drawing
    }

    fn drawing(&self) -> MutexGuard<'_, Drawing> {
        self.drawing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
