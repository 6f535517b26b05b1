//! Bringing off-palette art onto the master palette.

mod denoise;
mod files;
mod matching;
mod snapper;

pub use snapper::{Move, Snapped, Snapper};
