use std::sync::atomic::{AtomicU64, Ordering};

use super::{
    Batch, Gpu, Target,
    loaded::LoadedPack,
    looks::Looks,
    next_serial,
    pipelines::Pipelines,
    ranges::RangeNumbers,
    rows::{Colors, Rows},
};
use crate::{Error, FrameId, Look, LookId, Pack, PackId, Palette, Result, Scheme, limits};

/// Holds packs and looks on the GPU, and draws [`Batch`]es into the caller's render pass.
///
/// Changes of look, scheme and time are uploaded by the next [`render`](Self::render). Like all
/// queue writes, they show in the whole of the next submit.
#[derive(Debug)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    /// Tells batches made for this renderer, on this device, from others.
    pub(super) serial: u32,
    pub(super) pipelines: Pipelines,
    pub(super) looks: Looks,
    pub(super) ranges: RangeNumbers,
    packs: Vec<LoadedPack>,
    scheme: Scheme,
    seconds: f64,
    draw_calls: AtomicU64,
}

/// What a renderer holds and has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The size of all its textures, padding and spare palette rows included.
    pub texture_bytes: u64,
    /// Live looks, besides the default.
    pub looks: usize,
    /// Draw calls recorded so far.
    pub draw_calls: u64,
    /// Bytes of colour uploaded so far, for the packs now loaded.
    pub palette_bytes_uploaded: u64,
}

