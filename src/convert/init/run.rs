use std::path::{Path, PathBuf};

use super::{
    copies::learn_commands,
    entries::entries,
    masks::{self, pair_masks},
    scan::{Scan, scan},
};
use crate::{
    Color, Result,
    color::oklab::Lch,
    convert::{
        colors::likely_ramps,
        converter::Converter,
        fault::in_file,
        files::Finder,
        input::is_picture,
        manifest::Manifest,
        output::{refuse_existing, save_synced},
    },
};

/// What [`start`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Started {
    /// The manifest that it wrote.
    pub manifest: PathBuf,
    /// Each file that the manifest does not read, with the reason.
    pub left_out: Vec<(String, String)>,
    /// For art that is there in several colours, the `palswap learn` commands that find its ranges.
    pub learn_commands: Vec<String>,
}

/// [`start`], for only the manifest's path.
pub fn init(folder: impl AsRef<Path>) -> Result<PathBuf> {
    start(folder).map(|started| started.manifest)
}

/// Scans `folder` and writes a commented `palswap.toml` there, which builds. It finds atlases, grids,
/// sequences, masks and colour keys. It never replaces a manifest.
pub fn start(folder: impl AsRef<Path>) -> Result<Started> {
    let path = folder.as_ref().join("palswap.toml");
    refuse_existing(&path)?;
    let Scan { mut sheets, pages, left_out } = scan(Finder::beside(&path).matches("**")?)?;
    if sheets.is_empty() {
        let likeliest = left_out.iter().max_by_key(|(file, _)| is_picture(&file.path));
        let cause = likeliest.map(|(file, reason)| format!(" ({}: {reason})", file.name));
        return Err(in_file(folder.as_ref())(format!(
            "there is no art here that converts{}",
            cause.unwrap_or_default()
        )));
    }
    pair_masks(&mut sheets);
    let others = left_out.iter().map(|(file, reason)| (file, reason.as_str()));
    let entries =
        entries(&sheets, &Vec::from_iter(others.chain(pages.iter().map(|file| (file, "the image of an atlas")))));

    let entries =
        if sheets.iter().any(|sheet| sheet.mask.is_some()) { masks::RANGE.to_owned() + &entries } else { entries };
    let finder = &mut Finder::beside(&path);
    let manifest = Manifest::parse(&path, &entries, finder)?;
    let pack = Converter::of(&manifest, manifest.sheets(finder)?, finder).run()?.pack;
    let mut shades = likely_ramps(&pack).into_iter().next().unwrap_or_default();
    shades.retain(|shade| Lch::of(shade.color).chroma > 0.04);
    shades.sort_by_key(|shade| std::cmp::Reverse(shade.pixels));
    let mut shades: Vec<_> = shades.iter().take(5).map(|shade| shade.color).collect();
    shades.extend(shades.is_empty().then_some(Color::hex(0x3474e0)));
    shades.sort_by_key(|&shade| Lch::of(shade).lightness.to_bits());
    let shades = Vec::from_iter(shades.iter().map(|shade| format!("\"{shade}\""))).join(", ");

    save_synced(&path, format!(include_str!("starter.toml"), shades = shades, sheets = entries).as_bytes())?;
    let left_out = left_out.into_iter().map(|(file, reason)| (file.name, reason)).collect();
    Ok(Started { learn_commands: learn_commands(&sheets, &path), manifest: path, left_out })
}
