//! What each file of a folder is, and how it is best read.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use super::masks;
use crate::{
    Color, Palette, Result,
    convert::{
        budget::{self, Room},
        fault::Fault,
        files::{Found, paths},
        grid::Grid,
        indexing::{Classifier, Shades, Totals, index_sheet},
        input::{self, Bands, Transparent, has_extension, likely_key},
        mask::Mask,
        options::SheetOptions,
        sheet_file::SheetFile,
    },
};

/// A file that converts.
pub struct Sheet {
    pub file: Found,
    /// Its width and height, if it has no frames of its own.
    pub still: Option<[u32; 2]>,
    pub is_opaque: bool,
    pub key: Option<Color>,
    pub grid: Option<Grid>,
    /// The value of its `mask` key.
    pub mask: Option<String>,
}

pub struct Scan {
    pub sheets: Vec<Sheet>,
    /// The images of atlases.
    pub pages: Vec<Found>,
    /// Each with the reason.
    pub left_out: Vec<(Found, String)>,
}

pub fn scan(files: Vec<Found>) -> Result<Scan> {
    let (palette, options) = (Palette::default(), SheetOptions::default());
    let shades = Shades::new(&palette);
    let classifier = Classifier::new(&shades, &options)?;
    let stems = files.iter().map(masks::stem).collect();
    let outcomes =
        budget::each(&files, |file, room| examine(file, masks::may_have_mask(file, &stems), &classifier, room));
    let (mut sheets, mut left_out) = (Vec::new(), Vec::new());
    for (file, outcome) in files.into_iter().zip(outcomes) {
        match outcome {
            Ok(sheet) => sheets.push(sheet),
            Err(reason) => left_out.push((file, reason.to_string())),
        }
    }

    let real = |path: &PathBuf| paths::real(path).unwrap_or(path.clone());
    let atlases = sheets.iter().filter(|sheet| input::is_atlas(&sheet.file.path));
    let images: BTreeSet<_> =
        atlases.flat_map(|sheet| input::images_of(&sheet.file.path)).map(|path| real(&path)).collect();
    let pages = sheets
        .extract_if(.., |sheet| !images.is_empty() && images.contains(&real(&sheet.file.path)))
        .map(|sheet| sheet.file)
        .collect();

    // One picture is often there as a source and as an export. The one that knows its frames wins.
    let mut by_stem = BTreeMap::new();
    for Sheet { file, .. } in &sheets {
        let rank =
            ["aseprite", "ase", "json", "xml", "atlas", "png"].iter().position(|kind| has_extension(&file.path, kind));
        let own = (rank.unwrap_or(usize::MAX), file.name.clone());
        let best = by_stem.entry(file.path.with_extension("")).or_insert(own.clone());
        *best = own.min(best.clone());
    }
    let source_of = |file: &Found| &by_stem[&file.path.with_extension("")].1;
    for Sheet { file, .. } in sheets.extract_if(.., |sheet| *source_of(&sheet.file) != sheet.file.name) {
        let reason = format!("would bake to the same file as {}", source_of(&file));
        left_out.push((file, reason));
    }
    left_out.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    Ok(Scan { sheets, pages, left_out })
}

fn examine(file: &Found, may_have_mask: bool, classifier: &Classifier<'_>, room: &Room<'_>) -> Result<Sheet, Fault> {
    if !input::is_picture(&file.path) && !input::is_atlas(&file.path) {
        return Err(Fault::input("not a kind of art that palswap reads"));
    }
    let source = SheetFile::unmasked(file.clone());
    // Art with a mask may be lossy.
    let masks = Vec::from_iter(may_have_mask.then(|| Mask::like("team", Color::WHITE)));
    let whole = source
        .open(&SheetOptions { masks, ..SheetOptions::default() }, false, room)?
        .ok_or_else(|| Fault::input("palswap generated it"))?;
    let is_opaque = whole.art.image.pixels().iter().all(|pixel| pixel.a == 255);
    let key = likely_key(&whole.art);
    let keyed = Bands::whole(whole.art, key.map(Transparent::Color));
    let art = &keyed.art;
    let still = (art.cells.len() <= 1 && art.frame_names.is_empty()).then(|| keyed.size());
    let grid = still.and_then(|_| Grid::from_gaps(&art.image));
    index_sheet(
        &file.name,
        keyed,
        &grid.map_or_else(SheetOptions::default, SheetOptions::of_grid),
        classifier,
        &Totals::default(),
    )?;
    Ok(Sheet { file: file.clone(), still, is_opaque, key, grid, mask: None })
}
