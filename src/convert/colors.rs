//! The colours of some art, in the groups that an artist would call ramps.

use std::collections::BTreeMap;

use crate::{
    Color, Pack,
    color::oklab::{Lch, hue_turn},
    pack::Meaning,
};

/// One colour of the art, at any alpha.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Swatch {
    /// As it is drawn.
    pub color: Color,
    /// How many pixels of all the frames have it.
    pub pixels: u64,
    /// The range that it is a shade of already.
    pub range: Option<String>,
}

/// Below this chroma a colour is a grey.
const GREY: f32 = 0.025;
/// How far a ramp's hue drifts from that of its strongest shade, in radians.
const DRIFT: f32 = 0.45;
/// Two shades of one ramp differ at least so much in lightness.
const STEP: f32 = 0.03;

/// Every colour of a pack, in ramps from dark to light. The palette's ranges come first. The fixed
/// colours follow, grouped by hue, with the most striking first.
pub fn likely_ramps(pack: &Pack) -> Vec<Vec<Swatch>> {
    let (mut ramps, mut left) = (Vec::<Vec<Swatch>>::new(), Vec::new());
    for ((range, color), pixels) in census(pack) {
        let swatch = Swatch { color, pixels, range: range.map(|range| pack.palette().numbered(range).name.clone()) };
        match ramps.last_mut() {
            _ if range.is_none() => left.push((Lch::of(color), swatch)),
            Some(ramp) if ramp[0].range == swatch.range => ramp.push(swatch),
            _ => ramps.push(vec![swatch]),
        }
    }
    let strength = |(lch, swatch): &(Lch, Swatch)| swatch.pixels as f32 * lch.chroma.max(1e-3);
    left.sort_by(|a, b| strength(b).total_cmp(&strength(a)));

    // Each colour joins the strongest ramp that has its hue and room at its lightness.
    let mut groups = Vec::<Vec<(Lch, Swatch)>>::new();
    let rare = left.split_off(left.len().min(MOST_GROUPED));
    for (own, swatch) in left {
        let suits = |group: &&mut Vec<(Lch, Swatch)>| {
            let first = group[0].0;
            let has_hue = if own.chroma < GREY {
                first.chroma < GREY
            } else {
                first.chroma >= GREY && hue_turn(first.hue, own.hue).abs() < DRIFT
            };
            has_hue && group.iter().all(|(other, _)| (other.lightness - own.lightness).abs() >= STEP)
        };
        match groups.iter_mut().find(suits) {
            Some(group) => group.push((own, swatch)),
            None => groups.push(vec![(own, swatch)]),
        }
    }
    let groups = groups.into_iter().chain(rare.into_iter().map(|alone| vec![alone]));
    ramps.extend(groups.map(|group| group.into_iter().map(|(_, swatch)| swatch).collect()));
    ramps.iter_mut().for_each(|ramp| ramp.sort_by_key(|swatch| Lch::of(swatch.color).lightness.to_bits()));
    ramps
}

/// Painted art has thousands of rare tones, which are no one's shades.
const MOST_GROUPED: usize = 256;

/// By range, if any, and colour.
fn census(pack: &Pack) -> BTreeMap<(Option<u16>, Color), u64> {
    let mut counts = BTreeMap::new();
    for (image, uses) in pack.art_images() {
        for (meaning, count) in image.histogram(pack) {
            let key = match meaning {
                Meaning::Fixed(Color { a: 0, .. }) => continue,
                Meaning::Fixed(color) => (None, color.opaque()),
                Meaning::Shade(entry) => (Some(entry.range), pack.palette().source_color(entry)),
            };
            *counts.entry(key).or_default() += u64::from(count) * u64::from(uses);
        }
    }
    counts
}
