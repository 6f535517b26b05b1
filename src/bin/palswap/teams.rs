use std::ops::RangeInclusive;

use palswap::{Color, Deficiency, Result, teams::Search};

use crate::terminal::{self, note, print};

/// Find team colours that colour-blind players can tell apart
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap teams 8 --keep '#3474e0' --avoid '#74ac4c'")]
pub struct Teams {
    /// How many colours, the kept ones included
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The lightness of new colours, as CAM02-UCS J' from 0 to 100
    #[arg(long, value_name = "LOW-HIGH", default_value = "40-82", value_parser = lightness)]
    lightness: RangeInclusive<f32>,
    /// Allow only for protan, deutan or tritan, besides normal vision [default: all three]
    #[arg(long = "for", value_name = "KIND", value_delimiter = ',')]
    viewers: Vec<Deficiency>,
    /// A team colour to keep
    #[arg(long, value_name = "COLOR", value_delimiter = ',')]
    keep: Vec<Color>,
    /// A colour to stay away from, such as the terrain's
    #[arg(long, value_name = "COLOR", value_delimiter = ',')]
    avoid: Vec<Color>,
}

impl Teams {
    pub fn run(self) -> Result<()> {
        let viewers = if self.viewers.is_empty() { Deficiency::ALL.into() } else { self.viewers };
        let search = Search {
            count: self.count as usize,
            lightness: self.lightness,
            viewers,
            keep: self.keep,
            avoid: self.avoid,
        };
        let found = terminal::while_busy("searching", || search.run())?;
        found.colors.iter().try_for_each(print)?;
        if found.distance.is_finite() {
            note(format_args!("smallest distance for any viewer: {:.1} in CAM02-UCS", found.distance));
        }
        Ok(())
    }
}

fn lightness(text: &str) -> Result<RangeInclusive<f32>, &'static str> {
    match text.split_once('-').map(|(low, high)| (low.trim().parse(), high.trim().parse())) {
        Some((Ok(low), Ok(high))) if low < high => Ok(low..=high),
        _ => Err("write two numbers with the lower first, like 40-82"),
    }
}
