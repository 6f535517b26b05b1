//! What a colour means on a sheet. Asked once for each colour of a frame, never for each pixel.

use std::ops::Range;

use super::shades::{NEAR, Shade, Shades};
use crate::{
    Color, Error, Result,
    color::oklab,
    convert::{input::Art, options::SheetOptions},
    limits,
    pack::Meaning,
    palette::{Entry, Paint},
};

/// The palette as one `[[sheets]]` entry sees it.
#[derive(Clone)]
pub(in crate::convert) struct Classifier<'a> {
    shades: &'a Shades<'a>,
    /// The numbers of the ranges that apply, in order.
    applying: Vec<Range<u16>>,
    /// The ranges that the entry's look chooses, each with its ramp.
    homes: Vec<(u16, u16)>,
}

impl<'a> Classifier<'a> {
    pub fn new(shades: &'a Shades<'a>, options: &SheetOptions) -> Result<Self> {
        limits::check(options.masks.len(), limits::MASKS, "masks on a sheet")?;
        let mut homes = Vec::new();
        for choice in options.look.choices() {
            let range = shades.range_number(&choice.range)?;
            let (Paint::Ramp(ramp), 1) = (&choice.paint, options.look.layers.len()) else {
                return Err(Error::Usage(format!("a sheet's look must choose a named ramp of `{}`", choice.range)));
            };
            homes.push((range, shades.palette.ranges[usize::from(range)].ramp_number(ramp)? as u16));
        }
        let named = |name: &String| shades.range_number(name).map(|number| number..number + 1);
        let mut applying: Vec<_> = match &options.ranges {
            Some(names) => names.iter().map(named).collect::<Result<_>>()?,
            None => std::iter::once(0..shades.palette.ranges.len() as u16).collect(),
        };
        applying.sort_by_key(|numbers| numbers.start);
        applying.dedup();
        Ok(Self { shades, applying, homes })
    }

    /// Applies a sheet's own ranges too. Their numbers are in order.
    pub fn with_own(&self, own: &[u16]) -> Self {
        let mut classifier = self.clone();
        for &number in own {
            let range = self.range(number);
            let chosen = self.homes.iter().find(|&&(chosen, _)| self.range(chosen).name == range.name);
            let name = chosen.map(|&(chosen, home)| &self.range(chosen).ramps[usize::from(home)].name);
            let home = range.ramps.iter().position(|ramp| Some(&ramp.name) == name);
            classifier.homes.extend(home.map(|home| (number, home as u16)));
            classifier.applying.push(number..number + 1);
        }
        classifier
    }

    pub(super) fn is_per_sheet(&self, range: &crate::Range) -> bool {
        self.shades.range_number(&range.name).is_ok_and(|number| self.range(number).is_per_sheet())
    }

    /// Stops matching a range's shades by colour, since a mask decides for it. Gives its key shade.
    pub(super) fn mask(&mut self, range: &str) -> Result<Entry> {
        let range = self.shades.range_number(range)?;
        self.range(range).require_shades()?;
        let around =
            |numbers: &Range<u16>| [numbers.start..numbers.end.min(range), numbers.start.max(range + 1)..numbers.end];
        self.applying = self.applying.iter().flat_map(around).filter(|numbers| !numbers.is_empty()).collect();
        Ok(self.entry((range, self.range(range).key), 255))
    }

    fn entry(&self, (range, shade): Shade, alpha: u8) -> Entry {
        let chosen = self.homes.iter().find(|&&(chosen, _)| chosen == range);
        Entry { range, home: chosen.map_or(self.range(range).source, |&(_, home)| home), shade, alpha }
    }

