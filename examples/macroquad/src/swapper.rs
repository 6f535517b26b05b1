//! palswap in macroquad. Copy this file into your game.

use macroquad::{
    miniquad::{BlendFactor, BlendState, BlendValue, Equation},
    prelude::*,
};
use palswap::{
    FrameId, Look, Pack,
    atlas::{Atlas, LOOKUP_GLSL},
};

// The row is in the vertex's normal, which macroquad leaves free. So all teams share a draw.
const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Model;
uniform mat4 Projection;
varying vec3 uv_and_row;
varying vec4 tint;
void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv_and_row = vec3(texcoord, normal.x);
    tint = color0 / 255.0;
}";

const FRAGMENT: &str = "
uniform sampler2D Texture;
varying vec3 uv_and_row;
varying vec4 tint;
void main() {
    gl_FragColor = palswap_color(texture2D(Texture, uv_and_row.xy).rgb, uv_and_row.z) * tint;
}";

pub struct Swapper {
    /// Give it to `gl_use_material` before drawing.
    pub material: Material,
    pack: Pack,
    atlas: Atlas,
    pages: Vec<Texture2D>,
    /// A material does not keep its textures alive.
    _palette: Texture2D,
}

impl Swapper {
    /// A look's place in `looks` is its row.
    pub fn new(pack: &Pack, looks: &[Look]) -> Result<Self, Box<dyn std::error::Error>> {
        let atlas = Atlas::new(pack)?;
        let palette = atlas.palette(looks)?;
        let fragment = format!("#version 100\nprecision highp float;\n{LOOKUP_GLSL}{FRAGMENT}");
        let (alpha, rest) =
            (BlendFactor::Value(BlendValue::SourceAlpha), BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let parameters = MaterialParams {
            pipeline_params: PipelineParams {
                color_blend: Some(BlendState::new(Equation::Add, alpha, rest)),
                ..Default::default()
            },
            uniforms: vec![UniformDesc::new("palswap_layout", UniformType::Float4)],
            textures: vec!["palswap_palette".into()],
        };
        let material = load_material(ShaderSource::Glsl { vertex: VERTEX, fragment: &fragment }, parameters)?;
        material.set_uniform("palswap_layout", palette.layout);
        let palette = texture(&palette.image);
        material.set_texture("palswap_palette", palette.clone());
        Ok(Self {
            material,
            pack: pack.clone(),
            pages: atlas.pages().iter().map(texture).collect(),
            atlas,
            _palette: palette,
        })
    }

    /// Draws a frame with its pivot at `position`.
    pub fn draw(&self, frame: FrameId, row: usize, position: Vec2, scale: f32, tint: Color) -> palswap::Result<()> {
        let pivot = Vec2::from(self.pack.frame(frame)?.pivot());
        for part in self.atlas.parts(frame)? {
            let [source, size, offset] =
                [part.position, part.size, part.offset].map(|pair| UVec2::from(pair).as_vec2());
            let page = &self.pages[part.page];
            let vertex = |corner: Vec2| Vertex {
                position: (position + (offset + size * corner - pivot) * scale).extend(0.0),
                uv: (source + size * corner) / page.size(),
                color: tint.into(),
                normal: Vec4::splat(row as f32),
            };
            let vertices = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(vertex).into();
            draw_mesh(&Mesh { vertices, indices: vec![0, 1, 2, 2, 1, 3], texture: Some(page.clone()) });
        }
        Ok(())
    }
}

fn texture(image: &palswap::Image) -> Texture2D {
    let texture = Texture2D::from_rgba8(image.width() as u16, image.height() as u16, image.bytes());
    texture.set_filter(FilterMode::Nearest);
    texture
}
