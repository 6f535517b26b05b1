use std::{borrow::Borrow, sync::Arc};

use super::{
    Renderer,
    instance::{Instance, is_whole},
    lock,
    looks::RowsInUse,
    pipelines::Needs,
};
use crate::{Camera, Error, PackId, Result, Sprite, Tint, color::unit, limits, palette::Range, sprite::RangeKey};

/// How sprites are resampled. Filtering follows the palette lookup, on premultiplied colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Each pixel takes the texel under its centre. It shimmers when zoomed out.
    Nearest,
    /// The same as nearest at whole-number scales on the pixel grid. Elsewhere texels stay square,
    /// with anti-aliased edges, and are averaged when zoomed out.
    #[default]
    Crisp,
    /// Bilinear when zoomed in, and averaged when zoomed out.
    Smooth,
}

/// The sprites of one draw call, from one pack, with their camera.
///
/// It keeps them until it is prepared again, so a tile map is uploaded once and moved with
/// [`set_camera`](Self::set_camera). Queue writes all run before a submit's passes, so use one
/// batch for each view: a batch that is changed twice in a submit shows the last change in both.
#[derive(Debug)]
pub struct Batch {
    buffers: Buffers,
    content: Option<Content>,
    camera: Camera,
    filter: Filter,
    tint: Tint,
    /// Holds the sprites of an iterator that cannot say how many it has.
    gathered: Vec<Sprite>,
}

/// What belongs to one renderer's device.
#[derive(Debug)]
struct Buffers {
    renderer: u32,
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    instances: wgpu::Buffer,
    rows_in_use: RowsInUse,
}

#[derive(Clone, Copy, Debug)]
struct Content {
    pack: PackId,
    len: u32,
    tinted: bool,
    on_grid: bool,
}

/// Twin of `View` in `shaders/sprite.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    center: [f32; 2],
    axis: [f32; 2],
    middle: [f32; 2],
    size: [f32; 2],
    tint: [f32; 4],
    tint_rule: u32,
    zoom: f32,
    min_footprint: f32,
    padding: u32,
}

impl Batch {
    /// An empty batch.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            buffers: Buffers::new(renderer),
            content: None,
            camera: Camera::new(0, 0),
            filter: Filter::default(),
            tint: Tint::default(),
            gathered: Vec::new(),
        }
    }

    /// Replaces the camera and the sprites, which are drawn in the order given.
    ///
    /// It fails, and leaves the batch empty, on a frame that does not exist, frames of two packs,
    /// a released look, or a tint of a range that no pack has.
    pub fn prepare(
        &mut self,
        renderer: &Renderer,
        camera: Camera,
        sprites: impl IntoIterator<Item: Borrow<Sprite>>,
    ) -> Result<()> {
        self.content = None;
        self.set_camera(renderer, camera);
        let sprites = sprites.into_iter();
        self.content = match sprites.size_hint() {
            (len, Some(most)) if len == most => self.buffers.write(renderer, len, sprites)?,
            _ => {
                self.gathered.clear();
                self.gathered.extend(sprites.take(limits::SPRITES + 1).map(|sprite| *sprite.borrow()));
                self.buffers.write(renderer, self.gathered.len(), self.gathered.iter())?
            }
        };
        Ok(())
    }

    /// Moves the camera, without uploading the sprites again.
    pub fn set_camera(&mut self, renderer: &Renderer, camera: Camera) {
        self.camera = camera;
        self.write_view(renderer);
    }

    /// Sets the filter for all of the batch's sprites.
    pub fn set_filter(&mut self, renderer: &Renderer, filter: Filter) {
        self.filter = filter;
        self.write_view(renderer);
    }

    /// Sets a tint to apply after each sprite's own. The default tint changes nothing.
    pub fn set_tint(&mut self, renderer: &Renderer, tint: &Tint) -> Result<()> {
        if let (Some(range), None) = (tint.range(), renderer.ranges.tint_rule(tint.effect, RangeKey::reach(tint))) {
            return Err(Error::unknown("range", range, range_names(renderer)));
        }
        self.tint.clone_from(tint);
        self.write_view(renderer);
        Ok(())
    }

    /// How many sprites it holds.
    pub fn len(&self) -> usize {
        self.content.map_or(0, |content| content.len as usize)
    }

    /// Whether it holds no sprites.
    pub fn is_empty(&self) -> bool {
        self.content.is_none()
    }

    /// Records the draw call, unless there is nothing to draw.
    pub(super) fn draw(&self, renderer: &Renderer, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Camera { size, center, zoom, rotation } = self.camera;
        let sees = !size.contains(&0) && [center[0], center[1], zoom, rotation].iter().all(|x| x.is_finite());
        let Some(content) = self.content.filter(|_| sees && self.buffers.renderer == renderer.serial) else {
            return false;
        };
        let Ok(pack) = renderer.pack(content.pack) else { return false };

        let camera_on_grid = rotation == 0.0 && [zoom, center[0] * zoom, center[1] * zoom].into_iter().all(is_whole);
        let filtered = match self.filter {
            Filter::Nearest => false,
            Filter::Crisp => !(content.on_grid && pack.whole_pivots && camera_on_grid),
            Filter::Smooth => true,
        };
        let needs = Needs { filtered, sprite_tints: content.tinted, batch_tint: !self.tint.effect.is_none() };
        pass.set_pipeline(renderer.pipelines.get(&renderer.gpu, needs));
        pass.set_bind_group(0, renderer.bind(pack).as_ref(), &[]);
        pass.set_bind_group(1, &self.buffers.view_group, &[]);
        pass.set_vertex_buffer(0, self.buffers.instances.slice(..));
        pass.draw(0..4, 0..content.len);
        // The batch may be dropped before the submit, and its rows must not be reused until then.
        let rows_in_use = Arc::clone(&self.buffers.rows_in_use);
        pass.on_submitted_work_done(move || drop(rows_in_use));
        true
    }

    fn write_view(&mut self, renderer: &Renderer) {
        if self.buffers.renderer != renderer.serial {
            (self.buffers, self.content) = (Buffers::new(renderer), None);
        }
        let Camera { size, center, zoom, rotation } = self.camera;
        let tint = self.tint.effect.value;
        let view = View {
            center,
            axis: [rotation.cos() * zoom, -rotation.sin() * zoom],
            middle: self.camera.middle(),
            size: size.map(|side| side as f32),
            tint: [tint.r, tint.g, tint.b, tint.a].map(unit),
            tint_rule: renderer.ranges.tint_rule(self.tint.effect, RangeKey::reach(&self.tint)).unwrap_or_default(),
            zoom,
            min_footprint: if self.filter == Filter::Smooth { 1.0 } else { 0.0 },
            padding: 0,
        };
        renderer.gpu.queue.write_buffer(&self.buffers.view, 0, bytemuck::bytes_of(&view));
    }
}

