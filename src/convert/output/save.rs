use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;
use xxhash_rust::xxh3::xxh3_64;

use super::stamp;
use crate::{
    Pack, Result,
    convert::{
        fault::in_file,
        files::{contents, paths},
    },
    limits,
};

/// Writes a file, and any folders above it, whole or not at all.
pub fn save(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    Draft::write(path.as_ref(), bytes)?.commit()
}

/// [`save`], for a file that cannot be made again: it is on the disk before it takes the old one's place.
pub(crate) fn save_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = Draft::write(path, bytes)?;
    draft.file.iter().try_for_each(|file| file.handle.as_file().sync_all()).map_err(in_file(path))?;
    draft.commit()
}

/// Fails if the file holds anything but what palswap generated.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    if !fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let old = contents(path, usize::MAX).map_err(|error| error.about(path.display()))?;
    if Pack::is_intact_file(&old) || stamp::is_intact(&old) {
        return Ok(());
    }
    Err(in_file(path)(
        "palswap did not write this file, or it has been edited since, so it is not replaced; \
         remove it or choose another place",
    ))
}

pub(crate) fn refuse_existing(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(in_file(path)("this file exists, and is not replaced; remove it or choose another place")),
        Err(_) => Ok(()),
    }
}

/// Whether the file is exactly `bytes`, as it is after a run that was cut short.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    contents(path, limits::FILE_BYTES).is_ok_and(|old| old == bytes)
}

/// A file's next content, written beside it. It is removed unless it is committed.
pub(super) struct Draft<'a> {
    path: &'a Path,
    /// `None` for a pipe or a device, which is written to rather than replaced.
    file: Option<DraftFile>,
}

struct DraftFile {
    handle: Handle,
    path: PathBuf,
    target: PathBuf,
}

impl<'a> Draft<'a> {
    pub fn write(path: &'a Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self { path, file: None };
        draft.fill(bytes).map_err(in_file(path)).map(|()| draft)
    }

    pub fn commit(mut self) -> Result<()> {
        self.file.iter().try_for_each(|file| fs::rename(&file.path, &file.target)).map_err(in_file(self.path))?;
        self.file = None;
        Ok(())
    }

    fn fill(&mut self, bytes: &[u8]) -> io::Result<()> {
        let old = fs::metadata(self.path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(self.path, bytes);
        }
        // Following a link keeps it a link.
        let target = if self.path.is_symlink() { paths::real(self.path)? } else { std::path::absolute(self.path)? };
        if old.is_none() {
            fs::create_dir_all(paths::folder_of(&target))?;
        }
        let path = draft_path(&target);
        let file = self.file.insert(DraftFile { handle: claim(&path)?, path, target }).handle.as_file_mut();
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.file.iter().for_each(|file| _ = fs::remove_file(&file.path));
    }
}

/// It is the same on each run, so that the next one clears away what a kill leaves.
pub(crate) fn draft_path(path: &Path) -> PathBuf {
    let name = xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".palswap-{name:016x}.tmp"))
}

/// A new file at `path`, locked against other processes that are saving the same file.
fn claim(path: &Path) -> io::Result<Handle> {
    loop {
        let (file, is_new) = match File::create_new(path) {
            Ok(file) => (file, true),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) => match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => continue,
                old => (old?, false),
            },
        };
        // Some network file systems have no locks, and saving must still work there.
        _ = file.lock();
        let file = Handle::from_file(file)?;
        // Whoever had the lock may have renamed or removed it.
        if Handle::from_path(path).is_ok_and(|now| now == file) {
            if is_new {
                return Ok(file);
            }
            fs::remove_file(path)?;
        }
    }
}
