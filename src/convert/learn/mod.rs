//! A range and its ramps, from the same art in several colours.

mod document;
mod edit;
mod leftovers;
mod mending;
mod names;
mod new_art;
mod original;
mod pairing;
mod picture;
mod run;
mod shades;
mod strip;
mod verify;

pub use mending::Change;
pub use pairing::Variants;
pub use run::{Learned, learn, learn_tolerantly};
