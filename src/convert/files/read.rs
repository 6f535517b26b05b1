use std::{fs::File, io::Read, path::Path};

use crate::{Error, Result, limits, memory};

/// A file's bytes. The caller names the file in an error.
pub(in crate::convert) fn contents(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut options = File::options();
    // Otherwise opening a pipe would wait for ever.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    let mut file = options.read(true).open(path).map_err(Error::input)?;
    let metadata = file.metadata().map_err(Error::input)?;
    if !metadata.is_file() {
        return Err(Error::input("this is not a file"));
    }
    let len = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check(len, limit, "bytes in a file")?;
    let mut bytes = memory::zeroed(len)?;
    file.read_exact(&mut bytes).map_err(Error::input)?;
    Ok(bytes)
}

pub(in crate::convert) fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| Error::input("the file is not UTF-8 text; save it as UTF-8"))
}
