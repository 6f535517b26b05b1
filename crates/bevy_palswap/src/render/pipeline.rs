//! The core's shader as a Bevy pipeline.

use bevy::{
    prelude::*,
    render::render_resource::{
        binding_types::{texture_2d, texture_2d_array, uniform_buffer_sized},
        *,
    },
    sprite_render::{self, SpritePipelineKey},
};
use palswap::layout::{Output, Variant, unfinished_sprite_wgsl};

#[derive(Resource)]
pub struct SpritePipeline {
    shader: Handle<Shader>,
    /// Groups 1 and 2: the store's, and a camera's sprites.
    layouts: [BindGroupLayoutDescriptor; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// The target, the tone mapping and the compositing space.
    pub view: SpritePipelineKey,
    pub variant: Variant,
    pub is_paged: bool,
    pub tests_depth: bool,
}

/// Bevy's shaders work in linear light whatever the target's format.
pub fn linear_output() -> Output {
    let mut output = Output::default();
    output.is_linear = true;
    output
}

impl SpritePipeline {
    pub fn new(shaders: &mut Assets<Shader>) -> Self {
        let source = include_str!("finish.wesl").to_owned() + &unfinished_sprite_wgsl(1, 2);
        let (uniform, words) = (uniform_buffer_sized(false, None), texture_2d_array(TextureSampleType::Uint));
        let (frames, palette) =
            (texture_2d(TextureSampleType::Uint), texture_2d(TextureSampleType::Float { filterable: false }));
        let store =
            BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, (uniform, words, frames, palette));
        let sprites = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, (uniform, words));
        Self {
            shader: shaders.add(Shader::from_wesl(source, "embedded://bevy_palswap/sprite.wesl")),
            layouts: [
                BindGroupLayoutDescriptor::new("palswap store", &store),
                BindGroupLayoutDescriptor::new("palswap sprites", &sprites),
            ],
        }
    }

    pub fn bind_group_layouts(&self, cache: &PipelineCache) -> [BindGroupLayout; 2] {
        self.layouts.each_ref().map(|layout| cache.get_bind_group_layout(layout))
    }

    /// Bevy's own sprite pipeline gives the view's bindings, target and shader definitions, so the two agree.
    pub fn describe(&self, bevy: &sprite_render::SpritePipeline, key: Key) -> RenderPipelineDescriptor {
        let mut descriptor = bevy.specialize(key.view);
        let mut output = linear_output();
        (output.is_multisampled, output.is_paged) = (key.view.msaa_samples() > 1, key.is_paged);
        let constants: Vec<_> =
            key.variant.constants(output).into_iter().map(|(name, value)| (name.into(), value)).collect();
        let [vertex, fragment] = key.variant.entry_points().map(|name| Some(name.into()));
        let (shader, shader_defs) = (self.shader.clone(), descriptor.vertex.shader_defs);
        let target = ColorTargetState {
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..key.view.target_format().into()
        };

        descriptor.label = Some("palswap sprites".into());
        descriptor.layout.splice(1.., self.layouts.clone());
        descriptor.fragment = Some(FragmentState {
            shader: shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: fragment,
            targets: vec![Some(target)],
            constants: constants.clone(),
        });
        descriptor.vertex = VertexState { shader, shader_defs, entry_point: vertex, buffers: Vec::new(), constants };
        if let Some(depth) = descriptor.depth_stencil.as_mut().filter(|_| !key.tests_depth) {
            depth.depth_compare = Some(CompareFunction::Always);
        }
        descriptor
    }
}
