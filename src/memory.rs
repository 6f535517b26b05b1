//! Buffers whose size comes from a file. Failing to allocate one is an error, not an abort.

use crate::{Error, Result};

pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| shortage(len.saturating_mul(size_of::<T>())))
}

/// An empty buffer with this capacity.
#[cfg(feature = "convert")]
pub(crate) fn reserved(bytes: usize) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(bytes).map_err(|_| shortage(bytes))?;
    Ok(buffer)
}

pub(crate) fn shortage(bytes: usize) -> Error {
    Error::Limit(format!("it needs {} MiB, which is past the limit of the memory available", bytes >> 20))
}
