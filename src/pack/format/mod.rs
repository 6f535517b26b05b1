//! The pack file. `docs/pack-format.md` is its specification.

mod read;
mod wire;
#[cfg(feature = "convert")]
mod write;

#[cfg(feature = "convert")]
pub use write::Compression;

const MAGIC: &[u8; 8] = b"PALSWAP\0";
const VERSION: u32 = 2;
