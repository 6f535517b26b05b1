use std::path::PathBuf;

use palswap::{
    Result,
    convert::{self, Compression, Converter},
};

use crate::terminal;

/// Convert a manifest's art to a pack
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap build assets/palswap.toml -o art.pack --best")]
pub struct Build {
    /// The manifest, or its folder
    #[arg(default_value = "palswap.toml")]
    manifest: PathBuf,
    /// The pack to write
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// Compress hard, for shipping
    #[arg(long)]
    best: bool,
    /// Compress hardest, for slow connections. The pack is slower to open
    #[arg(long, conflicts_with = "best")]
    smallest: bool,
    /// Also write Rust constants for the pack's sheets, animations and ramps
    #[arg(long, value_name = "FILE.rs")]
    constants: Option<PathBuf>,
}

impl Build {
    pub fn run(self) -> Result<()> {
        let converter = Converter::from_manifest(&self.manifest)?;
        let conversion = terminal::convert(&converter)?;
        if let Some(warning) = conversion.warning() {
            terminal::note(format_args!("warning: {warning}"));
        }
        let compression = if self.smallest {
            Compression::Smallest
        } else if self.best {
            Compression::Best
        } else {
            Compression::Fast
        };
        let save = || convert::save_pack(&conversion.pack, compression, &self.output, self.constants.as_deref());
        let bytes = terminal::while_busy("compressing", save)?;
        let info = conversion.pack.info();
        terminal::note(format_args!(
            "wrote {} (sheets: {}, frames: {}, bytes: {bytes})",
            self.output.display(),
            info.sheets,
            info.frames,
        ));
        // The process is about to end, which frees all this at once.
        std::mem::forget((converter, conversion));
        Ok(())
    }
}
