//! A pack as plain files, for engines that cannot link this crate.

mod shaders;
mod table;

use std::path::Path;

use png::{BitDepth, ColorType};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::table::Table;
use crate::{
    Error, Look, Pack, Result, Sheet,
    convert::{output::Png, png_paths, save, save_png},
    limits,
    pack::Meaning,
};

/// Writes a pack into `folder` as greyscale index PNGs, palette images, `palswap.json` and the
/// lookup shader in five languages. `docs/export.md` describes the files.
pub fn export(pack: &Pack, folder: impl AsRef<Path>) -> Result<()> {
    let (folder, palette) = (folder.as_ref(), pack.palette());
    let sheets: Vec<&Sheet> = pack.sheets().map(|(_, sheet)| sheet).collect();
    let surveys: Vec<_> = sheets.par_iter().map(|sheet| table::survey(pack, sheet)).collect();
    let (rows, default_rows) = rows(pack, surveys.iter().map(|(_, look)| look));

    let shades = (0..palette.ranges.len()).flat_map(|range| palette.opaque_entries(range)).map(Meaning::Shade);
    let fixed = palette.fixed.iter().flatten().copied().map(Meaning::Fixed);
    let master = Table::new(shades.chain(fixed).chain(surveys.iter().flat_map(|(meanings, _)| meanings).copied()));
    let master = Some(master).filter(|master| master.len() <= 256);
    if let Some(master) = &master {
        save_png(folder.join("palette.png"), &master.image(pack, &rows)?)?;
    }

    let paths = |subfolder| png_paths(subfolder, sheets.iter().map(|sheet| sheet.name()));
    let write = |(sheet, (meanings, _), row, indices, own_palette): (
        &&Sheet,
        &(Vec<Meaning>, Look),
        usize,
        std::path::PathBuf,
        std::path::PathBuf,
    )| {
        let own = Table::new(meanings.iter().copied());
        let (table, palette_path) =
            master.as_ref().map_or((&own, own_palette.as_path()), |master| (master, Path::new("palette.png")));
        limits::check(table.len(), 1 << 16, "colours in an exported sheet")
            .map_err(|error| error.about(sheet.name()))?;
        if master.is_none() {
            save_png(folder.join(palette_path), &table.image(pack, &rows)?)?;
        }
        let (pixels, is_wide) = (table.index(pack, sheet).into_iter(), table.len() > 256);
        let samples: Vec<u8> = if is_wide {
            pixels.flat_map(u16::to_be_bytes).collect()
        } else {
            pixels.map(|index| index as u8).collect()
        };
        let format = (ColorType::Grayscale, if is_wide { BitDepth::Sixteen } else { BitDepth::Eight });
        Png { size: sheet.size, format, samples: &samples }.save_generated(&folder.join(&indices))?;

        let slashed = |path: &Path| path.to_string_lossy().replace('\\', "/");
        Ok(json!({
            "name": sheet.name, "size": sheet.size, "indices": slashed(&indices), "max_index": if is_wide { 65535 } else { 255 },
            "palette": slashed(palette_path), "lines_per_row": table.lines_per_row(), "default_row": row,
            "frames": frames(sheet), "animations": animations(sheet),
        }))
    };
    let described = (&sheets, &surveys, default_rows, paths("indices")?, paths("palettes")?).into_par_iter().map(write);
    let names: Vec<_> = rows.iter().map(|(name, _)| name).collect();
    let description = json!({ "rows": names, "sheets": described.collect::<Result<Vec<Value>>>()? });
    save(folder.join("palswap.json"), format!("{description:#}\n").as_bytes())?;

    shaders::translate().map_err(Error::input)?.iter().try_for_each(|(name, bytes)| save(folder.join(name), bytes))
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
        pack.palette().ranges.iter().flat_map(|range| range.choices()).map(Look::from).map(|look| (name(&look), look)),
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
