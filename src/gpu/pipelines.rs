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
        pipelines.check_target(gpu)?;
        Ok(pipelines)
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

    /// Refuses a target that the device cannot draw to. Only an adapter could list those, and we are lent
    /// none, so an unusual target is tested by compiling a pipeline for it.
    fn check_target(&self, gpu: &Gpu) -> Result<()> {
        let Target { format, samples, depth_stencil } = &self.target;
        let guaranteed = format.guaranteed_format_features(gpu.device.features());
        let blends = guaranteed.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && guaranteed.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        if blends && *samples == 1 && depth_stencil.is_none() {
            return Ok(());
        }
        let cause = match self.try_compiling(gpu) {
            Poll::Ready(None) => return Ok(()),
            Poll::Ready(Some(error)) => error.to_string(),
            // A browser cannot answer at once, but it supports only what WebGPU guarantees.
            Poll::Pending if blends && guaranteed.flags.sample_count_supported(*samples) => return Ok(()),
            Poll::Pending => "WebGPU lacks it".into(),
        };
        Err(Error::Usage(format!("this device cannot blend into a {format:?} target with {samples} samples: {cause}")))
    }

    /// The device's objection to a pipeline for the target, if it has one. It does not wait for the answer.
    fn try_compiling(&self, gpu: &Gpu) -> Poll<Option<wgpu::Error>> {
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.compile(gpu, Variant::default(), self.target.output());
        std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
    }
}

fn group_layout(gpu: &Gpu, label: &str, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for (binding, &ty) in (0..).zip(bindings) {
        entries.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        });
    }
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}
