//! Art in, packs out: from a build script, from the command line, or at run time.
//!
//! ```
//! use palswap::convert::{Compression, Converter};
//!
//! let conversion = Converter::from_manifest("examples/assets/palswap.toml")?.run()?;
//! let bytes = conversion.pack.to_bytes(Compression::Fast)?;
//! # Ok::<(), palswap::Error>(())
//! ```

mod build_script;
mod constants;
mod converter;
mod indexing;
mod init;
mod input;
mod learn;
mod manifest;
mod options;
pub(crate) mod output;
mod snap;
#[cfg(feature = "watch")]
mod watch;

pub use build_script::build_script;
pub use constants::constants;
pub use converter::{Conversion, Converter};
pub use indexing::{Stray, StrayReport};
pub use init::init;
pub use input::{read_image, read_palette};
pub use learn::{Learned, Variants, learn};
pub use options::SheetOptions;
pub use output::{png_paths, save, save_png};
pub use snap::{Move, Snapped, Snapper};
#[cfg(feature = "watch")]
pub use watch::Watcher;

pub use crate::pack::Compression;

/// A map whose hash is fast. Nothing may depend on its order, which differs from run to run.
type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Names the file in an error about it.
fn in_file<E: std::fmt::Display>(path: &std::path::Path) -> impl Fn(E) -> crate::Error {
    move |cause| crate::Error::input(cause).about(path.display())
}