impl Renderer {
    /// A renderer with one pack loaded. `target` is a texture format, or a [`Target`] for MSAA or depth.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<Target>, pack: &Pack) -> Result<Self> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        let mut renderer = Self {
            pipelines: Pipelines::new(&gpu, target.into())?,
            gpu,
            serial: next_serial(),
            looks: Looks::default(),
            ranges: RangeNumbers::default(),
            packs: Vec::new(),
            scheme: Scheme::default(),
            seconds: 0.0,
            draw_calls: AtomicU64::new(0),
        };
        renderer.load(pack)?;
        Ok(renderer)
    }

    /// Loads another pack. After [`Pack::update`] it replaces the older version, and looks and
    /// prepared batches carry over.
    pub fn load(&mut self, pack: &Pack) -> Result<()> {
        let mut ranges = self.ranges.clone();
        let numbers: Vec<u32> = pack.palette().ranges.iter().map(|range| ranges.add(&range.name)).collect();
        limits::check(ranges.len(), limits::RANGES, "ranges in a renderer")?;
        if Rows::room(&self.gpu, &pack.catalog) < self.looks.by_row().len() {
            let (fixed, looks) = (pack.catalog.fixed.len(), self.looks.live());
            return Err(Error::Limit(format!(
                "{fixed} fixed colours and {looks} looks are past the limit of this device's palette texture"
            )));
        }
        let slots = self.pack(pack.id()).map(|older| older.slots.clone()).unwrap_or_default();
        let loaded = LoadedPack::new(&self.gpu, pack, slots, &numbers)?;
        self.ranges = ranges;
        self.unload(pack.id());
        self.packs.push(loaded);
        Ok(())
    }

    /// Frees a pack's textures. Batches prepared from it draw nothing until they are prepared again.
    pub fn unload(&mut self, pack: PackId) {
        self.packs.retain(|loaded| loaded.catalog.id != pack);
    }

    /// Moves to a new device after the old one was lost, with `pack` loaded and all looks kept.
    /// Load any other packs again, and prepare each batch again.
    pub fn recover(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, pack: &Pack) -> Result<()> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        self.pipelines = Pipelines::new(&gpu, self.pipelines.target.clone())?;
        (self.gpu, self.serial) = (gpu, next_serial());
        self.packs.clear();
        self.load(pack)
    }

    /// Adds a look, at the cost of one palette row in each pack. Keep the id: each call adds a row.
    ///
    /// Fails if no loaded pack has a range or ramp that it names. A pack that lacks one shows its
    /// sheets' own colours there.
    pub fn look(&mut self, look: impl Into<Look>) -> Result<LookId> {
        let look = self.checked(look.into())?;
        let rows = self.packs.iter().map(|pack| Rows::room(&self.gpu, &pack.catalog)).min().unwrap_or(usize::MAX);
        let id = self.looks.add(look, limits::LOOKS.min(rows - 1))?;
        self.packs.iter().for_each(|pack| pack.palette().rows.change(id.row));
        Ok(id)
    }

    /// Changes a look, for every sprite that has it. No batch needs preparing again.
    pub fn edit_look(&mut self, id: LookId, look: impl Into<Look>) -> Result<()> {
        let look = self.checked(look.into())?;
        self.looks.replace(id, look)?;
        self.packs.iter().for_each(|pack| pack.palette().rows.change(id.row));
        Ok(())
    }

    /// Gives a look up. Batches already prepared keep showing it, and its row is reused after that.
    pub fn release_look(&mut self, id: LookId) -> Result<()> {
        self.looks.release(id)
    }

    /// Sets how every look is seen. Only palette data changes. The default scheme changes nothing.
    pub fn set_scheme(&mut self, scheme: Scheme) -> Result<()> {
        scheme.check(self.palettes())?;
        let fixed_too = !(scheme.keeps_fixed() && self.scheme.keeps_fixed());
        self.packs.iter().for_each(|pack| pack.palette().rows.change_all(fixed_too));
        self.scheme = scheme;
        Ok(())
    }

    /// Sets the time for ranges that cycle.
    pub fn set_time(&mut self, seconds: f64) {
        let cycling = self.packs.iter().filter(|pack| pack.cycles_between(self.seconds, seconds));
        cycling.for_each(|pack| pack.palette().rows.change_all(false));
        self.seconds = seconds;
    }

    /// Draws a batch in one call, with premultiplied alpha. It sets the pass's pipeline, bind
    /// groups 0 and 1, and index buffer.
    ///
    /// A batch that is empty, or was last prepared with another renderer, draws nothing.
    pub fn render(&self, batch: &Batch, pass: &mut wgpu::RenderPass<'_>) {
        if batch.draw(self, pass) {
            self.draw_calls.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Compiles every variant of the shader for the loaded packs now, so that the first tint or zoom in play does not wait for one.
    pub fn compile_pipelines(&self) {
        self.packs.iter().for_each(|pack| self.pipelines.compile_all(&self.gpu, pack.is_paged()));
    }

    /// Sizes and counts.
    pub fn stats(&self) -> Stats {
        self.packs.iter().for_each(|pack| drop(self.bind(pack)));
        Stats {
            texture_bytes: self.packs.iter().map(LoadedPack::texture_bytes).sum(),
            looks: self.looks.live(),
            draw_calls: self.draw_calls.load(Ordering::Relaxed),
            palette_bytes_uploaded: self.packs.iter().map(|pack| pack.palette().uploaded).sum(),
        }
    }

    /// The size of all the textures that a renderer makes for `pack` with the default look, padding
    /// included. It needs no device.
    pub fn texture_bytes(pack: &Pack) -> u64 {
        LoadedPack::first_texture_bytes(&pack.catalog)
    }

    /// The layout of group 0 of [`LOOKUP_WGSL`](crate::LOOKUP_WGSL), for a pipeline of your own.
    pub fn bind_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.pipelines.pack_layout
    }

    /// A pack's textures, with all changes uploaded, for group 0 of a pipeline of your own.
    /// Ask again for each pass, because adding looks can replace it.
    pub fn bind_group(&self, pack: PackId) -> Result<wgpu::BindGroup> {
        self.bind(self.pack(pack)?).ok_or_else(Self::not_loaded)
    }

    /// The slot and row to pass to `palswap_frame` in a shader of your own.
    pub fn address(&self, frame: FrameId, look: LookId) -> Result<[u32; 2]> {
        let pack = self.pack(frame.sheet.pack)?;
        // A frame that a reload removed keeps its slot, so the catalog only has to explain a miss.
        let slot = pack.slots.get(frame).map_or_else(|| pack.catalog.frame(frame).map(|_| 0), Ok)?;
        self.looks.is_live(look).then_some([slot, look.row]).ok_or_else(Looks::stale)
    }

    pub(super) fn pack(&self, id: PackId) -> Result<&LoadedPack> {
        self.packs.iter().find(|pack| pack.catalog.id == id).ok_or_else(Self::not_loaded)
    }

    pub(super) fn bind(&self, pack: &LoadedPack) -> Option<wgpu::BindGroup> {
        let colors = Colors { looks: self.looks.by_row(), scheme: &self.scheme, seconds: self.seconds };
        pack.bind_group(&self.gpu, &self.pipelines.pack_layout, &colors)
    }

    pub(super) fn range_names(&self) -> impl Iterator<Item = &str> {
        self.palettes().flat_map(Palette::ranges).map(|range| range.name())
    }

    fn palettes(&self) -> impl Iterator<Item = &Palette> + Clone {
        self.packs.iter().map(|pack| &pack.catalog.palette)
    }

    fn checked(&self, look: Look) -> Result<Look> {
        look.choices().try_for_each(|choice| choice.check(self.palettes()))?;
        Ok(look)
    }

    fn not_loaded() -> Error {
        Error::Usage("the pack is not loaded in this renderer".into())
    }
}
