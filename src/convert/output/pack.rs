use std::path::Path;

use super::{
    constants::constants,
    save::{Draft, check_replaceable},
};
use crate::{
    Error, Pack, Result,
    convert::{fault::in_file, files::paths},
    pack::Compression,
};

/// Writes a pack, and its [`constants`] if they have a path, which may be in any folder. Gives the
/// pack's size. If either file holds anything but what palswap generated, it writes neither.
pub fn save_pack(pack: &Pack, compression: Compression, path: &Path, constants_path: Option<&Path>) -> Result<usize> {
    let (replaceable, bytes) = rayon::join(|| check_replaceable(path), || pack.to_bytes(compression));
    let bytes = replaceable.and(bytes)?;
    let source = constants_path.map(|source| Ok((source, source_for(pack, path, source)?))).transpose()?;
    // Neither takes its place until both are written.
    let source = source.map(|(path, source)| Draft::write(path, source.as_bytes())).transpose()?;
    Draft::write(path, &bytes)?.commit()?;
    source.map_or(Ok(()), Draft::commit).map(|()| bytes.len())
}

fn source_for(pack: &Pack, pack_path: &Path, source_path: &Path) -> Result<String> {
    check_replaceable(source_path)?;
    let real = |path: &Path| paths::real(path).map_err(in_file(path));
    let (pack_file, source_file) = (real(pack_path)?, real(source_path)?);
    if pack_file == source_file {
        return Err(Error::Usage("the pack and its constants need a file each".into()).about(pack_path.display()));
    }
    Ok(constants(pack, &paths::route(paths::folder_of(&source_file), &pack_file)))
}
