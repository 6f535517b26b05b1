//! The JSON sheets of Aseprite and TexturePacker. `docs/json-sheets.md` says how each export option is read.

mod image;
mod names;
mod owners;
mod read;
mod schema;
mod tags;
mod tracks;
mod unpack;
mod write;

pub(in crate::convert) use image::image_of;
pub(super) use image::possible_images;
pub(super) use read::read;
pub(super) use schema::is_json;
pub(in crate::convert) use write::describe;
