use std::{
    io::{IsTerminal, stdout},
    path::PathBuf,
};

use palswap::{
    Color, Palette, Result,
    convert::{Converter, SheetOptions, Swatch, likely_ramps},
};

use crate::terminal::{self, note, print};

/// List the art's colours in likely ramps, to choose a range's shades from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  palswap colors assets\n  palswap colors knight.png archer.png")]
pub struct Colors {
    /// A manifest or its folder, or else art files
    #[arg(default_value = "palswap.toml")]
    paths: Vec<PathBuf>,
    /// The most ramps to list
    #[arg(long, value_name = "COUNT", default_value_t = 16)]
    ramps: usize,
    /// Print all of them, as JSON
    #[arg(long)]
    json: bool,
}

impl Colors {
    pub fn run(self) -> Result<()> {
        let ramps = likely_ramps(&terminal::convert(&self.converter()?)?.pack);
        if self.json {
            return print(format_args!("{:#}", serde_json::json!({ "ramps": ramps })));
        }
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_swatches = !is_set("NO_COLOR") && (stdout().is_terminal() || is_set("CLICOLOR_FORCE"));
        let (listed, rest) = ramps.split_at(ramps.len().min(self.ramps));
        for ramp in listed {
            let shades = Vec::from_iter(ramp.iter().map(|swatch| format!("\"{}\"", swatch.color))).join(", ");
            let range = ramp[0].range.as_ref().map_or_else(String::new, |range| format!("    # the range `{range}`"));
            print(format_args!("[{shades}]{range}"))?;
            for &Swatch { color: color @ Color { r, g, b, .. }, pixels, .. } in ramp {
                let swatch = if has_swatches { format!("\x1b[48;2;{r};{g};{b}m      \x1b[0m ") } else { String::new() };
                print(format_args!("  {swatch}{color} {pixels:>10} pixels"))?;
            }
        }
        if !rest.is_empty() {
            note(format_args!(
                "colours not listed: {}; raise --ramps to see them",
                rest.iter().map(Vec::len).sum::<usize>()
            ));
        }
        Ok(())
    }

    fn converter(&self) -> Result<Converter> {
        if let [path] = &self.paths[..]
            && (path.is_dir() || path.extension().is_some_and(|extension| extension == "toml"))
        {
            return Converter::from_manifest(path);
        }
        let mut converter = Converter::new(Palette::default());
        for (number, path) in self.paths.iter().enumerate() {
            converter.add_file(number.to_string(), path, SheetOptions::default());
        }
        Ok(converter)
    }
}
