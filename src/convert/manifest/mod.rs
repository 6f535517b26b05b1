//! `palswap.toml`, from text to one value. `docs/manifest.md` is its reference.

mod animations;
mod document;
mod mask;
mod node;
mod palette;
mod range;
mod read;
mod sheets;

pub(super) use range::ImageRange;
pub(super) use read::{Listed, Manifest, locate};
pub(super) use sheets::Entry;
