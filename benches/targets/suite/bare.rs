//! The least that wgpu can do to draw sprites: every team baked into one RGBA atlas, and one draw.

use palswap::{
    Image,
    wgpu::{self, util::DeviceExt},
};

use crate::support::gpu::{Gpu, SRGB};

pub const SCREEN: [u32; 2] = [1920, 1080];

const SHADER: &str = "
    @group(0) @binding(0) var atlas: texture_2d<f32>;
    @group(0) @binding(1) var nearest: sampler;
    struct Out { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    @vertex fn vertex(@builtin(vertex_index) i: u32, @location(0) quad: vec4f) -> Out {
        let corner = vec2f(vec2u(i & 1u, i >> 1u)) * SIDE;
        let clip = (quad.xy + corner) * vec2f(2.0, -2.0) / SCREEN + vec2f(-1.0, 1.0);
        return Out(vec4f(clip, 0.0, 1.0), (quad.zw + corner) / ATLAS);
    }
    @fragment fn fragment(in: Out) -> @location(0) vec4f { return textureSample(atlas, nearest, in.uv); }";

pub struct Bare {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    buffer: wgpu::Buffer,
    /// Each sprite's x and y on the screen, and in the atlas.
    quads: Vec<[f32; 4]>,
}

impl Bare {
    pub fn new(gpu: &Gpu, atlas: &Image, side: u32, quads: Vec<[f32; 4]>) -> Self {
        let ([width, height], size) = (SCREEN, [atlas.width(), atlas.height()]);
        let constants = format!(
            "const SIDE = {side}.0; const SCREEN = vec2f({width}, {height}); const ATLAS = vec2f({}, {});",
            size[0], size[1]
        );
        let source = wgpu::ShaderSource::Wgsl((constants + SHADER).into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        };
        let target =
            wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..SRGB.into() };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(layout)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let (view, sampler) = (
            texture(gpu, size, atlas.bytes()).create_view(&Default::default()),
            gpu.device.create_sampler(&Default::default()),
        );
        let entries = &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
        ];
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        Self { pipeline, group, buffer: buffer(gpu, quads.len() * 16), quads }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.quads));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        pass.draw(0..4, 0..self.quads.len() as u32);
    }
}

pub fn buffer(gpu: &Gpu, size: usize) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}

pub fn texture(gpu: &Gpu, size: [u32; 2], rgba: &[u8]) -> wgpu::Texture {
    let descriptor = descriptor(size, SRGB, wgpu::TextureUsages::TEXTURE_BINDING);
    gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), rgba)
}

pub fn descriptor(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
