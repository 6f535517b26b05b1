use std::path::PathBuf;

use palswap::{
    Error, Result,
    convert::{self, Variants},
};

use crate::terminal::{self, note};

/// Derive a range from copies of the same art in several colours
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  palswap learn faction blue=art/blue red=art/red -o palswap.toml\n  \
                        palswap learn faction blue red --pattern 'art/**/*_{ramp}.png' -o palswap.toml\n  \
                        palswap learn faction blue red green --rows units.png -o palswap.toml")]
pub struct Learn {
    /// The name for the new range
    range: String,
    /// Each ramp's name and folder, or with --pattern, --rows or --columns only its name. The first is the reference
    #[arg(value_name = "NAME=DIR", required = true)]
    ramps: Vec<String>,
    /// Find the copies by a pattern, in which {ramp} stands for each name
    #[arg(long, group = "place")]
    pattern: Option<String>,
    /// The copies are equal rows of this sheet. Name a row - if it is no copy
    #[arg(long, group = "place", value_name = "FILE")]
    rows: Vec<PathBuf>,
    /// The same, for columns
    #[arg(long, group = "place", value_name = "FILE")]
    columns: Vec<PathBuf>,
    /// Keep only the shades that many pixels have, and report each pixel that this changes
    #[arg(long)]
    tolerant: bool,
    /// The manifest to write, or to add the range to
    #[arg(short, long, value_name = "MANIFEST")]
    output: PathBuf,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let folder = |ramp: &String| match ramp.split_once('=') {
            Some((name, folder)) => Ok((name.into(), folder.into())),
            None => {
                Err(Error::Usage(format!("`{ramp}` is not NAME=DIR; names alone need --pattern, --rows or --columns")))
            }
        };
        let variants = match self.pattern {
            Some(pattern) => Variants::Pattern { pattern, ramps: self.ramps },
            None if !self.rows.is_empty() => Variants::Rows { files: self.rows, ramps: self.ramps },
            None if !self.columns.is_empty() => Variants::Columns { files: self.columns, ramps: self.ramps },
            None => Variants::Folders(self.ramps.iter().map(folder).collect::<Result<_>>()?),
        };
        let learn = if self.tolerant { convert::learn_tolerantly } else { convert::learn };
        let learned = terminal::while_busy("learning", || learn(&self.range, &variants, &self.output))?;

        for (path, reason) in &learned.unpaired {
            note(format_args!("not reproduced, so keep it: {} ({reason})", path.display()));
        }
        let (sheets, ramps) = (learned.sheets, learned.ramps.len());
        note(format_args!(
            "wrote {}: `{}` has {} shades and {ramps} ramps",
            self.output.display(),
            self.range,
            learned.shades
        ));
        match &learned.report {
            Some(report) => note(format_args!(
                "pixels changed: {}, each listed in {}; all others are reproduced exactly",
                learned.changes.len(),
                report.display()
            )),
            None => {
                note(format_args!("verified: the pixels of all {} paired files are reproduced exactly", sheets * ramps))
            }
        }
        match &learned.new_art {
            Some(folder) => {
                note(format_args!("no copy can serve as it is, so the manifest uses new art in {}", folder.display()))
            }
            None => note(format_args!("the manifest uses the {} copies", learned.ramps[0])),
        }
        for folder in &learned.removable {
            note(format_args!("everything in {} is reproduced, so it can go", folder.display()));
        }
        let (before, after) = (learned.bytes_before, learned.bytes_after);
        note(format_args!("bytes saved: {} ({before} before, {after} after)", i128::from(before) - i128::from(after)));
        Ok(())
    }
}
