//! A starter manifest for a folder of art.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{
    budget,
    converter::Converter,
    fault::in_file,
    files::{Finder, Found},
    indexing::{Classifier, Shades, Totals},
    input::{self, has_extension},
    manifest::Manifest,
    options::SheetOptions,
    output::{refuse_existing, save_synced},
    source::{Origin, Source},
};
use crate::{
    Color, Pack, Palette, Result,
    color::oklab::{Lch, hue_turn},
    pack::Meaning,
};

/// Scans `folder` and writes a commented `palswap.toml` there, which builds. Files that would not
/// build are excluded, each with the reason. It never replaces a manifest. Returns its path.
pub fn init(folder: impl AsRef<Path>) -> Result<PathBuf> {
    let path = folder.as_ref().join("palswap.toml");
    refuse_existing(&path)?;
    let mut files = Finder::beside(&path).matches("**")?;
    files.retain(|file| input::is_picture(&file.path) || has_extension(&file.path, "json"));
    files.retain(|file| !input::is_passed_over(file));
    let faults = faults(&files)?;

    let usable = || files.iter().zip(&faults).filter(|(_, fault)| fault.is_none()).map(|(file, _)| file);
    let sheet_images: BTreeSet<_> = usable()
        .filter(|file| has_extension(&file.path, "json"))
        .filter_map(|file| input::image_of(&file.path))
        .collect();
    // One picture is often there as a source and as an export. The one that knows its frames wins.
    let mut by_stem = BTreeMap::new();
    for file in usable() {
        let rank = ["aseprite", "ase", "json", "png"]
            .iter()
            .position(|kind| has_extension(&file.path, kind))
            .unwrap_or(usize::MAX);
        let best = by_stem.entry(file.path.with_extension("")).or_insert((rank, &file.name));
        *best = (rank, &file.name).min(*best);
    }
    let reason = |file: &Found| match by_stem[&file.path.with_extension("")].1 {
        source if *source != file.name => Some(format!("would bake to the same file as {source}")),
        _ => sheet_images.contains(&file.path).then(|| "the image of a JSON sheet".into()),
    };
    let reasons: Vec<_> =
        files.iter().zip(faults.clone()).map(|(file, fault)| fault.or_else(|| reason(file))).collect();

    let extension = |file: &Found| file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let kinds: BTreeSet<_> =
        files.iter().zip(&reasons).filter(|(_, reason)| reason.is_none()).map(|(file, _)| extension(file)).collect();
    if kinds.is_empty() {
        let cause = files
            .iter()
            .zip(&reasons)
            .find_map(|(file, reason)| Some(format!(" ({}: {})", file.name, reason.as_ref()?)));
        return Err(in_file(folder.as_ref())(format!(
            "there is no art here that converts{}",
            cause.unwrap_or_default()
        )));
    }
    let patterns: Vec<_> = kinds.iter().map(|kind| format!("\"**/*.{kind}\"")).collect();
    let mut sheets = format!("[[sheets]]\nfiles = [{}]\n", patterns.join(", "));
    let excluded = files
        .iter()
        .zip(&reasons)
        .filter(|(file, _)| input::is_picture(&file.path) || kinds.contains(&extension(file)));
    let line = |(file, reason): (&Found, &Option<String>)| {
        Some(format!(
            "    {}, # {}\n",
            toml_edit::Value::from(&file.name),
            reason.as_ref()?.replace(char::is_control, " ")
        ))
    };
    if let excluded @ [_, ..] = &excluded.filter_map(line).collect::<Vec<_>>()[..] {
        sheets += &format!("exclude = [\n{}]\n", excluded.concat());
    }

    let finder = &mut Finder::beside(&path);
    let manifest = Manifest::parse(&path, &sheets, finder)?;
    let pack = Converter::of(&manifest, manifest.sheets(finder)?, finder).run()?.pack;
    let shades: Vec<_> = likely_team_shades(&pack).iter().map(|shade| format!("\"{shade}\"")).collect();
    let text = format!(include_str!("init.toml"), shades = shades.join(", "), sheets = sheets);
    save_synced(&path, text.as_bytes()).map(|()| path)
}

/// For each file, why it does not convert on its own.
fn faults(files: &[Found]) -> Result<Vec<Option<String>>> {
    let (palette, options) = (Palette::default(), SheetOptions::default());
    let shades = Shades::new(&palette);
    let classifier = Classifier::new(&shades, &options)?;
    let outcomes = budget::each(files, |file, room| {
        let origin = Origin::File { path: file.path.clone(), by_wildcard: false };
        let source = Source { name: file.name.clone(), origin, options: 0 };
        source.index(&options, &classifier, &Totals::default(), room).map(drop)
    });
    Ok(outcomes.into_iter().map(|outcome| Some(outcome.err()?.to_string())).collect())
}

/// The commonest colours of the hue that the art has most of, from dark to light.
fn likely_team_shades(pack: &Pack) -> Vec<Color> {
    let mut counts = BTreeMap::<Color, f32>::new();
    for (meaning, count) in pack.catalog.images.iter().flat_map(|image| image.histogram(pack)) {
        if let Meaning::Fixed(color @ Color { a: 255, .. }) = meaning {
            *counts.entry(color).or_default() += count as f32;
        }
    }
    let mut colors: Vec<_> = counts.into_iter().map(|(color, count)| (color, Lch::of(color), count)).collect();
    colors.sort_by(|a, b| (b.2 * b.1.chroma).total_cmp(&(a.2 * a.1.chroma)));
    let hue = colors.first().map_or(0.0, |first| first.1.hue);
    colors.retain(|(_, lch, _)| lch.chroma > 0.04 && hue_turn(hue, lch.hue).abs() < 0.4);
    colors.truncate(5);
    colors.sort_by(|a, b| a.1.lightness.total_cmp(&b.1.lightness));
    if colors.is_empty() { vec![Color::hex(0x3474e0)] } else { colors.into_iter().map(|(color, ..)| color).collect() }
}
