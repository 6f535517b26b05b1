//! The one place that decides what colour a shade shows, for the CPU and the GPU alike.

use std::{borrow::Cow, collections::BTreeMap, iter};

use super::{Choice, Look, Paint, Palette, Range, Scheme, look::Layer, spelling, turned};
use crate::{Color, Error, Result, Tint, color::byte};

/// Everything that decides the colours of a CPU swap. A [`Look`] converts into one.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// The ramps to show.
    pub look: Look,
    /// The viewer's override of those ramps.
    pub scheme: Scheme,
    /// Applied last.
    pub tint: Tint,
    /// The time for ranges that cycle.
    pub seconds: f64,
}

impl<L: Into<Look>> From<L> for Appearance {
    fn from(look: L) -> Self {
        Self { look: look.into(), ..Self::default() }
    }
}

impl Appearance {
    /// Fails if it names something that none of the palettes has.
    pub(crate) fn check<'a>(&self, palettes: impl Iterator<Item = &'a Palette> + Clone) -> Result<()> {
        self.look.check(palettes.clone())?;
        self.scheme.check(palettes.clone())?;
        let ranges = palettes.flat_map(Palette::ranges).map(Range::name);
        let unknown = self.tint.range().filter(|name| !ranges.clone().any(|range| range == *name));
        unknown.map_or(Ok(()), |name| Err(Error::unknown("range", name, ranges)))
    }

    /// For a palette that may be one of several: fails only on what looks like a slip for one of its names.
    pub(crate) fn check_spelling(&self, palette: &Palette) -> Result<()> {
        self.look.choices().try_for_each(|choice| spelling::check_choice(choice, palette))?;
        self.scheme.check_each(|choice| spelling::check_choice(choice, palette))?;
        self.tint.range().map_or(Ok(()), |name| spelling::check_range(name, palette))
    }

    /// The colour of each entry.
    pub(crate) fn row(&self, palette: &Palette, entries: &[Entry]) -> Vec<Color> {
        let untinted = self.untinted_row(palette, entries).into_iter().zip(entries);
        untinted.map(|(color, entry)| self.shade_color(color, palette.numbered(entry.range))).collect()
    }

    /// The same, before the tint and any simulation.
    pub(crate) fn untinted_row(&self, palette: &Palette, entries: &[Entry]) -> Vec<Color> {
        let mut row = Vec::new();
        Colorist::new(palette, &self.scheme, self.seconds).extend(&mut row, entries, &self.look);
        row
    }

    pub(crate) fn shade_color(&self, untinted: Color, range: &Range) -> Color {
        self.scheme.seen(self.tint.apply(untinted, Some(&range.name)))
    }

    pub(crate) fn keeps_fixed(&self) -> bool {
        self.scheme.keeps_fixed() && self.scheme.vision.is_none() && self.tint.effect.is_none()
    }

    pub(crate) fn fixed_color(&self, color: Color) -> Color {
        self.scheme.seen(self.tint.apply(self.scheme.fixed_color(color), None))
    }
}

/// One swappable entry of a palette row: a shade at an alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub range: u16,
    /// The ramp to show when a look leaves the range open. Holding it here lets one row serve
    /// sheets with different default looks.
    pub home: u16,
    pub shade: u16,
    pub alpha: u8,
}

/// Composes palette rows, before any tint or simulation. Thousands of looks share a few generated
/// ramps, so it remembers those.
pub(crate) struct Colorist<'a> {
    palette: &'a Palette,
    scheme: &'a Scheme,
    seconds: f64,
    /// By range and key colour.
    generated: BTreeMap<(u16, Color), Vec<Color>>,
}

impl<'a> Colorist<'a> {
    pub fn new(palette: &'a Palette, scheme: &'a Scheme, seconds: f64) -> Self {
        Self { palette, scheme, seconds, generated: BTreeMap::new() }
    }

    /// Appends the colour of each entry under `look`.
    pub fn extend(&mut self, row: &mut Vec<Color>, entries: &[Entry], look: &'a Look) {
        // The ramps last worked out, each with its range and home. Neighbouring entries share a few.
        const REMEMBERED: usize = 16;
        let mut ramps = [const { None }; REMEMBERED];
        row.extend(entries.iter().map(|entry| {
            let known = &mut ramps[usize::from(entry.range) % REMEMBERED];
            known.take_if(|(owner, _)| *owner != (entry.range, entry.home));
            let (_, colors) = known.get_or_insert_with(|| ((entry.range, entry.home), self.ramp(entry, look)));
            colors[usize::from(entry.shade)].faded(entry.alpha)
        }));
    }

    fn ramp(&mut self, entry: &Entry, look: &'a Look) -> Cow<'a, [Color]> {
        let (range, colors) = (self.palette.numbered(entry.range), self.at_rest(entry, look));
        if range.cycle.is_some() { turned(&colors, range.phase(self.seconds)).collect() } else { colors }
    }

    /// The ramp that an entry is a shade of, before any cycling.
    pub fn at_rest(&mut self, entry: &Entry, look: &'a Look) -> Cow<'a, [Color]> {
        let range = self.palette.numbered(entry.range);
        match look.layers.as_slice() {
            [layer] => self.chosen(entry, &layer.choices),
            layers => {
                let mut sums = vec![[0.0; 4]; range.shades()];
                for Layer { weight, choices } in layers {
                    for (sum, color) in sums.iter_mut().zip(self.chosen(entry, choices).iter()) {
                        let channels = [color.r, color.g, color.b, color.a];
                        sum.iter_mut().zip(channels).for_each(|(sum, channel)| *sum += f64::from(channel) * weight);
                    }
                }
                sums.into_iter()
                    .map(|sum| bytemuck::cast::<_, Color>(sum.map(|sum| byte(sum as f32 / 255.0))))
                    .collect()
            }
        }
    }

    /// The look's ramp if this palette has it, else the home ramp; then the scheme's replacement.
    fn chosen(&mut self, entry: &Entry, choices: &'a [Choice]) -> Cow<'a, [Color]> {
        let (range, scheme) = (self.palette.numbered(entry.range), self.scheme);
        let home = &range.ramps[usize::from(entry.home)];
        let paint = choices.iter().find(|choice| choice.range == range.name).map(|choice| &choice.paint);
        let replaced = paint.and_then(|paint| scheme.replacement(&range.name, |from| from == paint));
        let replaced_home =
            || scheme.replacement(&range.name, |from| matches!(from, Paint::Ramp(name) if *name == home.name));
        let colors = |paint: &'a Paint| match *paint {
            Paint::Key(key) => {
                Some(self.generated.entry((entry.range, key)).or_insert_with(|| range.generate(key)).clone().into())
            }
            _ => range.colors(paint),
        };
        let paints = [replaced, paint].into_iter().chain(iter::once_with(replaced_home));
        paints.flatten().find_map(colors).unwrap_or(Cow::Borrowed(&home.colors))
    }
}
