//! The shaders, checked with no GPU.

use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};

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
