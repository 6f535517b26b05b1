use std::{cmp::Reverse, collections::BTreeSet};

use foldhash::HashMap;

use super::{
    denoise,
    matching::{self, Target, Team},
};
use crate::{
    Color, Image, Pack, Palette, Result,
    color::oklab,
    convert::input::{Art, Transparent, likely_key},
    pack::Meaning,
};

/// Moves each pixel of a picture to a colour of a palette. Alpha never changes.
///
/// It first averages out noise and undoes any overall turn of hue. It then matches in Oklab, with
/// hue counting for more than lightness, so that a dark blue stays a blue and is not taken for an outline.
///
/// ```
/// use palswap::{Color, Image, Palette, convert::Snapper};
///
/// let palette = Palette::from_toml(r##"
///     fixed.colors = ["#101018"]
///     ranges.faction = { source = "blue", ramps.blue = ["#203878", "#4070d0"] }
/// "##)?;
/// let snapped = Snapper::new(&palette).snap(&Image::from_fn(1, 1, |_, _| Color::hex(0x4472c8)));
/// assert_eq!(snapped.image[(0, 0)], Color::hex(0x4070d0));
/// assert_eq!(snapped.moves[0].range.as_deref(), Some("faction"));
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Snapper<'a> {
    palette: &'a Palette,
    fixed: BTreeSet<Color>,
    /// Whether colours may move into each range.
    applies: Vec<bool>,
    /// A range, and a colour of the art that stands for it.
    samples: Vec<(usize, Color)>,
}

/// A snapped picture, and all that moved in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapped {
    /// The picture on the palette.
    pub image: Image,
    /// Every change of colour, the commonest first.
    pub moves: Vec<Move>,
    /// The picture before, after, and with what moved marked: magenta into a range, yellow otherwise.
    pub comparison: Image,
}

/// Pixels of one colour that became another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// Their RGB before.
    pub from: Color,
    /// Their RGB after.
    pub to: Color,
    /// How many there are.
    pub pixels: u64,
    /// The range that they moved into, and will now swap with.
    pub range: Option<String>,
}

impl<'a> Snapper<'a> {
    /// Snaps to the source ramps and `[fixed]`. With no fixed colours, a pixel that is like no shade stays as it is.
    pub fn new(palette: &'a Palette) -> Self {
        let fixed = palette.fixed.iter().flatten().copied().collect();
        Self { palette, fixed, applies: vec![true; palette.ranges.len()], samples: Vec::new() }
    }

    /// Also snaps to the fixed colours that a pack's art uses, which stand for `[fixed]` in an open palette.
    pub fn with_colors_of(mut self, pack: &Pack) -> Self {
        let meanings = pack.art_images().flat_map(|(image, _)| image.histogram(pack));
        self.fixed.extend(meanings.filter_map(|(meaning, _)| match meaning {
            Meaning::Fixed(color) if color.a != 0 => Some(color.opaque()),
            _ => None,
        }));
        self
    }

    /// Lets colours move only into these ranges, or with none, into no range.
    pub fn ranges(mut self, ranges: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        self.applies.fill(false);
        for range in ranges {
            self.applies[self.palette.range_number(range.as_ref())?] = true;
        }
        Ok(self)
    }

    /// Says that the art's colours like `sample` are the ones for `range`. They are spread over its
    /// shades by lightness, and no others move into it.
    pub fn like(mut self, range: &str, sample: Color) -> Result<Self> {
        self.samples.push((self.palette.range_number(range)?, sample));
        self.check_ranges().map(|()| self)
    }

    /// A range with `beside` has no shades to snap to, so art that is in it would lose its colours.
    pub(super) fn check_ranges(&self) -> Result<()> {
        for (number, range) in self.palette.ranges.iter().enumerate() {
            let is_used = self.applies[number] || self.samples.iter().any(|&(sampled, _)| sampled == number);
            if is_used && range.is_per_sheet() {
                return Err(crate::Error::Usage(format!(
                    "nothing can be snapped to `{}`, whose palettes are beside each sheet; for art that does not use it, \
                     name the other ranges with --ranges",
                    range.name
                )));
            }
        }
        Ok(())
    }

    /// Snaps one picture. A background that looks like a colour key stays as it is.
    pub fn snap(&self, before: &Image) -> Snapped {
        let (targets, mut keyed) = (self.targets(), Art::from(before.clone()));
        if let Some(key) = likely_key(&keyed) {
            Transparent::Color(key).clear(&mut keyed);
        }
        let clean = denoise::denoise(&keyed.image);
        let mut counts = HashMap::<Color, u64>::default();
        clean
            .pixels()
            .iter()
            .filter(|pixel| pixel.a != 0)
            .for_each(|pixel| *counts.entry(pixel.opaque()).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(color, count)| (Reverse(count), color));

        let teams: Vec<_> = self
            .samples
            .iter()
            .map(|&(range, sample)| Team::new(sample, &self.palette.ranges[range].source().colors, &counts))
            .collect();
        let matches = matching::matches(&counts, &targets, &teams, !self.fixed.is_empty());
        let mut image = before.clone();
        for (pixel, clean) in image.pixels_mut().iter_mut().zip(clean.pixels()).filter(|(_, clean)| clean.a != 0) {
            *pixel = matches.get(&clean.opaque()).map_or(*pixel, |to| to.with_alpha(pixel.a));
        }
        self.report(before, image)
    }

    fn targets(&self) -> Vec<Target> {
        let ranges = self.palette.ranges.iter().enumerate();
        let shades: Vec<_> = ranges
            .flat_map(|(number, range)| range.source().colors.iter().map(move |&color| (number, color)))
            .collect();
        let is_open = |range: usize| self.applies[range] && self.samples.iter().all(|&(sampled, _)| sampled != range);
        let is_shade: BTreeSet<_> = shades.iter().map(|&(_, color)| color).collect();
        let shades =
            shades.iter().map(|&(range, color)| Target { color, lab: oklab::lab(color), attracts: is_open(range) });
        shades
            .chain(self.fixed.difference(&is_shade).map(|&color| Target {
                color,
                lab: oklab::lab(color),
                attracts: true,
            }))
            .collect()
    }

    fn report(&self, before: &Image, image: Image) -> Snapped {
        let ranges = self.palette.ranges.iter().rev();
        let range_of: HashMap<_, _> =
            ranges.flat_map(|range| range.source().colors.iter().map(|&shade| (shade, &range.name))).collect();
        let mut counts = HashMap::<_, u64>::default();
        let mut marked = image.clone();
        for (mark, from) in marked.pixels_mut().iter_mut().zip(before.pixels()) {
            if mark == from {
                *mark = mark.faded(64);
            } else {
                *counts.entry((from.opaque(), mark.opaque())).or_default() += 1;
                *mark = Color::hex(if range_of.contains_key(&mark.opaque()) { 0xff00ff } else { 0xffd000 });
            }
        }
        let describe =
            |((from, to), pixels)| Move { from, to, pixels, range: range_of.get(&to).map(|&name| name.clone()) };
        let mut moves: Vec<_> = counts.into_iter().map(describe).collect();
        moves.sort_by_key(|moved| (Reverse(moved.pixels), moved.from, moved.to));

        let (width, height) = (image.width(), image.height());
        let (across, down) = if width > height { (0, height) } else { (width, 0) };
        let mut comparison = Image::new(width + 2 * across, height + 2 * down);
        (0..).zip([before, &image, &marked]).for_each(|(i, panel)| comparison.paste(panel, i * across, i * down));
        Snapped { image, moves, comparison }
    }
}
