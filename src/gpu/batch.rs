use std::{borrow::Borrow, sync::Arc};

use super::{
    Renderer,
    buffers::Buffers,
    instances::{Content, GROUP, Instances},
    lock,
    pipelines::{Needs, Sampling},
    survey::is_whole,
};
use crate::{Camera, Error, Result, Sprite, Tint, sprite::RangeKey};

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
    instances: Instances,
    buffers: Buffers,
    content: Option<Content>,
    camera: Camera,
    filter: Filter,
    tint: Tint,
}

/// From this scale on, so few crisp pixels touch a second texel that a loop beats four taps.
const MOSTLY_ONE_TAP: f32 = 4.0;

/// Twin of `View` in `shaders/sprite.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    center: [f32; 2],
    axis: [f32; 2],
    middle: [f32; 2],
    size: [f32; 2],
    tint: u32,
    tint_rule: u32,
    zoom: f32,
    min_footprint: f32,
}

impl Batch {
    /// An empty batch.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            instances: Instances::default(),
            buffers: Buffers::new(renderer, size_of::<View>()),
            content: None,
            camera: Camera::new(0, 0),
            filter: Filter::default(),
            tint: Tint::default(),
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
        self.content = self.instances.encode(renderer, &mut lock(&self.buffers.rows_in_use), sprites.into_iter())?;
        if self.content.is_some() {
            self.buffers.upload(renderer, &self.instances);
        }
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
            return Err(Error::unknown("range", range, renderer.range_names()));
        }
        self.tint.clone_from(tint);
        self.write_view(renderer);
        Ok(())
    }

    /// How many sprites it holds.
    pub fn len(&self) -> usize {
        self.content.map_or(0, |content| content.len)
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
        let least_scale = content.survey.least_scale * zoom.abs();
        let sampling = match self.filter {
            Filter::Nearest => Sampling::Nearest,
            Filter::Crisp if content.survey.on_grid && pack.whole_pivots && camera_on_grid => Sampling::Nearest,
            Filter::Crisp if (1.0..MOSTLY_ONE_TAP).contains(&least_scale) => Sampling::FourTaps,
            Filter::Smooth if least_scale >= 1.0 => Sampling::FourTaps,
            Filter::Crisp | Filter::Smooth => Sampling::Area,
        };
        let needs = Needs {
            sampling,
            sprite_tints: content.survey.tinted,
            batch_tint: !self.tint.effect.is_none(),
            tints_mix_channels: content.survey.tints_mix_channels || self.tint.effect.mixes_channels(),
            paged: pack.is_paged(),
        };
        pass.set_pipeline(renderer.pipelines.get(&renderer.gpu, needs));
        pass.set_bind_group(0, renderer.bind(pack).as_ref(), &[]);
        pass.set_bind_group(1, &self.buffers.bind_group, &[]);
        pass.set_index_buffer(renderer.pipelines.quads.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..content.len.min(GROUP) as u32 * 6, 0, 0..content.len.div_ceil(GROUP) as u32);
        // The batch may be dropped before the submit, and its rows must not be reused until then.
        let rows_in_use = Arc::clone(&self.buffers.rows_in_use);
        pass.on_submitted_work_done(move || drop(rows_in_use));
        true
    }

    fn write_view(&mut self, renderer: &Renderer) {
        if self.buffers.renderer != renderer.serial {
            (self.buffers, self.content) = (Buffers::new(renderer, size_of::<View>()), None);
        }
        let Camera { size, center, zoom, rotation } = self.camera;
        let view = View {
            center,
            axis: [rotation.cos() * zoom, -rotation.sin() * zoom],
            middle: self.camera.middle(),
            size: size.map(|side| side as f32),
            tint: self.tint.effect.value.bits(),
            tint_rule: renderer.ranges.tint_rule(self.tint.effect, RangeKey::reach(&self.tint)).unwrap_or_default(),
            zoom,
            min_footprint: if self.filter == Filter::Smooth { 1.0 } else { 0.0 },
        };
        renderer.gpu.queue.write_buffer(&self.buffers.view, 0, bytemuck::bytes_of(&view));
    }
}
