//! A range and its ramps, from the same art in several colours.

mod edit;
mod leftovers;
mod new_art;
mod original;
mod pairing;
mod picture;
mod run;
mod shades;
mod verify;

pub use pairing::Variants;
pub use run::{Learned, learn};
