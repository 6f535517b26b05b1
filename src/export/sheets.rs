//! An index image for each sheet, at its source layout.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::{
    rows::Rows,
    shaders,
    table::{Survey, Table},
};
use crate::{
    Error, Look, Pack, Result, Sheet,
    convert::{
        budget::{self, Room},
        output::{Png, check_replaceable, png_paths, save, stamp},
    },
    pack::Meaning,
};

const DESCRIPTION: &str = "palswap.json";
/// With more rows than this, a sheet's own palette has only those that change the sheet.
const MOST_SHARED_ROWS: usize = 256;

/// Writes a pack into `folder` as greyscale index PNGs, palette images, `palswap.json` and the
/// lookup shader in five languages. `docs/export.md` describes the files. If any of them exists
/// and is not as palswap generated it, nothing is written.
pub fn export(pack: &Pack, folder: impl AsRef<Path>) -> Result<()> {
    let (folder, palette) = (folder.as_ref(), pack.palette());
    let sheets: Vec<&Sheet> = pack.sheets().map(|(_, sheet)| sheet).collect();
    let surveys: Vec<_> = sheets.par_iter().map(|sheet| Survey::of(pack, sheet)).collect();
    let mut rows = Rows::new(palette, "source");
    let default_rows: Vec<_> = surveys.iter().map(|survey| rows.find_or_add(&survey.default_look)).collect();

    let shades = (0..palette.ranges.len()).flat_map(|range| palette.opaque_entries(range)).map(Meaning::Shade);
    let declared = shades.chain(palette.fixed.iter().flatten().copied().map(Meaning::Fixed)).map(Into::into);
    let master = Table::within(256, declared.chain(surveys.iter().flat_map(|survey| &survey.inks).copied()));

    let paths = |subfolder| png_paths(subfolder, sheets.iter().map(|sheet| sheet.name()));
    let index_paths = paths("indices")?;
    let palette_paths = if master.is_some() { vec!["palette.png".into()] } else { paths("palettes")? };
    let shaders = shaders::translate().map_err(Error::input)?;
    let names = shaders.iter().map(|(name, _)| Path::new(name)).chain([Path::new(DESCRIPTION)]);
    let all: Vec<_> = names.chain(index_paths.iter().chain(&palette_paths).map(PathBuf::as_path)).collect();
    all.par_iter().try_for_each(|path| check_replaceable(&folder.join(path)))?;

    let save_palette =
        |table: &Table, looks: &[Look], path| save(folder.join(path), &Png::generated(&table.image(pack, looks)?)?);
    master.iter().try_for_each(|master| save_palette(master, &rows.looks, &palette_paths[0]))?;
    let shares_rows = master.is_some() || rows.names.len() <= MOST_SHARED_ROWS;
    let write = |&number: &usize, room: &Room<'_>| {
        let (sheet, survey) = (sheets[number], &surveys[number]);
        let mut own_rows = rows.changing(&survey.ranges);
        own_rows.insert(default_rows[number]);
        let place = |row: usize| if shares_rows { row } else { own_rows.range(..row).count() };

        let own = if master.is_none() { Table::within(1 << 24, survey.inks.iter().copied()) } else { None };
        let table = master
            .as_ref()
            .or(own.as_ref())
            .ok_or_else(|| Error::Limit("its colours are past the limit of 16,777,216".into()))?;
        let palette_path = &palette_paths[if master.is_some() { 0 } else { number }];
        room.take(sheet.size[0] as usize * sheet.size[1] as usize * 4)?;
        if master.is_none() {
            let own_looks = Vec::from_iter(own_rows.iter().map(|&row| rows.looks[row].clone()));
            save_palette(table, if shares_rows { &rows.looks } else { &own_looks }, palette_path)?;
        }
        save(folder.join(&index_paths[number]), &table.index_png(pack, sheet)?)?;

        let slashed = |path: &Path| path.to_string_lossy().replace('\\', "/");
        let places = own_rows
            .iter()
            .zip(0..)
            .map(|(&row, own)| (rows.names[row].clone(), json!(if shares_rows { row } else { own })));
        Ok(json!({
            "name": sheet.name, "size": sheet.size, "indices": slashed(&index_paths[number]), "max_index": table.max_index(),
            "palette": slashed(palette_path), "lines_per_row": table.lines_per_row(), "default_row": place(default_rows[number]),
            "rows": Map::from_iter(places), "frames": frames(sheet), "animations": animations(sheet),
        }))
    };
    let outcomes = budget::each(&Vec::from_iter(0..sheets.len()), write).into_iter().zip(&sheets);
    let described = outcomes.map(|(outcome, sheet)| outcome.map_err(|error| error.about(sheet.name())));
    let description = json!({
        "generator": stamp::BLANK, "rows": shares_rows.then_some(&rows.names), "sheets": described.collect::<Result<Vec<Value>>>()?,
    });
    save(folder.join(DESCRIPTION), &stamp::sealed(format!("{description:#}\n")))?;
    shaders.iter().try_for_each(|(name, bytes)| save(folder.join(name), bytes))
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
