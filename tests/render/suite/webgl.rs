//! What each wgpu makes of the shader for WebGL2, which allows less than the GL of the other tests.

use std::process::Command;

use crate::{
    api::wgpu::naga::{
        self,
        back::{glsl, pipeline_constants::process_overrides},
        valid::{Capabilities, ValidationFlags, Validator},
    },
    support::*,
};

#[test]
fn the_sprite_shader_is_valid_glsl_es_300() {
    let module = naga::front::wgsl::parse_str(&palswap::layout::sprite_wgsl(2, 0)).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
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
        let checked = Command::new("glslangValidator").arg(folder.write(&name, text).path(&name)).output();
        outcome(checked.expect("run: sudo apt-get install glslang-tools"), &[0]);
    }
}
