//! Tests through the public API and the command line, with a module for each topic.

mod aseprite;
mod bake;
mod cli;
mod constants;
mod convert;
mod export;
mod formats;
mod gpu;
mod learn;
mod manifest;
mod pack;
mod palette_files;
mod reload;
mod shaders;
mod snap;
mod sprites;
mod support;
mod teams;
