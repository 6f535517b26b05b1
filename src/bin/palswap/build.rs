use std::path::PathBuf;

use palswap::{
    Error, Result,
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
    /// Compress hardest, for shipping
    #[arg(long)]
    best: bool,
    /// Also write Rust constants for the pack's sheets, animations and ramps. Put it beside the pack
    #[arg(long, value_name = "FILE.rs")]
    constants: Option<PathBuf>,
}

impl Build {
    pub fn run(self) -> Result<()> {
        let converter = Converter::from_manifest(&self.manifest)?;
        for output in [&self.output].into_iter().chain(&self.constants).filter_map(|path| path.canonicalize().ok()) {
            let is_output = |input: PathBuf| {
                input.file_name() == output.file_name() && input.canonicalize().is_ok_and(|input| input == output)
            };
            if converter.inputs().any(is_output) {
                return Err(Error::Usage(format!("{} is one of the inputs, so it is not replaced", output.display())));
            }
        }
        let conversion = terminal::convert(&converter)?;
        if let Some(warning) = conversion.warning() {
            terminal::note(format_args!("warning: {warning}"));
        }
        let compression = if self.best { Compression::Best } else { Compression::Fast };
        let bytes = terminal::while_busy("compressing", || conversion.pack.to_bytes(compression))?;
        convert::save(&self.output, &bytes)?;
        if let Some(path) = self.constants {
            let pack_file = self.output.file_name().unwrap_or_default().to_string_lossy();
            convert::save(path, convert::constants(&conversion.pack, &pack_file).as_bytes())?;
        }
        let info = conversion.pack.info();
        terminal::note(format_args!(
            "wrote {} (sheets: {}, frames: {}, bytes: {})",
            self.output.display(),
            info.sheets,
            info.frames,
            bytes.len()
        ));
        Ok(())
    }
}
