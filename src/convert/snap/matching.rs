//! Which palette colour each of a picture's colours becomes.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{
    Color,
    color::oklab::{self, Lch, hue_turn},
};

/// How much a difference of lightness counts, squared, beside one of hue or chroma.
const LIGHTNESS_WEIGHT: f32 = 0.25;
/// With nothing else to go to, a colour further than this from every shade is left alone.
const REACH: f32 = 0.06;

pub(super) struct Target {
    pub color: Color,
    pub lab: [f32; 3],
    /// Whether other colours may move to it. A pixel that already has it keeps it either way.
    pub attracts: bool,
}

/// The colours that the user has said are a team's, and the shades that they go to.
pub(super) struct Team {
    sample: Lch,
    /// The lightness of the darkest and lightest of them.
    span: [f32; 2],
    shades: Vec<(f32, Color)>,
}

impl Team {
    pub fn new(sample: Color, shades: &[Color], counts: &[(Color, u64)]) -> Self {
        let mut shades: Vec<_> = shades.iter().map(|&shade| (Lch::of(shade).lightness, shade)).collect();
        shades.sort_by(|a, b| a.0.total_cmp(&b.0));
        let team = Self { sample: Lch::of(sample), span: [0.0; 2], shades };
        let members =
            counts.iter().map(|&(color, count)| (Lch::of(color), count)).filter(|&(color, _)| team.has(color));
        let mut members: Vec<_> = members.map(|(color, count)| (color.lightness, count)).collect();
        members.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The outermost hundredth is left out, so that a few noisy pixels do not set the scale.
        let outliers = members.iter().map(|&(_, count)| count).sum::<u64>() / 100;
        let edge = |members: &mut dyn Iterator<Item = &(f32, u64)>| {
            let mut passed = 0;
            members
                .filter(|&&(_, count)| {
                    passed += count;
                    passed > outliers
                })
                .map(|&(lightness, _)| lightness)
                .next()
                .unwrap_or_default()
        };
        Self { span: [edge(&mut members.iter()), edge(&mut members.iter().rev())], ..team }
    }

    fn has(&self, color: Lch) -> bool {
        let saturation = |color: Lch| color.chroma / color.lightness.max(0.05);
        if self.sample.chroma < 0.02 {
            return color.chroma < 0.02 && (color.lightness - self.sample.lightness).abs() < 0.25;
        }
        hue_turn(self.sample.hue, color.hue).abs() < 30f32.to_radians()
            && color.chroma > self.sample.chroma * 0.55
            && saturation(color) > saturation(self.sample) * 0.3
    }

    /// The team's span of lightness is stretched over the ramp's, unless it is too flat to stretch.
    fn shade(&self, color: Lch) -> Option<Color> {
        let ([low, high], (darkest, _), (lightest, _)) = (self.span, self.shades.first()?, self.shades.last()?);
        let lightness = if high - low < 0.05 {
            color.lightness
        } else {
            darkest + (color.lightness - low) / (high - low) * (lightest - darkest)
        };
        let nearest = self.shades.iter().min_by(|a, b| (a.0 - lightness).abs().total_cmp(&(b.0 - lightness).abs()));
        nearest.filter(|_| self.has(color)).map(|&(_, shade)| shade)
    }
}

/// `counts` has the commonest colour first. A colour that stays as it is has no match.
pub(super) fn matches(
    counts: &[(Color, u64)],
    targets: &[Target],
    teams: &[Team],
    must_match: bool,
) -> HashMap<Color, Color> {
    let exact: std::collections::HashSet<_> = targets.iter().map(|target| target.color).collect();
    let mut attractors: Vec<_> =
        targets.iter().filter(|target| target.attracts).map(|target| (weighted(target.lab), target.color)).collect();
    attractors.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let turn = if must_match { hue_correction(counts, &attractors) } else { 0.0 };

    let matched = |&(color, _): &(Color, u64)| {
        let by_team = || teams.iter().find_map(|team| team.shade(Lch::of(color)));
        let by_distance = || {
            nearest(turned(weighted(oklab::lab(color)), turn), &attractors)
                .filter(|&(gap, _)| must_match || gap < REACH * REACH)
        };
        let kept = (turn == 0.0 && exact.contains(&color)).then_some(color);
        Some((color, kept.or_else(by_team).or_else(|| by_distance().map(|(_, to)| to))?))
    };
    counts.par_iter().filter_map(matched).collect()
}

/// Chroma shrinks with lightness, which would leave dark colours no hue to speak of.
fn weighted([lightness, a, b]: [f32; 3]) -> [f32; 3] {
    let boost = 0.8 / (lightness + 0.2);
    [lightness * LIGHTNESS_WEIGHT.sqrt(), a * boost, b * boost]
}

fn turned([lightness, a, b]: [f32; 3], radians: f32) -> [f32; 3] {
    let (sin, cos) = radians.sin_cos();
    [lightness, a * cos - b * sin, a * sin + b * cos]
}

/// The squared distance and the colour. `attractors` are sorted by lightness, which bounds the search.
fn nearest(point: [f32; 3], attractors: &[([f32; 3], Color)]) -> Option<(f32, Color)> {
    let (darker, lighter) = attractors.split_at(attractors.partition_point(|(other, _)| other[0] < point[0]));
    let mut best = (f32::INFINITY, None);
    let mut consider = |&(other, color): &([f32; 3], Color)| {
        let gap = oklab::distance_squared(point, other);
        if gap < best.0 {
            best = (gap, Some(color));
        }
        (other[0] - point[0]).powi(2) < best.0
    };
    darker.iter().rev().all(&mut consider);
    lighter.iter().all(&mut consider);
    best.1.map(|color| (best.0, color))
}

/// The turn of hue that brings the picture much nearer to the palette, or 0.
fn hue_correction(counts: &[(Color, u64)], attractors: &[([f32; 3], Color)]) -> f32 {
    // A few colours can be turned onto some of the palette by chance.
    if counts.len() < 6 {
        return 0.0;
    }
    let sample: Vec<_> =
        counts.iter().take(512).map(|&(color, count)| (weighted(oklab::lab(color)), count as f32)).collect();
    let misfit = |turn: f32| -> f32 {
        sample
            .iter()
            .filter_map(|&(point, count)| Some(nearest(turned(point, turn), attractors)?.0.sqrt() * count))
            .sum()
    };
    let turns = (-30..=30).map(|degrees| (degrees as f32).to_radians());
    let best = turns.map(|turn| (misfit(turn), turn)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(least, _)| least < misfit(0.0) * 0.75).map_or(0.0, |(_, turn)| turn)
}
