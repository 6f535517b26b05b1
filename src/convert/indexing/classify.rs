//! What a colour means on a sheet. Asked once for each colour of a frame, never for each pixel.

use crate::{
    Color, Error, Palette, Result,
    color::oklab,
    convert::{SheetOptions, input::Art},
    pack::Meaning,
    palette::{Entry, Paint, ShadeIndex},
};

/// A colour this close to a shade in every channel was probably meant to be it.
const NEAR: u8 = 3;

/// The palette as one `[[sheets]]` entry sees it.
pub(in crate::convert) struct Classifier<'a> {
    palette: &'a Palette,
    /// The opaque entry and the source colour of each shade that applies.
    shades: Vec<(Entry, Color)>,
    by_color: ShadeIndex<Claim>,
    by_slot: Vec<Option<Claim>>,
    /// Fixed colours, and the shades of every range.
    in_palette: ShadeIndex<()>,
    /// A bit for each cube of 8x8x8 colours that has one near a shade.
    near_cubes: Vec<u64>,
}

/// The place in `shades` of the shade that claims a colour, and of a second one that also does.
#[derive(Clone, Copy, Default)]
struct Claim {
    shade: u32,
    rival: Option<u32>,
}

impl<'a> Classifier<'a> {
    pub fn new(palette: &'a Palette, options: &SheetOptions) -> Result<Self> {
        let shades = applying_shades(palette, options)?;
        let (mut by_color, mut by_slot) = (ShadeIndex::new(shades.len()), vec![None; 256]);
        let mut near_cubes = vec![0; 512];
        for (&(entry, color), shade) in shades.iter().zip(0..) {
            let claim = |first: Option<Claim>| {
                first.map_or(Claim { shade, rival: None }, |first| Claim { rival: Some(shade), ..first })
            };
            match palette.ranges[usize::from(entry.range)].slots.get(usize::from(entry.shade)) {
                Some(&slot) if options.indexed => by_slot[usize::from(slot)] = Some(claim(by_slot[usize::from(slot)])),
                _ => drop(by_color.insert(color, claim(by_color.get(color)))),
            }
            for corner in 0..8 {
                let edge = |channel: u8, bit: u8| {
                    if corner & bit == 0 { channel.saturating_sub(NEAR) } else { channel.saturating_add(NEAR) }
                };
                let cube = cube(Color::rgba(edge(color.r, 1), edge(color.g, 2), edge(color.b, 4), 0));
                near_cubes[cube / 64] |= 1 << (cube % 64);
            }
        }
        let sources = palette.ranges.iter().flat_map(|range| &range.source().colors);
        let all = sources.chain(palette.fixed.iter().flatten());
        let mut in_palette = ShadeIndex::new(all.clone().count());
        all.for_each(|&color| _ = in_palette.insert(color, ()));
        Ok(Self { palette, shades, by_color, by_slot, in_palette, near_cubes })
    }

    #[inline]
    pub fn meaning(&self, art: &Art, pixel: Color) -> Result<Meaning> {
        let color = art.color(pixel);
        let by_slot = art.slots.as_ref().and_then(|_| self.by_slot[usize::from(pixel.r)]);
        match by_slot.or_else(|| self.by_color.get(color)) {
            _ if pixel.a == 0 => Ok(Meaning::Fixed(Color::CLEAR)),
            None => Ok(Meaning::Fixed(color)),
            Some(Claim { shade, rival: None }) => {
                Ok(Meaning::Shade(Entry { alpha: pixel.a, ..self.shades[shade as usize].0 }))
            }
            Some(Claim { shade, rival: Some(rival) }) => Err(self.conflict(color, [shade, rival])),
        }
    }

    #[cold]
    fn conflict(&self, color: Color, shades: [u32; 2]) -> Error {
        let [first, second] = shades.map(|shade| self.describe(self.shades[shade as usize].0));
        Error::Input(format!(
            "{} is both {first} and {second}. Settle it in this sheet's [[sheets]] entry: list the ranges that \
             apply with `ranges = [...]`, or for indexed art let its slots decide with `indexed = true`",
            color.opaque()
        ))
    }

    /// Whether a fixed colour is outside a closed palette, or near a shade of an open one.
    pub fn is_stray(&self, color: Color) -> bool {
        color.a != 0 && (self.is_closed() || self.near_shade(color).is_some()) && self.in_palette.get(color).is_none()
    }

    pub fn is_closed(&self) -> bool {
        self.palette.fixed.is_some()
    }

    /// The palette entry that a stray was most likely meant to be, and which shade that is, if any.
    pub fn nearest(&self, stray: Color) -> Option<(Color, Option<String>)> {
        let shades = self.shades.iter().map(|&(entry, color)| (color, Some(entry)));
        let fixed = self.palette.fixed.iter().flatten().map(|&color| (color, None));
        let lab = oklab::lab(stray);
        let distance = |&(color, _): &(Color, _)| {
            (color.gap(stray) > NEAR, oklab::distance_squared(oklab::lab(color), lab).to_bits())
        };
        shades.chain(fixed).min_by_key(distance).map(|(color, entry)| (color, entry.map(|entry| self.describe(entry))))
    }

    fn near_shade(&self, color: Color) -> Option<&(Entry, Color)> {
        let cube = cube(color);
        let candidates = if self.near_cubes[cube / 64] >> (cube % 64) & 1 == 1 { self.shades.as_slice() } else { &[] };
        candidates.iter().find(|(_, shade)| shade.gap(color) <= NEAR)
    }

    fn describe(&self, entry: Entry) -> String {
        format!("shade {} of `{}`", entry.shade, self.palette.ranges[usize::from(entry.range)].name)
    }
}

fn applying_shades(palette: &Palette, options: &SheetOptions) -> Result<Vec<(Entry, Color)>> {
    let mut homes: Vec<u16> = palette.ranges.iter().map(|range| range.source).collect();
    for choice in options.look.choices() {
        let range = palette.range_number(&choice.range)?;
        let (Paint::Ramp(ramp), 1) = (&choice.paint, options.look.layers.len()) else {
            return Err(Error::Usage(format!("a sheet's look must choose a named ramp of `{}`", choice.range)));
        };
        homes[range] = palette.ranges[range].ramp_number(ramp)? as u16;
    }
    let mut applies = vec![options.ranges.is_none(); palette.ranges.len()];
    for name in options.ranges.iter().flatten() {
        applies[palette.range_number(name)?] = true;
    }
    let mut shades = Vec::new();
    for (number, range) in palette.ranges.iter().enumerate().filter(|&(number, _)| applies[number]) {
        let entries = palette.opaque_entries(number).map(|entry| Entry { home: homes[number], ..entry });
        shades.extend(entries.zip(range.source().colors.iter().copied()));
    }
    Ok(shades)
}

fn cube(color: Color) -> usize {
    usize::from(color.r >> 3) << 10 | usize::from(color.g >> 3) << 5 | usize::from(color.b >> 3)
}
