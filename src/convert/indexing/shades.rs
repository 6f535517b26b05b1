//! A palette's source shades by colour and by slot. Every sheet shares these tables.

use foldhash::HashMap;

use crate::{Color, Palette, Range, Result, palette::ShadeIndex};

/// A colour this close to a shade in every channel was probably meant to be it.
pub(super) const NEAR: u8 = 3;

/// A range's number, and a shade's within it.
pub(super) type Shade = (u16, u16);

pub(in crate::convert) struct Shades<'a> {
    pub(super) palette: &'a Palette,
    range_numbers: HashMap<&'a str, u16>,
    /// For each colour of the palette, fixed ones too, its place in `claims`.
    by_color: ShadeIndex<u32>,
    /// The shades that have one colour. Each list here is in order.
    claims: Vec<Vec<Shade>>,
    by_slot: Vec<Vec<Shade>>,
    /// For each cube of 8x8x8 colours, the place in `near` of the shades that are near any of them.
    cubes: Vec<u16>,
    near: Vec<Vec<Shade>>,
}

impl<'a> Shades<'a> {
    pub fn new(palette: &'a Palette) -> Self {
        let fixed = palette.fixed().unwrap_or_default();
        let count = palette.all_ranges().map(|range| range.shades()).sum::<usize>() + fixed.len();
        let mut shades = Self {
            palette,
            range_numbers: palette.ranges.iter().map(|range| range.name()).zip(0..).collect(),
            by_color: ShadeIndex::new(count),
            claims: vec![Vec::new()],
            by_slot: vec![Vec::new(); 256],
            cubes: vec![0; 1 << 15],
            near: vec![Vec::new()],
        };
        fixed.iter().for_each(|&color| _ = shades.by_color.insert(color, 0));
        for (range, number) in palette.all_ranges().zip(0..) {
            let is_own = palette.own_place(number).is_some();
            for (shade, &color) in range.source().colors.iter().enumerate() {
                if !(is_own && is_filler(range, shade)) {
                    shades.add(color, (number, shade as u16));
                }
            }
            range
                .slots
                .iter()
                .zip(0..)
                .for_each(|(&slot, shade)| shades.by_slot[usize::from(slot)].push((number, shade)));
        }
        shades
    }

    fn add(&mut self, color: Color, shade: Shade) {
        match self.by_color.get(color) {
            Some(place @ 1..) => self.claims[place as usize].push(shade),
            _ => {
                self.by_color.insert(color, self.claims.len() as u32);
                self.claims.push(vec![shade]);
            }
        }
        for corner in 0..8 {
            let edge = |channel: u8, bit: u8| {
                if corner & bit == 0 { channel.saturating_sub(NEAR) } else { channel.saturating_add(NEAR) }
            };
            let place = &mut self.cubes[cube(Color::rgba(edge(color.r, 1), edge(color.g, 2), edge(color.b, 4), 0))];
            if *place == 0 {
                *place = self.near.len() as u16;
                self.near.push(Vec::new());
            }
            let near = &mut self.near[usize::from(*place)];
            if near.last() != Some(&shade) {
                near.push(shade);
            }
        }
    }

    pub(super) fn range_number(&self, name: &str) -> Result<u16> {
        self.range_numbers.get(name).map_or_else(|| Ok(self.palette.range_number(name)? as u16), |&number| Ok(number))
    }

    pub(super) fn color(&self, (range, shade): Shade) -> Color {
        self.palette.numbered(range).source().colors[usize::from(shade)]
    }

    /// Whether it is a fixed colour, or a shade of any range.
    pub(super) fn has(&self, color: Color) -> bool {
        self.by_color.get(color).is_some()
    }

    #[inline]
    pub(super) fn of_color(&self, color: Color) -> &[Shade] {
        self.by_color.get(color).map_or(&[], |place| &self.claims[place as usize])
    }

    pub(super) fn in_slot(&self, slot: u8) -> &[Shade] {
        &self.by_slot[usize::from(slot)]
    }

    /// All the shades that are [`NEAR`] the colour, and a few more.
    #[inline]
    pub(super) fn around(&self, color: Color) -> &[Shade] {
        &self.near[usize::from(self.cubes[cube(color)])]
    }
}

/// Whether a slot of a palette file only repeats an earlier one's colour, so that no pixel can mean it.
fn is_filler(range: &Range, slot: usize) -> bool {
    let source = &range.source().colors;
    let Some(first) = source[..slot].iter().position(|&color| color == source[slot]) else { return false };
    let pads_the_end = source[slot..].iter().all(|&color| color == source[slot]);
    pads_the_end || range.ramps.iter().all(|ramp| [source[slot], ramp.colors[first]].contains(&ramp.colors[slot]))
}

fn cube(color: Color) -> usize {
    usize::from(color.r >> 3) << 10 | usize::from(color.g >> 3) << 5 | usize::from(color.b >> 3)
}
