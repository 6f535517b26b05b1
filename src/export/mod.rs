//! A pack as plain files, for engines that cannot link this crate.

mod atlas;
mod atlas_json;
mod rows;
mod shaders;
mod sheets;
mod table;

pub use atlas::export_atlas;
pub use sheets::export;
