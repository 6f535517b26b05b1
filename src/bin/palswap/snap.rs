use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use palswap::{
    Color, Palette, Result,
    convert::{Converter, Snapper},
};

use crate::terminal::{self, note};

/// Bring off-palette art onto the master palette, into new files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap snap orc.jpg -m assets -o snapped --like 'faction=#3a4a66'")]
pub struct Snap {
    /// Pictures, or folders of them
    #[arg(required = true)]
    art: Vec<PathBuf>,
    /// The manifest, or its folder. If it has no [fixed], the colours of its other art are used
    #[arg(short, long, default_value = "palswap.toml")]
    manifest: PathBuf,
    /// The folder for the new art
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The folder for the pictures and the list of what moved [default: DIR/.report]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The art's colours like this one are the range's: spread them over its shades by lightness
    #[arg(long, value_name = "RANGE=COLOR", value_parser = sample)]
    like: Vec<(String, Color)>,
    /// Let colours move only into these ranges; with no names, into none
    #[arg(long, value_name = "RANGE", value_delimiter = ',', num_args = 0..=1)]
    ranges: Option<Vec<String>>,
}

impl Snap {
    pub fn run(self) -> Result<()> {
        let palette = Palette::from_manifest(&self.manifest)?;
        let mut snapper = Snapper::new(&palette);
        if palette.fixed().is_none() {
            let mut others = Converter::from_manifest(&self.manifest)?;
            // What an earlier run wrote must not change what this one writes.
            let outputs = Snapper::outputs(&self.art, &self.output)?;
            let own: HashSet<_> = self.art.iter().chain(&outputs).filter_map(|path| path.canonicalize().ok()).collect();
            others.retain_files(|file| {
                !file.canonicalize().is_ok_and(|file| file.ancestors().any(|path| own.contains(path)))
            });
            snapper = snapper.with_colors_of(&terminal::convert(&others)?.pack);
        }
        if let Some(ranges) = &self.ranges {
            snapper = snapper.ranges(ranges)?;
        }
        let snapper = self.like.iter().try_fold(snapper, |snapper, (range, color)| snapper.like(range, *color))?;

        // Patterns pass over hidden folders, so the report is never taken for art.
        let report = self.report.unwrap_or_else(|| self.output.join(".report"));
        for (path, moves) in terminal::while_busy("snapping", || snapper.snap_files(&self.art, &self.output, &report))?
        {
            note(format_args!(
                "{}: {} pixels moved",
                path.display(),
                moves.iter().map(|moved| moved.pixels).sum::<u64>()
            ));
            let mut by_range = BTreeMap::<_, Vec<_>>::new();
            moves
                .iter()
                .for_each(|moved| moved.range.iter().for_each(|range| by_range.entry(range).or_default().push(moved)));
            for (range, moves) in by_range {
                let commonest: Vec<_> =
                    moves.iter().take(4).map(|moved| format!("{} to {}", moved.from, moved.to)).collect();
                let (pixels, more) =
                    (moves.iter().map(|moved| moved.pixels).sum::<u64>(), if moves.len() > 4 { ", ..." } else { "" });
                note(format_args!("  {pixels} into `{range}`: {}{more}", commonest.join(", ")));
            }
        }
        note(format_args!("every move is listed and pictured in {}", report.display()));
        Ok(())
    }
}

fn sample(text: &str) -> Result<(String, Color), String> {
    let (range, color) = text.split_once('=').ok_or("write a range and a colour, like faction=#3a4a66")?;
    Ok((range.into(), color.parse().map_err(|error| format!("{error}"))?))
}
