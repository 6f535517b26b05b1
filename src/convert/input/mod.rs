//! The files that artists save. Formats are told apart by content, not by extension.

mod art;
mod aseprite;
mod atlas;
mod bands;
mod bmp;
mod bytes;
mod compose;
mod decode;
mod gif;

mod open;
mod palette_file;
mod pcx;
mod png;
mod sequence;
mod still;
mod swatches;
mod timeline;
mod transparent;
mod webp;

pub(super) use art::{Art, Cell, Mode, check_same_size, check_size, rgba_bytes};
pub(super) use aseprite::layer_names;
pub(super) use atlas::{describe as describe_as_json, images_of, is_atlas};
pub(super) use bands::Bands;
pub(super) use decode::has_extension;
pub use open::read_image;
pub(super) use open::{files_of, is_generated, is_passed_over, is_picture, read, read_mask, read_with_frames_of};
pub use palette_file::read_palette;
pub(super) use palette_file::read_slots;
pub(super) use sequence::{join, sheet_of};
pub(super) use swatches::{Slots, read_ramps};
pub(super) use transparent::{Transparent, likely_key};
