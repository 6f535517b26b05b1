//! The pack file. `docs/pack-format.md` is its specification.

mod read;
mod smallest;
mod wire;
#[cfg(feature = "convert")]
mod write;

#[cfg(feature = "convert")]
pub use write::Compression;

use super::validate::damaged;
use crate::Result;

const MAGIC: &[u8; 8] = b"PALSWAP\0";
const VERSION: u32 = 2;
/// The codecs of the fixed colours and the indices.
const ZSTANDARD: u32 = 0;
const SMALLEST: u32 = 1;

fn take_word(rest: &mut &[u8]) -> Result<u32> {
    let (word, tail) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    *rest = tail;
    Ok(u32::from_le_bytes(*word))
}

/// Bytes that follow their count.
fn take_counted<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let count = take_word(rest)? as usize;
    rest.split_off(..count).ok_or_else(|| damaged("it is cut short"))
}

#[cfg(feature = "convert")]
fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}
