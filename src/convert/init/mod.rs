//! A starter manifest for a folder of art.

mod copies;
mod entries;
mod masks;
mod run;
mod scan;

pub use run::{Started, init, start};
