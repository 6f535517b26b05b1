use std::{borrow::Borrow, sync::Arc};

use super::{device::Texture, pipelines::Pipelines, renderer::Renderer, wgpu};
use crate::{
    Camera, Filter, Result, Sprite, Tint,
    layout::{Output, Spares, Sprites, View},
};

/// The sprites of one draw call, from any loaded packs, with their camera.
///
/// It keeps them until it is prepared again, so a tile map is uploaded once and moved with
/// [`set_camera`](Self::set_camera). Each [`render`](Renderer::render) draws what the batch held when
/// it was recorded, even if the batch is changed before the submit.
#[derive(Debug)]
pub struct Batch {
    sprites: Sprites,
    view: View,
    /// Those of the renderer that the memory below is for.
    pipelines: Arc<Pipelines>,
    /// Queue writes all run before a submit's passes, so memory that a pass may yet read is left alone.
    textures: Spares<Texture>,
    bindings: Spares<Binding>,
}

#[derive(Debug)]
struct Binding {
    view: wgpu::Buffer,
    /// With the sprite texture that it binds.
    group: Option<(wgpu::BindGroup, wgpu::TextureView)>,
}

impl Batch {
    /// An empty batch.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            sprites: Sprites::default(),
            view: View::new(Camera::new(0, 0)),
            pipelines: Arc::clone(&renderer.pipelines),
            textures: Spares::default(),
            bindings: Spares::default(),
        }
    }

    /// Replaces the camera and the sprites, which are drawn in the order given.
    ///
    /// It fails, and leaves the batch empty, on a frame that does not exist or is not loaded, a
    /// released look, or a tint of a range that no pack has.
    pub fn prepare(
        &mut self,
        renderer: &Renderer,
        camera: Camera,
        sprites: impl IntoIterator<Item: Borrow<Sprite>>,
    ) -> Result<()> {
        self.move_to(renderer);
        self.view.camera = camera;
        self.sprites.encode(&renderer.store, sprites)?;
        if !self.sprites.is_empty() {
            self.write_sprites(renderer);
            self.write_view(renderer);
        }
        Ok(())
    }

    /// Moves the camera, without uploading the sprites again.
    pub fn set_camera(&mut self, renderer: &Renderer, camera: Camera) {
        self.view.camera = camera;
        self.write_view(renderer);
    }

    /// Sets the filter for all of the batch's sprites.
    pub fn set_filter(&mut self, renderer: &Renderer, filter: Filter) {
        self.view.filter = filter;
        self.write_view(renderer);
    }

    /// Sets a tint to apply after each sprite's own. The default tint changes nothing.
    pub fn set_tint(&mut self, renderer: &Renderer, tint: &Tint) -> Result<()> {
        self.view.set_tint(&renderer.store, tint)?;
        self.write_view(renderer);
        Ok(())
    }

    /// How many sprites it holds.
    pub fn len(&self) -> usize {
        self.sprites.len()
    }

    /// Whether it holds no sprites.
    pub fn is_empty(&self) -> bool {
        self.sprites.is_empty()
    }

    /// Starts afresh if it was last used with another renderer or device, but keeps its view.
    fn move_to(&mut self, renderer: &Renderer) {
        if !Arc::ptr_eq(&self.pipelines, &renderer.pipelines) {
            *self = Self { view: self.view.for_store(&renderer.store), ..Self::new(renderer) };
        }
    }

    fn write_sprites(&mut self, Renderer { gpu, .. }: &Renderer) {
        let create = |size| {
            gpu.texture("palswap sprites", wgpu::TextureFormat::Rgba32Uint, size, wgpu::TextureViewDimension::D2Array)
        };
        let texture = self.textures.change(|| create(self.sprites.texture_size([0; 3])));
        let size = self.sprites.texture_size(texture.size());
        if size != texture.size() {
            *texture = create(size);
        }
        self.sprites.rectangles(size).for_each(|rectangle| texture.write(gpu, rectangle));
    }

    fn write_view(&mut self, renderer: &Renderer) {
        self.move_to(renderer);
        self.view.cull(&renderer.store, &mut self.sprites);
        let (gpu, Some(texture)) = (&renderer.gpu, self.textures.current()) else { return };
        let create =
            || Binding { view: gpu.buffer("palswap view", wgpu::BufferUsages::UNIFORM, &[0; View::SIZE]), group: None };
        let Binding { view, group } = self.bindings.change(create);
        gpu.queue.write_buffer(view, 0, &self.view.bytes());
        if group.as_ref().is_none_or(|(_, bound)| *bound != texture.view) {
            let resources = [view.as_entire_binding(), texture.binding()];
            *group =
                Some((gpu.bind_group("palswap batch", &self.pipelines.batch_layout, resources), texture.view.clone()));
        }
    }
}

impl Renderer {
    /// Draws a batch in one call, with premultiplied alpha. It sets the pass's pipeline, bind
    /// groups 0 and 1, and index buffer.
    ///
    /// A batch that is empty, or was last prepared with another renderer, draws nothing.
    pub fn render(&self, batch: &Batch, pass: &mut wgpu::RenderPass<'_>) {
        self.render_as(batch, self.pipelines.target.output(), pass);
    }

    pub(super) fn render_as(&self, batch: &Batch, output: Output, pass: &mut wgpu::RenderPass<'_>) {
        let draw =
            batch.view.draw(&self.store, &batch.sprites).filter(|_| Arc::ptr_eq(&batch.pipelines, &self.pipelines));
        let group = batch.bindings.current().and_then(|binding| binding.group.as_ref());
        if let (Some(draw), Some((group, _))) = (draw, group) {
            self.record(draw, &batch.sprites, group, output, pass);
            let in_use = [batch.sprites.in_use(), batch.textures.in_use(), batch.bindings.in_use()];
            pass.on_submitted_work_done(move || drop(in_use));
        }
    }
}
