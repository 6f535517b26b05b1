use crate::{
    Appearance, Color, Error, Palette, Result,
    color::{any_visible, hash_slot},
    palette::ShadeIndex,
};

/// Recolours RGBA art that is drawn in the source ramps, in place and with no conversion.
///
/// ```
/// use palswap::{Choice, Pack, Swap};
/// # let pack = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?;
///
/// let mut rgba = [0x34, 0x74, 0xe0, 128]; // a blue shade, half transparent
/// Swap::new(pack.palette(), Choice::ramp("faction", "red"))?.apply(&mut rgba)?;
/// assert_eq!(rgba, [0xd8, 0x3a, 0x3c, 128]);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Swap {
    shades: ShadeIndex<Color>,
    appearance: Appearance,
}

impl Swap {
    /// Takes a [`Look`](crate::Look), or an [`Appearance`] for a scheme, tint or time as well.
    /// Names that the palette lacks are treated as [`Baker::new`](crate::Baker::new) does.
    ///
    /// A colour that two ranges share goes to the one that the look names. It is an error if
    /// that does not settle it.
    pub fn new(palette: &Palette, appearance: impl Into<Appearance>) -> Result<Self> {
        let appearance = appearance.into();
        let entries: Vec<_> = (0..palette.ranges.len()).flat_map(|range| palette.opaque_entries(range)).collect();
        appearance.check_spelling(palette)?;
        let row = appearance.row(palette, &entries);

        let mut claims = ShadeIndex::<(u8, u16)>::new(entries.len());
        let mut shades = ShadeIndex::new(entries.len());
        for (entry, color) in entries.iter().zip(row) {
            let range = &palette.ranges[usize::from(entry.range)];
            let source = range.source().colors[usize::from(entry.shade)];
            let named = appearance.look.choices().any(|choice| choice.range == range.name);
            let claim = if named { 2 } else { u8::from(color != appearance.fixed_color(source)) };
            match claims.get(source) {
                Some((rival, _)) if rival > claim => {}
                Some((rival, other)) if rival == claim && shades.get(source) != Some(color) => {
                    return Err(Error::Usage(format!(
                        "{source} is a shade of both `{}` and `{}`; swap with a look that names only the range that this art uses",
                        palette.ranges[usize::from(other)].name,
                        range.name
                    )));
                }
                _ => {
                    claims.insert(source, (claim, entry.range));
                    shades.insert(source, color);
                }
            }
        }
        Ok(Self { shades, appearance })
    }

    /// Recolours RGBA bytes. Pixels of alpha 0 stay as they are.
    pub fn apply(&self, rgba: &mut [u8]) -> Result<()> {
        let len = rgba.len();
        let pixels = bytemuck::try_cast_slice_mut(rgba);
        let pixels = pixels.map_err(|_| Error::Usage(format!("{len} bytes are not a whole number of RGBA pixels")))?;
        // Art repeats few colours. Remembering each one's result leaves a multiply, a load and a
        // predictable branch for nearly every pixel.
        let mut memory = [(0, 0); 1 << 12];
        each_visible_block(pixels, |pixel| {
            let known = &mut memory[hash_slot(pixel, 12)];
            if known.0 != pixel {
                *known = (pixel, self.swapped(Color::from_bits(pixel)).bits());
            }
            known.1
        });
        Ok(())
    }

    #[cold]
    fn swapped(&self, pixel: Color) -> Color {
        match self.shades.get(pixel) {
            _ if pixel.a == 0 => pixel,
            Some(shade) => shade.faded(pixel.a),
            None if self.appearance.keeps_fixed() => pixel,
            None => self.appearance.fixed_color(pixel),
        }
    }
}

fn each_visible_block(pixels: &mut [Color], mut swap: impl FnMut(u32) -> u32) {
    let mut swap = |pixel: &mut [u8; 4]| *pixel = swap(u32::from_le_bytes(*pixel)).to_le_bytes();
    let (blocks, rest) = bytemuck::cast_slice_mut::<Color, [u8; 4]>(pixels).as_chunks_mut::<16>();
    for block in blocks {
        if any_visible(bytemuck::cast_slice(block)) {
            block.iter_mut().for_each(&mut swap);
        }
    }
    rest.iter_mut().for_each(swap);
}
