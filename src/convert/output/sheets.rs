use std::path::Path;

use rayon::prelude::*;

use super::{
    names::png_paths,
    picture::Png,
    save::{check_replaceable, save},
};
use crate::{Image, Pack, Result, SheetId, convert::budget};

/// Writes a picture as a PNG, whole or not at all. So that no art is lost, it replaces only a
/// file that palswap generated and nobody has edited.
pub fn save_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    let path = path.as_ref();
    check_replaceable(path)?;
    save(path, &Png::generated(image).map_err(|error| error.about(path.display()))?)
}

/// [`save_png`] of each of a pack's sheets, to its place among the [`png_paths`] of `folder`. If any
/// of those files cannot be replaced, it writes none.
///
/// `draw` runs on all cores, as far as memory allows. It hands the sheet's picture to its second
/// argument, whole or as bands of rows from the top.
pub fn save_sheets(
    pack: &Pack,
    folder: impl AsRef<Path>,
    draw: impl Fn(SheetId, &mut dyn FnMut(Image) -> Result<()>) -> Result<()> + Sync,
) -> Result<()> {
    let paths = png_paths(folder, pack.sheets().map(|(_, sheet)| sheet.name()))?;
    paths.par_iter().try_for_each(|path| check_replaceable(path))?;
    let sheets: Vec<_> = pack.sheets().zip(&paths).collect();
    let outcomes = budget::each(&sheets, |&((id, sheet), path), room| {
        let [width, height] = sheet.size();
        room.take(width as usize * height as usize * 4).map_err(|fault| fault.about(sheet.name()))?;
        let png = Png::rgba(sheet.size()).generated_from(|write| draw(id, &mut |band| write(band.bytes())));
        Ok(save(path, &png.map_err(|error| error.about(sheet.name()))?)?)
    });
    outcomes.into_iter().collect()
}
