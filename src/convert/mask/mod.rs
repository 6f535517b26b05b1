//! Masks, from what a manifest says of them to a weight for each pixel.

mod like;
mod options;
mod planes;

pub(super) use like::Likeness;
pub use options::{Mask, MaskMode};
pub(super) use planes::{Plane, planes};
