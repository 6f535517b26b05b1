//! The least that wgpu can do to draw sprites: one instanced draw, with every team baked into one
//! RGBA atlas. And the least that any palette swap can do, which is two loads.

use std::collections::BTreeSet;

use palswap::{
    Color, Image,
    wgpu::{self, util::DeviceExt},
};

use crate::support::gpu::{Gpu, SRGB};

pub const SCREEN: [u32; 2] = [1920, 1080];

const OUT: &str = "struct Out { @builtin(position) position: vec4f, @location(0) uv: vec2f }";

const RECTANGLES: &str = "
    @vertex fn vertex(@builtin(vertex_index) i: u32, @location(0) shown: vec4f, @location(1) art: vec4f) -> Out {
        let corner = vec2f(vec2u(i & 1u, i >> 1u));
        let clip = (shown.xy + corner * shown.zw) * vec2f(2.0, -2.0) / SCREEN + vec2f(-1.0, 1.0);
        return Out(vec4f(clip, 0.0, 1.0), (art.xy + corner * art.zw) / ATLAS);
    }";

const SQUARES: &str = "
    @vertex fn vertex(@builtin(vertex_index) i: u32, @location(0) quad: vec4f) -> Out {
        let corner = vec2f(vec2u(i & 1u, i >> 1u)) * SIDE;
        let clip = (quad.xy + corner) * vec2f(2.0, -2.0) / SCREEN + vec2f(-1.0, 1.0);
        return Out(vec4f(clip, 0.0, 1.0), (quad.zw + corner) / ATLAS);
    }";

const BAKED: &str = "
    @group(0) @binding(0) var atlas: texture_2d<f32>;
    @group(0) @binding(1) var nearest: sampler;
    @fragment fn fragment(in: Out) -> @location(0) vec4f { return textureSample(atlas, nearest, in.uv); }";

/// It needs no row for the team, as one palette holds them all.
const INDEXED: &str = "
    const ATLAS = vec2f(1.0);
    @group(0) @binding(0) var atlas: texture_2d<u32>;
    @group(0) @binding(1) var palette: texture_2d<f32>;
    @fragment fn fragment(in: Out) -> @location(0) vec4f {
        return textureLoad(palette, vec2u(textureLoad(atlas, vec2i(in.uv), 0).r, 0u), 0);
    }";

pub struct Bare {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    buffer: wgpu::Buffer,
    /// A square is its x and y on the screen and in the atlas. A rectangle takes an item for each of the two.
    quads: Vec<[f32; 4]>,
    count: u32,
}

impl Bare {
    pub fn baked(gpu: &Gpu, atlas: &Image, side: u32, quads: Vec<[f32; 4]>) -> Self {
        let size @ [width, height] = [atlas.width(), atlas.height()];
        let view = texture(gpu, size, SRGB, atlas.bytes()).create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&Default::default());
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        Self::new(gpu, &format!("const ATLAS = vec2f({width}, {height}); {BAKED}"), resources, Some(side), quads)
    }

    /// Rectangles of straight alpha: nearest at whole zooms, bilinear at others, and trilinear below 1.
    pub fn sampled(gpu: &Gpu, atlas: &Image, zoom: f32, quads: Vec<[f32; 4]>) -> Self {
        let (size @ [width, height], levels) = ([atlas.width(), atlas.height()], if zoom < 1.0 { 4 } else { 1 });
        let full = image::RgbaImage::from_raw(width, height, atlas.bytes().to_vec()).unwrap();
        let reduced = |level: u32| image::imageops::thumbnail(&full, width >> level, height >> level).into_raw();
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels,
            ..descriptor(size, SRGB, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let texels: Vec<_> = (0..levels).flat_map(reduced).collect();
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
        let mut sampler = wgpu::SamplerDescriptor::default();
        if zoom.fract() != 0.0 {
            (sampler.mag_filter, sampler.min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        }
        if zoom < 1.0 {
            sampler.mipmap_filter = wgpu::MipmapFilterMode::Linear;
        }
        let (view, sampler) = (texture.create_view(&Default::default()), gpu.device.create_sampler(&sampler));
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        Self::new(gpu, &format!("const ATLAS = vec2f({width}, {height}); {BAKED}"), resources, None, quads)
    }

    pub fn indexed(gpu: &Gpu, atlas: &Image, side: u32, quads: Vec<[f32; 4]>) -> Self {
        let colors: Vec<Color> = BTreeSet::from_iter(atlas.pixels().iter().copied()).into_iter().collect();
        let index = |pixel| u8::try_from(colors.binary_search(pixel).unwrap()).unwrap();
        let indices: Vec<_> = atlas.pixels().iter().map(index).collect();
        let views = [
            texture(gpu, [atlas.width(), atlas.height()], wgpu::TextureFormat::R8Uint, &indices),
            texture(gpu, [colors.len() as u32, 1], SRGB, bytemuck::cast_slice(&colors)),
        ]
        .map(|texture| texture.create_view(&Default::default()));
        Self::new(gpu, INDEXED, views.each_ref().map(wgpu::BindingResource::TextureView), Some(side), quads)
    }

    fn new(
        gpu: &Gpu,
        fragment: &str,
        resources: [wgpu::BindingResource<'_>; 2],
        side: Option<u32>,
        quads: Vec<[f32; 4]>,
    ) -> Self {
        let [width, height] = SCREEN;
        let (vertex, items, blend) = match side {
            Some(side) => {
                (format!("const SIDE = {side}.0; {SQUARES}"), 1, wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
            None => (RECTANGLES.into(), 2, wgpu::BlendState::ALPHA_BLENDING),
        };
        let source = format!("const SCREEN = vec2f({width}, {height}); {OUT} {vertex} {fragment}");
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = wgpu::VertexBufferLayout {
            array_stride: 16 * items as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4][..items],
        };
        let target = wgpu::ColorTargetState { blend: Some(blend), ..SRGB.into() };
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
        let entries: &Vec<_> =
            &(0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        Self { pipeline, group, buffer: buffer(gpu, quads.len() * 16), count: (quads.len() / items) as u32, quads }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        self.upload(gpu);
        self.record(pass);
    }

    pub fn upload(&self, gpu: &Gpu) {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&self.quads));
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        pass.draw(0..4, 0..self.count);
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

pub fn texture(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat, texels: &[u8]) -> wgpu::Texture {
    let descriptor = descriptor(size, format, wgpu::TextureUsages::TEXTURE_BINDING);
    gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), texels)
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
