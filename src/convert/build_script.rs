use std::{
    env,
    path::{Path, PathBuf},
};

use super::{
    converter::Converter,
    manifest,
    output::{constants, save},
};
use crate::{Error, Result, pack::Compression};

/// Converts a manifest's art from `build.rs`, for [`include_pack!`](crate::include_pack) to embed.
///
/// Cargo runs it again when the manifest or any art is changed, added or removed. Release builds
/// use [`Compression::Best`]. On an error it prints the cause and exits, which fails the build.
///
/// ```no_run
/// palswap::convert::build_script("assets/palswap.toml");
/// ```
pub fn build_script(manifest: impl AsRef<Path>) {
    build_script_with(manifest, Compression::Best);
}

/// [`build_script`], with your choice of compression for release builds.
///
/// ```no_run
/// use palswap::convert::{Compression, build_script_with};
///
/// build_script_with("assets/palswap.toml", Compression::Smallest);
/// ```
pub fn build_script_with(manifest: impl AsRef<Path>, in_release: Compression) {
    if let Err(error) = build(&manifest::locate(manifest.as_ref()), in_release) {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn build(manifest: &Path, in_release: Compression) -> Result<()> {
    let out = env::var_os("OUT_DIR").map(PathBuf::from);
    let out = out.ok_or_else(|| Error::Usage("OUT_DIR is not set; call `build_script` from build.rs".into()))?;
    let converter = Converter::from_manifest(manifest)?;
    for path in converter.inputs() {
        // A line break in a file's name must not start an instruction of its own.
        println!("cargo::rerun-if-changed={}", path.display().to_string().replace(['\n', '\r'], " "));
    }
    let conversion = converter.run()?;
    for line in conversion.warning().unwrap_or_default().lines() {
        println!("cargo::warning={line}");
    }
    let compression = if env::var("PROFILE").as_deref() == Ok("release") { in_release } else { Compression::Fast };
    let name = manifest.file_stem().unwrap_or_default().to_string_lossy();
    let pack_file = format!("{name}.pack");
    save(out.join(&pack_file), &conversion.pack.to_bytes(compression)?)?;
    save(out.join(format!("{name}.rs")), constants(&conversion.pack, &pack_file).as_bytes())
}
