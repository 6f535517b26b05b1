//! A batch's memory on one renderer's device.

use super::{
    Renderer,
    instances::{GROUP, Instances},
    looks::RowsInUse,
    texture::LinearTexture,
};
use crate::limits;

#[derive(Debug)]
pub(super) struct Buffers {
    /// The serial number of the renderer that they were made for.
    pub renderer: u32,
    pub view: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
    pub rows_in_use: RowsInUse,
    /// A page for each list of [`Instances`]. WebGL2 has no other memory that a vertex can index.
    instances: LinearTexture,
}

/// Records in one write. wgpu reuses the staging memory of small writes, but not that of a huge one.
const CHUNK: usize = 1 << 16;

impl Buffers {
    pub fn new(renderer: &Renderer, view_size: usize) -> Self {
        let view = renderer.gpu.buffer("palswap view", view_size, wgpu::BufferUsages::UNIFORM);
        let (instances, bind_group) = bound_texture(renderer, &view, GROUP);
        Self { renderer: renderer.serial, view, bind_group, rows_in_use: renderer.looks.track(), instances }
    }

    pub fn upload(&mut self, renderer: &Renderer, instances: &Instances) {
        let (lists, room) = (instances.lists(), self.instances.page_capacity());
        if room < lists[0].len() {
            let len = lists[0].len().max((room * 3 / 2).min(limits::SPRITES));
            (self.instances, self.bind_group) = bound_texture(renderer, &self.view, len);
        }
        for (list, page) in lists.into_iter().zip(0..) {
            for (records, start) in list.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
                self.instances.write(&renderer.gpu, page, start, records);
            }
        }
    }
}

/// A texture for `len` sprites, and group 1 of `shaders/sprite.wgsl` with it.
fn bound_texture(renderer: &Renderer, view: &wgpu::Buffer, len: usize) -> (LinearTexture, wgpu::BindGroup) {
    let texture = LinearTexture::layered(&renderer.gpu, "palswap sprites", wgpu::TextureFormat::Rgba32Uint, len, 3);
    let resources = [view.as_entire_binding(), wgpu::BindingResource::TextureView(&texture.view)];
    let bind_group = renderer.gpu.bind_group("palswap batch", &renderer.pipelines.batch_layout, resources);
    (texture, bind_group)
}
