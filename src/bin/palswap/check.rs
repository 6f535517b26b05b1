use std::path::PathBuf;

use palswap::{
    Error, Pack, Result,
    convert::Converter,
    teams::{self, Pair},
};
use serde_json::json;

use crate::terminal::{self, note, print};

/// Validate the art, and name the teams that a player could confuse
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap check assets --threshold 10 --mark strays")]
pub struct Check {
    /// The manifest, or its folder
    #[arg(default_value = "palswap.toml")]
    manifest: PathBuf,
    /// The range whose ramps are the teams [default: faction, or else the first]
    #[arg(long)]
    range: Option<String>,
    /// Compare the teams as one of the manifest's schemes shows them
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,
    /// Fail if two teams are nearer than this in CAM02-UCS. Without it, pairs under 10 are named
    #[arg(long, value_name = "DISTANCE")]
    threshold: Option<f32>,
    /// Write a picture of each sheet that has stray pixels or a mask, with those in magenta
    #[arg(long, value_name = "DIR")]
    mark: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const CONFUSABLE: f32 = 10.0;

impl Check {
    pub fn run(self) -> Result<()> {
        let converter = Converter::from_manifest(&self.manifest);
        if let (Some(folder), Ok(converter)) = (&self.mark, &converter) {
            note(format_args!("sheets marked in {}: {}", folder.display(), converter.save_strays(folder)?));
        }
        let conversion = converter.and_then(|converter| terminal::convert(&converter));
        if let (true, Err(error)) = (self.json, &conversion) {
            print(format_args!("{:#}", json!({ "error": error.to_string() })))?;
        }
        let conversion = conversion?;
        let (names, pairs) = self.compare(&conversion.pack)?;
        let threshold = self.threshold.unwrap_or(CONFUSABLE);
        let confusable = &pairs[..pairs.partition_point(|pair| pair.distance < threshold)];

        if self.json {
            let describe = |pair: &Pair| {
                let mut described = json!(pair);
                described["teams"] = json!(pair.teams.map(|team| names[team]));
                described
            };
            let confusable: Vec<_> = confusable.iter().map(describe).collect();
            let warnings: Vec<_> = conversion.warnings.iter().map(ToString::to_string).collect();
            let all = json!({ "near_shades": conversion.near_shades, "warnings": warnings, "threshold": threshold, "closest": pairs.first().map(describe), "confusable": confusable });
            print(format_args!("{all:#}"))?;
        } else {
            let describe = |pair: &Pair| {
                let viewer = pair.viewer.map_or("normal vision".into(), |vision| {
                    format!("{} at {:.0}%", vision.deficiency, vision.severity * 100.0)
                });
                let [one, other] = pair.teams.map(|team| names[team]);
                format!(
                    "{one} and {other}: {:.1} apart for {viewer} ({:.1} for normal vision)",
                    pair.distance, pair.normal_distance
                )
            };
            conversion.near_shades.iter().try_for_each(print)?;
            conversion.warnings.iter().try_for_each(print)?;
            confusable.iter().try_for_each(|pair| print(format_args!("confusable: {}", describe(pair))))?;
            if let (Some(closest), []) = (pairs.first(), confusable) {
                print(format_args!("closest teams: {}", describe(closest)))?;
            }
            note(format_args!("the art converts (sheets: {})", conversion.pack.info().sheets));
        }
        match confusable.len() {
            count @ 1.. if self.threshold.is_some() => {
                Err(Error::Input(format!("pairs of teams nearer than {threshold}: {count}")))
            }
            _ => Ok(()),
        }
    }

    /// The teams' names, and their pairs with the most alike first.
    fn compare<'a>(&self, pack: &'a Pack) -> Result<(Vec<&'a str>, Vec<Pair>)> {
        let palette = pack.palette();
        let range = self.range.as_ref().map(|name| palette.range(name)).transpose()?;
        let Some(range) = range.or(palette.range("faction").ok()).or(palette.ranges().first()) else {
            return Ok(Default::default());
        };
        let scheme = self.scheme.as_ref().map(|name| palette.scheme(name).cloned()).transpose()?.unwrap_or_default();
        let pairs = teams::compare_ramps(pack, range.name(), &scheme)?;
        Ok((range.ramps().iter().map(|ramp| ramp.name.as_str()).collect(), pairs))
    }
}
