//! Tests through the public API and the command line, with a module for each topic.

mod animated;
mod aseprite;
mod aseprite_exports;
mod bake;
mod capped;
mod cli;
mod constants;
mod convert;
mod export;
mod formats;
mod gpu;
mod json_sheets;
mod learn;
mod manifest;
mod outputs;
mod pack;
mod palette_files;
mod reload;
mod shaders;
mod snap;
mod sprites;
mod support;
mod teams;
