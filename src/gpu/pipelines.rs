use std::task::{Context, Poll, Waker};

use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::{device::Gpu, target::Target, wgpu};
use crate::{
    Error, Result,
    layout::{self, Output, Variant},
};

/// What every variant of the sprite pipeline shares.
#[derive(Debug)]
pub struct Pipelines {
    pub store_layout: wgpu::BindGroupLayout,
    pub batch_layout: wgpu::BindGroupLayout,
    pub target: Target,
    pub quads: wgpu::Buffer,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, target: Target) -> Result<Self> {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let words = texture(TextureSampleType::Uint, TextureViewDimension::D2Array);
        let frames = texture(TextureSampleType::Uint, TextureViewDimension::D2);
        let palette = texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
        let store_layout = group_layout(gpu, "palswap store", &[uniform, words, frames, palette]);
        let batch_layout = group_layout(gpu, "palswap batch", &[uniform, words]);

        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("palswap sprites"),
            bind_group_layouts: &[Some(&store_layout), Some(&batch_layout)],
            immediate_size: 0,
        });
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("palswap sprites"),
            source: wgpu::ShaderSource::Wgsl(layout::sprite_wgsl(0, 1).into()),
        });
        let quads = gpu.buffer("palswap quads", wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&layout::QUAD_INDICES));
        let pipelines = Self { store_layout, batch_layout, target, quads, layout, module };
        pipelines.check_target(gpu).map(|()| pipelines)
    }

    pub fn compile(&self, gpu: &Gpu, variant: Variant, output: Output) -> wgpu::RenderPipeline {
        let ([vertex, fragment], constants) = (variant.entry_points(), variant.constants(output));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = (!output.is_unblended).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("palswap sprites"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..self.target.format.into() })],
            }),
            primitive: Default::default(),
            depth_stencil: self.target.depth_stencil.clone(),
            multisample: wgpu::MultisampleState { count: self.target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    /// Only an adapter can say what goes beyond WebGPU's promises, and middleware has none. So any
    /// target but the plainest is tried.
    fn check_target(&self, gpu: &Gpu) -> Result<()> {
        let Target { format, samples, depth_stencil } = &self.target;
        let promised = format.guaranteed_format_features(gpu.device.features());
        let blends = promised.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && promised.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        if blends && *samples == 1 && depth_stencil.is_none() {
            return Ok(());
        }
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.compile(gpu, Variant::default(), self.target.output());
        let cause = match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error.map(|error| error.to_string()),
            // A browser answers later, and offers only what is promised.
            Poll::Pending => {
                (!blends || !promised.flags.sample_count_supported(*samples)).then(|| "WebGPU lacks it".into())
            }
        };
        let refusal = |cause| {
            Error::Usage(format!("this device cannot blend into a {format:?} target with {samples} samples: {cause}"))
        };
        cause.map(refusal).map_or(Ok(()), Err)
    }
}

fn group_layout(gpu: &Gpu, label: &str, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}
