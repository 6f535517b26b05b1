//! What the numbers in the pages stand for, and the palette image that says so. Twin of `shaders/atlas.glsl`.

use foldhash::HashMap;

use crate::{
    Appearance, Color, Image, Look, Palette, Result, limits,
    pack::{Ink, MaskInk, Meaning, Mix},
    palette::Entry,
};

const WIDTH: usize = 4096;

/// The texture for `palswap_palette`. It is opaque, so that no loader can premultiply it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaletteImage {
    /// Sample it with nearest filtering and no sRGB decoding, with its first line at v = 0.
    pub image: Image,
    /// The value for the uniform `palswap_layout`.
    pub layout: [f32; 4],
}

/// Entries are the fixed colours, the shades, and then the masked pixels. Until those are all counted, a number
/// is a place in one of the lists, with the list's own number as its top byte.
#[derive(Debug, Default)]
pub struct Entries {
    fixed: Vec<Color>,
    pub shades: Vec<Entry>,
    masked: Vec<Masked>,
    plain_numbers: HashMap<Meaning, u32>,
    masked_numbers: HashMap<(u32, MaskInk), u32>,
}

#[derive(Debug)]
struct Masked {
    /// The numbers of what is under the mask, and of the team's colour.
    under: u32,
    key: u32,
    ink: MaskInk,
}

impl Entries {
    /// Clear is number 0.
    pub fn new() -> Self {
        let mut entries = Self::default();
        entries.plain(Meaning::Fixed(Color::CLEAR));
        entries
    }

    pub fn number(&mut self, Ink { base, masks }: Ink) -> u32 {
        let mut number = self.plain(base);
        for ink in masks.into_iter().flatten() {
            let (under, key) = (number, self.plain(Meaning::Shade(ink.key)));
            number = *self
                .masked_numbers
                .entry((under, ink))
                .or_insert_with(|| push(&mut self.masked, Masked { under, key, ink }, 2));
        }
        number
    }

    fn plain(&mut self, meaning: Meaning) -> u32 {
        *self.plain_numbers.entry(meaning).or_insert_with(|| match meaning {
            Meaning::Fixed(color) => push(&mut self.fixed, color, 0),
            Meaning::Shade(entry) => push(&mut self.shades, entry, 1),
        })
    }

    /// Gives the pages their final numbers.
    pub fn finish(&mut self, pages: &mut [Image]) -> Result<()> {
        self.check_room(1)?;
        pages.iter_mut().flat_map(Image::pixels_mut).for_each(|pixel| *pixel = self.cell_of(pixel.bits()));
        (self.plain_numbers, self.masked_numbers) = Default::default();
        Ok(())
    }

    /// How many looks the palette image has room for.
    #[cfg(feature = "export")]
    pub fn most_looks(&self) -> usize {
        (WIDTH * WIDTH).saturating_sub(self.cells(0)) / (2 * self.shades.len()).max(1)
    }

    pub fn image(&self, palette: &Palette, looks: &[Look]) -> Result<PaletteImage> {
        self.check_room(looks.len())?;
        let mut cells = Vec::from_iter(self.fixed.iter().flat_map(color_cells));
        for &Masked { under, key, ink: MaskInk { mix, texel, key: shade } } in &self.masked {
            let color = if mix == Mix::Like { palette.source_color(shade) } else { texel };
            cells.extend([
                self.cell_of(under),
                self.cell_of(key),
                color.opaque(),
                Color::rgba(texel.a, mix as u8, texel.r, 255),
            ]);
        }
        for look in looks {
            palette.check_look(look)?;
            cells.extend(Appearance::from(look.clone()).row(palette, &self.shades).iter().flat_map(color_cells));
        }
        let height = cells.len().div_ceil(WIDTH);
        cells.resize(height * WIDTH, Color::BLACK);
        let layout = [self.fixed.len(), self.shades.len(), self.cells(0), height].map(|number| number as f32);
        Ok(PaletteImage {
            image: Image::from_bytes(WIDTH as u32, height as u32, bytemuck::cast_slice(&cells).to_vec())?,
            layout,
        })
    }

    fn cell_of(&self, number: u32) -> Color {
        let start = [0, self.fixed.len(), self.fixed.len() + self.shades.len()][number as usize >> 24];
        Color::from_bits(start as u32 + (number & 0xff_ffff)).opaque()
    }

    fn cells(&self, looks: usize) -> usize {
        2 * self.fixed.len() + 4 * self.masked.len() + (2 * self.shades.len()).saturating_mul(looks)
    }

    fn check_room(&self, looks: usize) -> Result<()> {
        limits::check(self.cells(looks), WIDTH * WIDTH, "pixels in an atlas's palette").map_err(|error| {
            crate::Error::Limit(format!(
                "{error}; split the art into several packs, starting with its largest masked sheets"
            ))
        })
    }
}

/// A list that outgrows three bytes has outgrown the palette too, and is refused later.
fn push<T>(list: &mut Vec<T>, item: T, list_number: u32) -> u32 {
    list.push(item);
    list_number << 24 | ((list.len() - 1) as u32 & 0xff_ffff)
}

fn color_cells(color: &Color) -> [Color; 2] {
    [color.opaque(), Color::rgba(color.a, 0, 0, 255)]
}
