//! The one place that decides what colour a shade shows, for the CPU and the GPU alike.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Choice, Look, Paint, Palette, Range, Scheme};
use crate::{Color, Result, Tint, color::byte};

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
    /// The colour of each entry. Fails if the appearance names something that `palette` lacks.
    pub(crate) fn row(&self, palette: &Palette, entries: &[Entry]) -> Result<Vec<Color>> {
        let palettes = std::iter::once(palette);
        self.look.choices().try_for_each(|choice| choice.check(palettes.clone()))?;
        self.scheme.check(palettes)?;
        self.tint.range().map(|range| palette.range(range)).transpose()?;

        let mut row = Vec::new();
        Colorist { palette, scheme: &self.scheme, seconds: self.seconds }.extend(&mut row, entries, &self.look);
        for (color, entry) in row.iter_mut().zip(entries) {
            *color = self.tint.apply(*color, Some(&palette.ranges[usize::from(entry.range)].name));
        }
        Ok(row)
    }

    pub(crate) fn keeps_fixed(&self) -> bool {
        self.scheme.keeps_fixed() && self.tint.effect.is_none()
    }

    pub(crate) fn fixed_color(&self, color: Color) -> Color {
        self.tint.apply(self.scheme.fixed_color(color), None)
    }
}

/// One swappable entry of a palette row: a shade at an alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub range: u16,
    /// The ramp to show when a look leaves the range open. Holding it here lets one row serve
    /// sheets with different default looks.
    pub home: u16,
    pub shade: u16,
    pub alpha: u8,
}

/// Composes palette rows.
pub(crate) struct Colorist<'a> {
    pub palette: &'a Palette,
    pub scheme: &'a Scheme,
    pub seconds: f64,
}

impl<'a> Colorist<'a> {
    /// Appends the colour of each entry under `look`.
    pub fn extend(&self, row: &mut Vec<Color>, entries: &[Entry], look: &'a Look) {
        // The ramp last worked out for each range, and the home that it was for.
        let mut ramps: Vec<Option<(u16, Cow<'_, [Color]>)>> = vec![None; self.palette.ranges.len()];
        row.extend(entries.iter().map(|entry| {
            let known = &mut ramps[usize::from(entry.range)];
            known.take_if(|(home, _)| *home != entry.home);
            let (_, colors) = known.get_or_insert_with(|| (entry.home, self.ramp(entry, look)));
            self.scheme.seen(colors[usize::from(entry.shade)]).faded(entry.alpha)
        }));
    }

    fn ramp(&self, entry: &Entry, look: &'a Look) -> Cow<'a, [Color]> {
        let range = &self.palette.ranges[usize::from(entry.range)];
        let colors = match look.layers.as_slice() {
            [(_, choices)] => self.chosen(range, entry.home, choices),
            layers => {
                let mut sums = vec![[0.0; 4]; range.shades()];
                for (weight, choices) in layers {
                    for (sum, color) in sums.iter_mut().zip(self.chosen(range, entry.home, choices).iter()) {
                        let channels = [color.r, color.g, color.b, color.a];
                        sum.iter_mut().zip(channels).for_each(|(sum, channel)| *sum += f32::from(channel) * weight);
                    }
                }
                sums.into_iter().map(|sum| bytemuck::cast::<_, Color>(sum.map(|sum| byte(sum / 255.0)))).collect()
            }
        };
        match range.cycle {
            Some(cycle) => cycle.turn(&colors, self.seconds).into(),
            None => colors,
        }
    }

    /// The look's ramp if this palette has it, else the home ramp; then the scheme's replacement.
    fn chosen(&self, range: &'a Range, home: u16, choices: &'a [Choice]) -> Cow<'a, [Color]> {
        let home = &range.ramps[usize::from(home)];
        let replace = |matches: &dyn Fn(&Paint) -> bool| range.colors(self.scheme.replacement(&range.name, matches)?);
        let paint = choices.iter().find(|choice| choice.range == range.name).map(|choice| &choice.paint);
        paint
            .and_then(|paint| replace(&|from| from == paint).or_else(|| range.colors(paint)))
            .or_else(|| replace(&|from| matches!(from, Paint::Ramp(name) if *name == home.name)))
            .unwrap_or(Cow::Borrowed(&home.colors))
    }
}
