//! `shaders/export.wgsl` in other engines' languages.

use std::error::Error;

use naga::{
    back::{glsl, hlsl, msl, spv},
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::{atlas::LOOKUP_GLSL, convert::output::stamp};

const SOURCE: &str = include_str!("../../shaders/export.wgsl");
const GODOT: &str = include_str!("../../shaders/atlas.gdshader");

/// A name and contents.
type File = (&'static str, Vec<u8>);

pub(super) fn translate() -> Result<[File; 5], Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(SOURCE)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;

    let mut glsl_text = String::new();
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
    let stage = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Fragment,
        entry_point: "palswap_fragment".into(),
        multiview: None,
    };
    glsl::Writer::new(&mut glsl_text, &module, &info, &options, &stage, Default::default())?.write()?;

    let mut hlsl_text = String::new();
    hlsl::Writer::new(&mut hlsl_text, &Default::default(), &Default::default()).write(&module, &info, None)?;

    // Without real slots naga writes placeholders, which Metal does not compile.
    let slot = |binding, target| (naga::ResourceBinding { group: 0, binding }, target);
    let texture = |slot| msl::BindTarget { texture: Some(slot), ..Default::default() };
    let slots =
        [slot(0, msl::BindTarget { buffer: Some(0), ..Default::default() }), slot(1, texture(0)), slot(2, texture(1))];
    let resources = msl::EntryPointResources { resources: slots.into(), ..Default::default() };
    let options = msl::Options {
        per_entry_point_map: [(stage.entry_point, resources)].into(),
        fake_missing_bindings: false,
        ..Default::default()
    };
    let (msl_text, _) = msl::write_string(&module, &info, &options, &Default::default())?;

    let words = spv::write_vec(&module, &info, &Default::default(), None)?;
    Ok([
        ("lookup.wgsl", stamped(SOURCE)),
        ("lookup.frag", stamped(&glsl_text)),
        ("lookup.hlsl", stamped(&hlsl_text)),
        ("lookup.metal", stamped(&msl_text)),
        ("lookup.spv", stamped_module(&words)),
    ])
}

pub(super) fn stamped(source: &str) -> Vec<u8> {
    stamp::sealed(format!("{source}// {}\n", stamp::BLANK))
}

/// The atlas's lookup, as a `canvas_item` shader for Godot 4.
pub(super) fn for_godot() -> String {
    let (_, lookup) = LOOKUP_GLSL.split_once('\n').unwrap_or_default();
    let lookup =
        lookup.replace("texture2D", "texture").replace("palswap_palette;", "palswap_palette : filter_nearest;");
    format!("// palswap's lookup for Godot 4. It has not been run there.\nshader_type canvas_item;\n{lookup}{GODOT}")
}

/// SPIR-V has no comments, so the stamp is an `OpSourceExtension`. Those come after the execution modes.
fn stamped_module(words: &[u32]) -> Vec<u8> {
    const HEADER_WORDS: usize = 5;
    const OP_SOURCE_EXTENSION: u32 = 4;
    /// The opcodes of extensions, imports, the memory model, entry points, execution modes and capabilities.
    const PREAMBLE: [u32; 6] = [10, 11, 14, 15, 16, 17];
    let mut end = HEADER_WORDS;
    while PREAMBLE.contains(&(words[end] & 0xffff)) {
        end += (words[end] >> 16) as usize;
    }
    let mut text = stamp::BLANK.as_bytes().to_vec();
    text.resize((text.len() + 1).next_multiple_of(4), 0);
    let instruction = (1 + text.len() as u32 / 4) << 16 | OP_SOURCE_EXTENSION;
    let bytes = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    stamp::sealed([bytes(&words[..end]), bytes(&[instruction]), text, bytes(&words[end..])].concat())
}
