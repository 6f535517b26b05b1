mod font;
mod layout;
mod viewer;

use std::path::PathBuf;

use palswap::{
    Baker, Color, Error, Image, Pack, Result,
    convert::{Converter, save_png},
    limits,
};

use self::{
    layout::{Layout, Selection},
    viewer::Viewer,
};
use crate::{terminal, window};

const BACKGROUND: Color = Color::hex(0x30343f);
const CARD: Color = Color::hex(0x4a5060);

/// Show the animations playing in every ramp, and reload on each save
///
/// The wheel and the arrow keys scroll, + and - zoom, H highlights what swaps, and Escape quits.
/// The pointer shows a pixel's colour, range and shade.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  palswap view assets\n  palswap view assets --only knight --png contact.png\n  palswap view assets --stack body.png,hair.png"
)]
pub struct View {
    /// The manifest, or its folder
    #[arg(default_value = "palswap.toml")]
    manifest: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Write a labelled contact sheet instead of opening a window
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

impl View {
    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.png {
            let pack = terminal::convert(&Converter::from_manifest(&self.manifest)?)?.pack;
            return save_png(path, &contact_sheet(&pack, &self.selection)?);
        }
        let shown = window::run("palswap view", [1200, 760], |device, queue, format| {
            Viewer::new(device, queue, format, &self.manifest, &self.selection)
        });
        shown.map_err(|error| match error {
            Error::Device(cause) => Error::Device(format!("{cause}; `--png FILE` writes a contact sheet instead")),
            other => other,
        })
    }
}

fn contact_sheet(pack: &Pack, selection: &Selection) -> Result<Image> {
    let layout = Layout::new(pack, selection, 1200, 1)?;
    let [width, height] = layout.size;
    if width as usize * height as usize > limits::SHEET_PIXELS {
        return Err(Error::Limit(format!(
            "a {width}x{height} contact sheet is past the limit of {} pixels; narrow it with --only",
            limits::SHEET_PIXELS
        )));
    }
    let mut image = Image::try_new(width, height)?;
    image.pixels_mut().fill(BACKGROUND);
    for &[x, y, width, height] in &layout.cards {
        image.paste(&Image::from_fn(width, height, |_, _| CARD), x, y);
    }
    let mut tiles = layout.tiles;
    tiles.sort_by_key(|tile| tile.look);
    for tiles in tiles.chunk_by(|a, b| a.look == b.look) {
        let baker = Baker::new(pack, layout.looks[tiles[0].look].clone())?;
        baker.draw(
            &mut image,
            tiles.iter().flat_map(|tile| tile.sprites(pack, 0.0, tile.position.map(|at| at as f32))),
        )?;
    }
    let glyphs = font::glyphs();
    for (glyph, [x, y]) in layout.labels.iter().flat_map(|(position, text)| font::spell(text, *position)) {
        let letter = &glyphs[glyph];
        let on_image = |&(across, down): &(u32, u32)| x + across < width && letter[(across, down)].a != 0;
        for (across, down) in (0..font::SIZE * font::SIZE).map(|at| (at % font::SIZE, at / font::SIZE)).filter(on_image)
        {
            image[(x + across, y + down)] = Color::WHITE;
        }
    }
    Ok(image)
}
