//! Aseprite files, flattened the way Aseprite shows them.
//!
//! No crate for them keeps palette slots, draws tilemaps and bounds what it inflates.

mod blend;
mod flatten;
mod parse;
mod read;

pub(in crate::convert) use read::layer_names;
pub(super) use read::{palette, read};
