use std::path::PathBuf;

use palswap::{Renderer, Result};
use serde_json::json;

use crate::{open_pack, terminal::print};

/// Show a pack's sizes and counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap info art.pack --json")]
pub struct Info {
    /// The pack to describe
    pack: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let (pack, pack_bytes) = open_pack(&self.pack)?;
        let (info, texture_bytes) = (pack.info(), Renderer::texture_bytes(&pack));
        let ramps =
            |range: &palswap::Range| -> Vec<String> { range.ramps().iter().map(|ramp| ramp.name.clone()).collect() };
        let ranges = pack.palette().ranges().iter();
        if self.json {
            let mut all = json!(info);
            all["pack_bytes"] = pack_bytes.into();
            all["texture_bytes"] = texture_bytes.into();
            all["ranges"] = ranges.map(|range| json!({ "name": range.name(), "shades": range.source().colors.len(), "ramps": ramps(range) })).collect();
            return print(format_args!("{all:#}"));
        }
        let [four, eight, sixteen] = info.images_by_depth;
        print(format_args!("sheets     {}\nframes     {}", info.sheets, info.frames))?;
        print(format_args!("images     {} ({four} of 4 bits, {eight} of 8, {sixteen} of 16)", info.images))?;
        print(format_args!("pack       {pack_bytes} bytes"))?;
        print(format_args!("textures   {texture_bytes} bytes, and {} for each look", info.row_entries * 4))?;
        print(format_args!("as RGBA    {} bytes for each look", info.rgba_bytes))?;
        ranges.into_iter().try_for_each(|range| {
            print(format_args!(
                "range      {}, {} shades: {}",
                range.name(),
                range.source().colors.len(),
                ramps(range).join(", ")
            ))
        })
    }
}
