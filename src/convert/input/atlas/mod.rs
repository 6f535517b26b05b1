//! Text that lists the frames in packed images: JSON, XML and libGDX's. `docs/atlases.md` says how each is read.

mod gdx;
mod image;
mod names;
mod owners;
mod parse;
mod read;
mod schema;
mod tags;
mod tracks;
mod unpack;
mod write;
mod xml;

pub(in crate::convert) use image::images_of;
pub(super) use image::possible_inputs;
pub(in crate::convert) use parse::is_atlas;
pub(super) use parse::is_json;
pub(super) use read::read;
pub(in crate::convert) use write::describe;
