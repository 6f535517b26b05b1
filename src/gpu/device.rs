use super::{compat, wgpu};
use crate::layout::{Limits, Rectangle};

/// The caller's device and queue.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

#[derive(Debug)]
pub struct Texture {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Gpu {
    pub fn limits(&self) -> Limits {
        let (device, mut limits) = (self.device.limits(), Limits::WEBGL2);
        limits.texture_side = device.max_texture_dimension_2d;
        limits.texture_layers = device.max_texture_array_layers;
        limits.guesses_texture_kind =
            !compat::HAS_TEXTURE_KIND && self.device.adapter_info().backend == wgpu::Backend::Gl;
        limits
    }

    pub fn buffer(&self, label: &str, usage: wgpu::BufferUsages, bytes: &[u8]) -> wgpu::Buffer {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes.len() as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// A texture to write to, and read in shaders.
    pub fn texture(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        size: [u32; 3],
        kind: wgpu::TextureViewDimension,
    ) -> Texture {
        self.texture_for(
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            label,
            format,
            size,
            kind,
        )
    }

    pub fn texture_for(
        &self,
        usage: wgpu::TextureUsages,
        label: &str,
        format: wgpu::TextureFormat,
        [width, height, depth_or_array_layers]: [u32; 3],
        kind: wgpu::TextureViewDimension,
    ) -> Texture {
        let texture = self.device.create_texture(&compat::texture_descriptor! {
            kind: kind,
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(kind), ..Default::default() });
        Texture { texture, view }
    }

    /// Binds the resources in order, from 0.
    pub fn bind_group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let mut bindings = 0..;
        let entries =
            resources.map(|resource| wgpu::BindGroupEntry { binding: bindings.next().unwrap_or(0), resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

impl Texture {
    pub fn size(&self) -> [u32; 3] {
        [self.texture.width(), self.texture.height(), self.texture.depth_or_array_layers()]
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    pub fn write(&self, gpu: &Gpu, Rectangle { origin: [x, y, z], size: [width, height], bytes }: Rectangle<'_>) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..self.texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
