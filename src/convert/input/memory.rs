//! Asking for memory before decoding. A few bytes of file can stand for gigabytes of pixels, and
//! an allocation that fails inside a decoder aborts the process.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

const LARGE: usize = 1 << 26;
const SHORTAGE: &str = "past the limit of the memory available";

/// Keeps other large images from being decoded, so that the memory stays free until it is taken.
pub(in crate::convert) struct Room {
    _turn: Option<MutexGuard<'static, ()>>,
}

pub(in crate::convert) fn room_for(bytes: usize) -> Result<Room> {
    static TURN: Mutex<()> = Mutex::new(());
    if bytes < LARGE {
        return Ok(Room { _turn: None });
    }
    let room = Room { _turn: Some(TURN.lock().unwrap_or_else(PoisonError::into_inner)) };
    buffer(bytes + LARGE).map(std::hint::black_box).map(|_| room)
}

/// An empty buffer with this capacity.
pub(in crate::convert) fn buffer(bytes: usize) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    buffer
        .try_reserve_exact(bytes)
        .map_err(|_| Error::Limit(format!("it needs {} MiB, which is {SHORTAGE}", bytes >> 20)))?;
    Ok(buffer)
}

/// Whether the work might succeed with nothing else going on.
pub(in crate::convert) fn is_shortage(error: &Error) -> bool {
    matches!(error, Error::Limit(text) if text.ends_with(SHORTAGE))
}
