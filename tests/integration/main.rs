//! Tests through the public API and the command line, with a module for each topic.

mod adopting;
mod animated;
#[path = "../render/api/wgpu_31.rs"]
mod api;
mod aseprite;
mod aseprite_exports;
mod atlases;
mod bake;
mod capped;
mod characters;
mod cli;
mod constants;
mod convert;
mod export;
mod export_atlas;
mod formats;
mod json_sheets;
mod layout;
mod learn;
mod manifest;
mod masks;
mod outputs;
mod pack;
mod palette_files;
mod reload;
mod shaders;
mod sheets;
mod snap;
mod sprites;
mod support;
mod teams;
mod values;
