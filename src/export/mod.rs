//! A pack as plain files, for engines that cannot link this crate.

mod shaders;
mod table;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use self::table::Table;
use crate::{
    Error, Look, Pack, Result, Sheet,
    convert::{
        budget::{self, Room},
        output::{Png, check_replaceable, png_paths, save, stamp},
    },
    limits,
    pack::Meaning,
};

const DESCRIPTION: &str = "palswap.json";

/// Writes a pack into `folder` as greyscale index PNGs, palette images, `palswap.json` and the
/// lookup shader in five languages. `docs/export.md` describes the files. If any of them exists
/// and is not as palswap generated it, nothing is written.
pub fn export(pack: &Pack, folder: impl AsRef<Path>) -> Result<()> {
    let (folder, palette) = (folder.as_ref(), pack.palette());
    let sheets: Vec<&Sheet> = pack.sheets().map(|(_, sheet)| sheet).collect();
    let surveys: Vec<_> = sheets.par_iter().map(|sheet| table::survey(pack, sheet)).collect();
    let (rows, default_rows) = rows(pack, surveys.iter().map(|(_, look)| look));

    let shades = (0..palette.ranges.len()).flat_map(|range| palette.opaque_entries(range)).map(Meaning::Shade);
    let fixed = palette.fixed.iter().flatten().copied().map(Meaning::Fixed);
    let master = Table::new(shades.chain(fixed).chain(surveys.iter().flat_map(|(meanings, _)| meanings).copied()));
    let master = Some(master).filter(|master| master.len() <= 256);

    let paths = |subfolder| png_paths(subfolder, sheets.iter().map(|sheet| sheet.name()));
    let index_paths = paths("indices")?;
    let palette_paths = if master.is_some() { vec!["palette.png".into()] } else { paths("palettes")? };
    let shaders = shaders::translate().map_err(Error::input)?;
    let names = shaders.iter().map(|(name, _)| Path::new(name)).chain([Path::new(DESCRIPTION)]);
    let all: Vec<_> = names.chain(index_paths.iter().chain(&palette_paths).map(PathBuf::as_path)).collect();
    all.par_iter().try_for_each(|path| check_replaceable(&folder.join(path)))?;

    let save_palette = |table: &Table, path| save(folder.join(path), &Png::generated(&table.image(pack, &rows)?)?);
    master.iter().try_for_each(|master| save_palette(master, &palette_paths[0]))?;
    let write = |&number: &usize, room: &Room<'_>| {
        let (sheet, own) = (sheets[number], Table::new(surveys[number].0.iter().copied()));
        let (table, palette_path) =
            master.as_ref().map_or_else(|| (&own, &palette_paths[number]), |master| (master, &palette_paths[0]));
        limits::check(table.len(), 1 << 16, "colours in an exported sheet")?;
        // Two bytes a pixel for the sheet, and two for its largest frame.
        room.take(sheet.size[0] as usize * sheet.size[1] as usize * 4)?;
        if master.is_none() {
            save_palette(table, palette_path)?;
        }
        save(folder.join(&index_paths[number]), &table.index_png(pack, sheet)?)?;

        let slashed = |path: &Path| path.to_string_lossy().replace('\\', "/");
        Ok(json!({
            "name": sheet.name, "size": sheet.size, "indices": slashed(&index_paths[number]), "max_index": table.max_index(),
            "palette": slashed(palette_path), "lines_per_row": table.lines_per_row(), "default_row": default_rows[number],
            "frames": frames(sheet), "animations": animations(sheet),
        }))
    };
    let outcomes = budget::each(&Vec::from_iter(0..sheets.len()), write).into_iter().zip(&sheets);
    let described = outcomes.map(|(outcome, sheet)| outcome.map_err(|error| error.about(sheet.name())));
    let names: Vec<_> = rows.iter().map(|(name, _)| name).collect();
    let description =
        json!({ "generator": stamp::BLANK, "rows": names, "sheets": described.collect::<Result<Vec<Value>>>()? });
    save(folder.join(DESCRIPTION), &stamp::sealed(format!("{description:#}\n")))?;
    shaders.iter().try_for_each(|(name, bytes)| save(folder.join(name), bytes))
}

/// The rows of the palette images, and which of them each of `defaults` is.
fn rows<'a>(pack: &Pack, defaults: impl Iterator<Item = &'a Look>) -> (Vec<(String, Look)>, Vec<usize>) {
    let name = |look: &Look| {
        let choices: Vec<_> = look
            .choices()
            .map(|choice| format!("{}={}", choice.range(), choice.ramp_name().unwrap_or_default()))
            .collect();
        choices.join(",")
    };
    let mut rows = vec![("source".to_owned(), Look::default())];
    rows.extend(pack.palette().looks().map(|(name, look)| (name.to_owned(), look)));
    rows.extend(
        pack.palette()
            .ranges
            .iter()
            .flat_map(|range| range.ramps.iter().map(|ramp| range.choice_of(ramp)))
            .map(Look::from)
            .map(|look| (name(&look), look)),
    );
    let find = |default: &Look| {
        rows.iter().position(|(_, look)| look == default).unwrap_or_else(|| {
            rows.push((name(default), default.clone()));
            rows.len() - 1
        })
    };
    let defaults = defaults.map(find).collect();
    (rows, defaults)
}

fn frames(sheet: &Sheet) -> Value {
    let describe = |(number, frame): (usize, &crate::Frame)| json!({ "name": sheet.frame_names.get(number), "position": frame.position(), "size": frame.size(), "pivot": frame.pivot() });
    sheet.frames.iter().enumerate().map(describe).collect()
}

fn animations(sheet: &Sheet) -> Value {
    let describe = |animation: &crate::Animation| {
        let (frames, ms): (Vec<_>, Vec<_>) =
            animation.steps.iter().map(|step| (step.frame, f64::from(step.micros) / 1e3)).unzip();
        json!({ "name": animation.name, "play": animation.playback, "frames": frames, "ms": ms })
    };
    sheet.animations.iter().map(describe).collect()
}