    #[inline]
    pub(super) fn meaning(&self, art: &Art, pixel: Color) -> Result<Meaning> {
        if pixel.a == 0 {
            return Ok(Meaning::Fixed(Color::CLEAR));
        }
        let color = art.color(pixel);
        let by_color = self.shades.of_color(color);
        let claims = match art.slots {
            None if by_color.is_empty() => [None; 2],
            None => first_two(self.that_apply(by_color)),
            Some(_) => match first_two(self.that_apply(self.shades.in_slot(pixel.r))) {
                [None, _] => {
                    first_two(self.that_apply(by_color).filter(|&(range, _)| self.range(range).slots.is_empty()))
                }
                by_slot => by_slot,
            },
        };
        match claims {
            [None, _] => Ok(Meaning::Fixed(color)),
            [Some(shade), None] => Ok(Meaning::Shade(self.entry(shade, pixel.a))),
            [Some(first), Some(second)] => Err(self.conflict(color, [first, second])),
        }
    }

    #[cold]
    fn conflict(&self, color: Color, shades: [Shade; 2]) -> Error {
        let [first, second] = shades.map(|shade| self.describe(shade));
        Error::Input(format!(
            "{} is both {first} and {second}. Settle it in this sheet's [[sheets]] entry: list the ranges that \
             apply with `ranges = [...]`, or for indexed art let its slots decide with `indexed = true`",
            color.opaque()
        ))
    }

    pub(super) fn is_fixed(&self, color: Color) -> bool {
        self.that_apply(self.shades.of_color(color)).next().is_none()
    }

    /// Whether a fixed colour is outside a closed palette, or near a shade of an open one. In indexed art
    /// a near colour is no slip, as it has a slot of its own.
    pub(super) fn is_stray(&self, art: &Art, color: Color) -> bool {
        color.a != 0
            && (self.is_closed() || (art.slots.is_none() && self.is_near_a_shade(color)))
            && !self.shades.has(color)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.shades.palette.fixed.is_some()
    }

    /// The palette entry that a stray was most likely meant to be, and which shade that is, if any.
    pub(super) fn nearest(&self, stray: Color) -> Option<(Color, Option<String>)> {
        let all =
            self.numbers().flat_map(|range| (0..self.range(range).shades() as u16).map(move |shade| (range, shade)));
        let candidates: Vec<_> = if self.is_near_a_shade(stray) {
            self.that_apply(self.shades.around(stray)).collect()
        } else {
            all.collect()
        };
        let shades = candidates.into_iter().map(|shade| (self.shades.color(shade), Some(shade)));
        let fixed = self.shades.palette.fixed.iter().flatten().map(|&color| (color, None));
        let lab = oklab::lab(stray);
        let distance = |&(color, _): &(Color, _)| {
            (color.gap(stray) > NEAR, oklab::distance_squared(oklab::lab(color), lab).to_bits())
        };
        shades.chain(fixed).min_by_key(distance).map(|(color, shade)| (color, shade.map(|shade| self.describe(shade))))
    }

    /// The ranges that apply.
    pub(super) fn ranges(&self) -> impl Iterator<Item = &crate::Range> {
        self.numbers().map(|number| self.range(number))
    }

    fn is_near_a_shade(&self, color: Color) -> bool {
        let around = self.shades.around(color);
        !around.is_empty() && self.that_apply(around).any(|shade| self.shades.color(shade).gap(color) <= NEAR)
    }

    /// Thousands of ranges can share a colour, so `shades` are searched and not scanned.
    fn that_apply<'s>(&'s self, shades: &'s [Shade]) -> impl Iterator<Item = Shade> + 's {
        let place = |number: u16| shades.partition_point(|&(range, _)| range < number);
        self.applying.iter().flat_map(move |numbers| shades[place(numbers.start)..place(numbers.end)].iter().copied())
    }

    fn numbers(&self) -> impl Iterator<Item = u16> {
        self.applying.iter().cloned().flatten()
    }

    fn range(&self, number: u16) -> &crate::Range {
        self.shades.palette.numbered(number)
    }

    fn describe(&self, (range, shade): Shade) -> String {
        format!("shade {shade} of `{}`", self.range(range).name)
    }
}

fn first_two(mut shades: impl Iterator<Item = Shade>) -> [Option<Shade>; 2] {
    [shades.next(), shades.next()]
}