impl Buffers {
    fn new(renderer: &Renderer) -> Self {
        let view = renderer.gpu.buffer("palswap view", size_of::<View>(), wgpu::BufferUsages::UNIFORM);
        let view_group = renderer.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("palswap view"),
            layout: &renderer.pipelines.view_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
        });
        let instances = Self::instances(renderer, 16);
        Self { renderer: renderer.serial, view, view_group, instances, rows_in_use: renderer.looks.track() }
    }

    fn instances(renderer: &Renderer, len: usize) -> wgpu::Buffer {
        renderer.gpu.buffer("palswap sprites", len * size_of::<Instance>(), wgpu::BufferUsages::VERTEX)
    }

    /// Encodes `len` sprites straight into the queue's staging memory.
    fn write(
        &mut self,
        renderer: &Renderer,
        len: usize,
        sprites: impl Iterator<Item: Borrow<Sprite>>,
    ) -> Result<Option<Content>> {
        let mut rows_in_use = lock(&self.rows_in_use);
        rows_in_use.clear();
        rows_in_use.resize(renderer.looks.by_row().len(), false);

        let most = (renderer.gpu.device.limits().max_buffer_size / size_of::<Instance>() as u64)
            .min(limits::SPRITES as u64) as usize;
        limits::check(len, most, "sprites in a batch")?;
        let mut sprites = sprites.peekable();
        let (Some(first), Some(bytes)) = (sprites.peek(), wgpu::BufferSize::new((len * size_of::<Instance>()) as u64))
        else {
            return Ok(None);
        };
        let id = first.borrow().frame.sheet.pack;
        let pack = renderer.pack(id).map_err(|error| error.about("sprite 0"))?;
        if self.instances.size() < bytes.get() {
            self.instances = Self::instances(renderer, (len + len / 2).min(most));
        }
        let staging = renderer.gpu.queue.write_buffer_with(&self.instances, 0, bytes);
        let mut staging = staging.ok_or_else(|| Error::Device("the device is lost or out of memory".into()))?;

        let mut content = Content { pack: id, len: 0, tinted: false, on_grid: true };
        let (places, _) = staging.slice(..).into_chunks::<{ size_of::<Instance>() }>();
        for (place, sprite) in places.into_iter().zip(sprites) {
            let sprite = sprite.borrow();
            let known = sprite.frame.sheet.pack == id && renderer.looks.is_live(sprite.look);
            let (true, Some(slot), Some(tint_rule)) =
                (known, pack.slots.get(sprite.frame), renderer.ranges.tint_rule(sprite.effect, sprite.reach))
            else {
                return Err(fault(renderer, sprite, id).about(format_args!("sprite {}", content.len)));
            };
            let mut instance = Instance::new(sprite, slot, tint_rule);
            if !instance.is_finite() {
                instance = bytemuck::Zeroable::zeroed();
            }
            rows_in_use[sprite.look.row as usize] = true;
            content.tinted |= tint_rule != 0;
            content.on_grid &= instance.is_on_grid();
            content.len += 1;
            place.write(bytemuck::cast(instance));
        }
        Ok(Some(content))
    }
}

/// Why a sprite cannot go in a batch of `pack`.
#[cold]
fn fault(renderer: &Renderer, sprite: &Sprite, pack: PackId) -> Error {
    if sprite.frame.sheet.pack != pack {
        return Error::Usage(
            "its frame is of another pack than the first sprite's; a batch draws from one pack".into(),
        );
    }
    renderer.address(sprite.frame, sprite.look).err().unwrap_or_else(|| {
        let known: Vec<_> = range_names(renderer).collect();
        Error::Usage(format!("its tint names a range that no pack has; the ranges are: {}", known.join(", ")))
    })
}

fn range_names(renderer: &Renderer) -> impl Iterator<Item = &str> {
    renderer.palettes().flat_map(|palette| palette.ranges()).map(Range::name)
}
