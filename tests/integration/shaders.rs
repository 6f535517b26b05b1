//! The shaders, checked with no GPU.

use std::process::Command;

use naga::{
    back::{glsl, pipeline_constants::process_overrides},
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::support::*;

fn validated(source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

#[track_caller]
pub fn assert_passes(tool: &str, file: std::path::PathBuf) {
    let output = Command::new(tool).arg(file).output();
    outcome(
        output.unwrap_or_else(|cause| panic!("{tool}: {cause}. Run: sudo apt-get install glslang-tools spirv-tools")),
        &[0],
    );
}

#[test]
fn the_lookup_stands_alone_and_joins_the_example() {
    assert!(validated(palswap::LOOKUP_WGSL).0.entry_points.is_empty());
    assert_eq!(
        validated(&[palswap::LOOKUP_WGSL, include_str!("../../examples/billboards/billboards.wgsl")].concat())
            .0
            .entry_points
            .len(),
        2
    );
}

#[test]
fn the_sprite_shader_is_valid_glsl_es_300() {
    let (module, info) = validated(&palswap::layout::sprite_wgsl(2, 0));
    let folder = Folder::new();
    for (entry, on) in module.entry_points.iter().flat_map(|entry| [(entry, 0.0), (entry, 1.0)]) {
        let constants = module.overrides.iter().map(|(_, constant)| (constant.name.clone().unwrap(), on)).collect();
        let (module, info) = process_overrides(&module, &info, Some((entry.stage, &entry.name)), &constants).unwrap();
        let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
        let stage =
            glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default()).unwrap().write().unwrap();
        let name = format!("sprite.{}", &entry.name[..4]);
        assert_passes("glslangValidator", folder.write(&name, text).path(&name));
    }
}
