use std::sync::OnceLock;

use wgpu::{BindingType, ShaderStages, TextureFormat, TextureSampleType, TextureViewDimension};

use super::{Gpu, instances::GROUP};
use crate::{Error, Result};

const SOURCE: &str = concat!(
    include_str!("../../shaders/lookup.wgsl"),
    include_str!("../../shaders/tint.wgsl"),
    include_str!("../../shaders/sprite.wgsl"),
    include_str!("../../shaders/place.wgsl"),
    include_str!("../../shaders/shade.wgsl"),
);

/// The attachments of the passes that a renderer draws into. A texture format converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The colour attachment's format. Sprites are blended and filtered in linear light on sRGB
    /// and float formats, and on encoded values on the rest.
    pub format: TextureFormat,
    /// The MSAA sample count; 1 by default.
    pub samples: u32,
    /// How to use the pass's depth attachment; `None` by default. If it writes depth or stencil,
    /// transparent pixels are discarded.
    pub depth_stencil: Option<wgpu::DepthStencilState>,
}

impl From<TextureFormat> for Target {
    fn from(format: TextureFormat) -> Self {
        Self { format, samples: 1, depth_stencil: None }
    }
}

impl Target {
    fn is_linear(&self) -> bool {
        use TextureFormat::{R16Float, R32Float, Rg11b10Ufloat, Rg16Float, Rg32Float, Rgba16Float, Rgba32Float};
        self.format.has_srgb_suffix()
            || matches!(
                self.format,
                R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float | Rg11b10Ufloat
            )
    }

    fn writes_depth_or_stencil(&self) -> bool {
        self.depth_stencil
            .as_ref()
            .is_some_and(|state| !(state.is_depth_read_only() && state.is_stencil_read_only(None)))
    }
}

/// What a batch asks of the shader. Each combination is a pipeline without the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    pub sampling: Sampling,
    pub sprite_tints: bool,
    pub batch_tint: bool,
    pub tints_mix_channels: bool,
    /// Whether the pack's atlas has several pages.
    pub paged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sampling {
    Nearest,
    /// For a footprint of at most one texel.
    FourTaps,
    Area,
}

impl Needs {
    fn number(self) -> usize {
        let flags = [self.sprite_tints, self.batch_tint, self.tints_mix_channels, self.paged];
        flags.into_iter().fold(self.sampling as usize, |number, flag| number << 1 | usize::from(flag))
    }
}

#[derive(Debug)]
pub(super) struct Pipelines {
    pub pack_layout: wgpu::BindGroupLayout,
    pub batch_layout: wgpu::BindGroupLayout,
    pub target: Target,
    /// The indices of one group of sprites.
    pub quads: wgpu::Buffer,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    variants: [OnceLock<wgpu::RenderPipeline>; 48],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, target: Target) -> Result<Self> {
        let features = target.format.guaranteed_format_features(gpu.device.features());
        let blends = features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        if !blends && !gpu.device.features().contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
            return Err(Error::Usage(format!("this device cannot blend into a {:?} target", target.format)));
        }
        if !target.samples.is_power_of_two() {
            return Err(Error::Usage(format!("a target cannot have {} samples", target.samples)));
        }

        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let pack_bindings = [
            uniform,
            texture(TextureSampleType::Uint, TextureViewDimension::D2Array),
            texture(TextureSampleType::Uint, TextureViewDimension::D2),
            texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2),
        ];
        let pack_layout = group_layout(gpu, "palswap pack", &pack_bindings);
        let batch_bindings = [uniform, texture(TextureSampleType::Uint, TextureViewDimension::D2Array)];
        let batch_layout = group_layout(gpu, "palswap batch", &batch_bindings);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("palswap sprites"),
            bind_group_layouts: &[Some(&pack_layout), Some(&batch_layout)],
            immediate_size: 0,
        });
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("palswap sprites"),
            source: wgpu::ShaderSource::Wgsl(SOURCE.into()),
        });
        let indices: [_; GROUP] = std::array::from_fn(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad as u16 * 4 + corner));
        let quads = gpu.buffer("palswap quads", size_of_val(&indices), wgpu::BufferUsages::INDEX);
        gpu.queue.write_buffer(&quads, 0, bytemuck::bytes_of(&indices));
        let variants = std::array::from_fn(|_| OnceLock::new());
        Ok(Self { pack_layout, batch_layout, target, quads, layout, module, variants })
    }

    /// Compiles the variant on first use.
    pub fn get(&self, gpu: &Gpu, needs: Needs) -> &wgpu::RenderPipeline {
        self.variants[needs.number()].get_or_init(|| self.create(gpu, needs))
    }

    pub fn compile_all(&self, gpu: &Gpu, paged: bool) {
        for sampling in [Sampling::Nearest, Sampling::FourTaps, Sampling::Area] {
            for tints in 0..8 {
                let [sprite_tints, batch_tint, mixing] = [1, 2, 4].map(|bit| tints & bit != 0);
                let tints_mix_channels = mixing && (sprite_tints || batch_tint);
                self.get(gpu, Needs { sampling, sprite_tints, batch_tint, tints_mix_channels, paged });
            }
        }
    }

    fn create(&self, gpu: &Gpu, needs: Needs) -> wgpu::RenderPipeline {
        let constants = [
            ("LINEAR_TARGET", self.target.is_linear()),
            ("MULTISAMPLED", self.target.samples > 1),
            ("DISCARD_CLEAR", self.target.writes_depth_or_stencil()),
            ("PALSWAP_PAGED", needs.paged),
            ("FILTERED", needs.sampling != Sampling::Nearest),
            ("FOUR_TAPS", needs.sampling == Sampling::FourTaps),
            ("SPRITE_TINTS", needs.sprite_tints),
            ("BATCH_TINT", needs.batch_tint),
            ("TINTS_MIX_CHANNELS", needs.tints_mix_channels),
        ];
        let [vertex, fragment] = match needs.sampling {
            Sampling::Nearest if needs.sprite_tints || needs.batch_tint => ["vertex_tinted", "fragment_tinted"],
            Sampling::Nearest => ["vertex_plain", "fragment_plain"],
            Sampling::FourTaps | Sampling::Area => ["vertex_filtered", "fragment_filtered"],
        };
        let constants = &constants.map(|(name, on)| (name, f64::from(on)));
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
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
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.target.format,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: Default::default(),
            depth_stencil: self.target.depth_stencil.clone(),
            multisample: wgpu::MultisampleState { count: self.target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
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
