//! Art in, packs out: from a build script, from the command line, or at run time.
//!
//! ```
//! use palswap::convert::{Compression, Converter};
//!
//! let conversion = Converter::from_manifest("examples/assets/palswap.toml")?.run()?;
//! let bytes = conversion.pack.to_bytes(Compression::Fast)?;
//! # Ok::<(), palswap::Error>(())
//! ```

mod beside;
pub(crate) mod budget;
mod build_script;
mod colors;
mod conversion;
mod converter;
mod fault;
mod files;
mod grid;
mod indexing;
mod init;
mod input;
mod learn;
mod manifest;
mod mask;
mod options;
pub(crate) mod output;
mod sheet_file;
mod snap;
mod source;
mod warning;
#[cfg(feature = "watch")]
mod watch;

pub use build_script::{build_script, build_script_with};
pub use colors::{Swatch, likely_ramps};
pub use conversion::Conversion;
pub use converter::Converter;
pub use indexing::{Stray, StrayReport};
pub use init::{Started, init, start};
pub use input::{read_image, read_palette};
pub use learn::{Change, Learned, Variants, learn, learn_tolerantly};
pub use mask::{Mask, MaskMode};
pub use options::SheetOptions;
pub use output::{constants, png_paths, save, save_pack, save_png, save_sheets};
pub use snap::{Move, Snapped, Snapper};
pub use warning::Warning;
#[cfg(feature = "watch")]
pub use watch::Watcher;

pub use crate::pack::Compression;
