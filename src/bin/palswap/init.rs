use std::path::PathBuf;

use palswap::{Result, convert};

use crate::terminal::{self, note};

/// Write a starter manifest for a folder of art
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap init assets")]
pub struct Init {
    /// The folder to scan, which gets the palswap.toml
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let started = terminal::while_busy("scanning", || convert::start(&self.folder))?;
        started.left_out.iter().for_each(|(file, reason)| note(format_args!("left out: {file} ({reason})")));
        note(format_args!("wrote {}", started.manifest.display()));
        if started.learn_commands.is_empty() {
            note("open it to choose the team colours; `palswap colors` lists the art's");
        } else {
            note(
                "the art is there in several colours, so this finds its shades (add --tolerant if the copies have slips):",
            );
            started.learn_commands.iter().for_each(|command| note(format_args!("  {command}")));
        }
        Ok(())
    }
}
