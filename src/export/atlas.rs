//! Packed pages, for engines that draw from texture atlases.

use std::path::Path;

use png::{BitDepth, ColorType};
use rayon::prelude::*;
use serde_json::Value;

use super::{atlas_json, rows::Rows, shaders};
use crate::{
    Image, Pack, Result,
    atlas::{Atlas, LOOKUP_GLSL},
    convert::output::{Png, check_replaceable, save, stamp},
};

/// Rows are written while they hold at most so many shades in all. A game composes any others.
const MOST_SHADES_IN_ROWS: usize = 1 << 20;

/// Writes a pack into `folder` as [`Atlas`] pages, JSON for Phaser and PixiJS, a palette image, and shaders.
/// `docs/export.md` describes the files. If any of them exists and is not as palswap generated it, nothing is written.
pub fn export_atlas(pack: &Pack, folder: impl AsRef<Path>) -> Result<()> {
    let (atlas, rows) = (Atlas::new(pack)?, Rows::new(pack.palette(), "default"));
    let most = (MOST_SHADES_IN_ROWS / atlas.entries.shades.len().max(1)).clamp(1, atlas.entries.most_looks());
    let count = rows.looks.len().min(most);
    let palette = atlas.palette(&rows.looks[..count])?;

    let page_names = (0..atlas.pages().len()).map(|page| atlas_json::page_name(page) + ".png");
    let pictures: Vec<_> =
        page_names.zip(atlas.pages()).chain([("atlas-palette.png".into(), &palette.image)]).collect();
    let files: Result<Vec<_>> = pictures.into_par_iter().map(|(name, image)| Ok((name, rgb_png(image)?))).collect();
    let mut files = files?;
    let sealed = |json: Value| stamp::sealed(format!("{json}\n"));
    files.extend(atlas_json::frames(pack, &atlas)?.into_iter().map(|(name, json)| (name, sealed(json))));
    files
        .push(("atlas-palette.json".into(), sealed(atlas_json::palette(pack, &atlas, &palette, &rows.names[..count]))));
    files.push(("palswap.glsl".into(), shaders::stamped(LOOKUP_GLSL)));
    files.push(("palswap.gdshader".into(), shaders::stamped(&shaders::for_godot())));

    files.iter().try_for_each(|(name, _)| check_replaceable(&folder.as_ref().join(name)))?;
    files.iter().try_for_each(|(name, bytes)| save(folder.as_ref().join(name), bytes))
}

fn rgb_png(image: &Image) -> Result<Vec<u8>> {
    let png = Png { size: [image.width(), image.height()], format: (ColorType::Rgb, BitDepth::Eight) };
    png.generated_from(|write| {
        let mut rows = image.pixels().chunks(image.width() as usize);
        rows.try_for_each(|row| write(&Vec::from_iter(row.iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]))))
    })
}
