//! Finding colours that are far apart for everyone.

use std::ops::RangeInclusive;

use super::viewers::{Seen, Viewers, closest};
use crate::{Color, Deficiency, Error, Result, color::cam02, limits};

/// A search for team colours. It gives the same answer every time.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// How many colours to give, the kept ones included.
    pub count: usize,
    /// The lightness of new colours, as CAM02-UCS J'. By default 40 to 82, which leaves room for
    /// shadows and highlights.
    pub lightness: RangeInclusive<f32>,
    /// The kinds of colour blindness to allow for, besides normal vision. By default all three.
    pub viewers: Vec<Deficiency>,
    /// Teams that already have their colours. They come first in the answer.
    pub keep: Vec<Color>,
    /// Colours to stay away from, such as the terrain's.
    pub avoid: Vec<Color>,
}

/// What a [`Search`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Teams {
    /// The colours.
    pub colors: Vec<Color>,
    /// The smallest distance, for any viewer, from one of them to another or to an avoided colour.
    pub distance: f32,
}

impl Search {
    /// A search for `count` colours, with the defaults.
    pub fn new(count: usize) -> Self {
        Self { count, lightness: 40.0..=82.0, viewers: Deficiency::ALL.into(), keep: Vec::new(), avoid: Vec::new() }
    }

    /// Runs the search.
    pub fn run(&self) -> Result<Teams> {
        limits::check(self.count.max(self.avoid.len()), limits::TEAMS, "teams or avoided colours")?;
        let Some(wanted) = self.count.checked_sub(self.keep.len()) else {
            return Err(Error::Usage(format!(
                "{} kept colours are more than the {} teams asked for",
                self.keep.len(),
                self.count
            )));
        };
        let taken: Vec<_> = self.keep.iter().chain(&self.avoid).copied().collect();
        let allowed = |color: Color| self.lightness.contains(&cam02::ucs(color.linear())[0]);
        let candidates: Vec<_> = grid().filter(|&color| allowed(color)).collect();
        if candidates.len() < wanted {
            let (low, high) = (self.lightness.start(), self.lightness.end());
            return Err(Error::Usage(format!(
                "too few colours have a lightness from {low} to {high}; it runs from 0 to 100"
            )));
        }

        // Many starts on a coarse grid, then the best few polished, each time for more viewers.
        let [coarse, middle, fine] = [2, 5, Viewers::EVERY_SEVERITY].map(|steps| Viewers::new(&self.viewers, steps));
        let mut starts = Spreader::new(&coarse, &candidates, &taken).best_starts(wanted);
        for (viewers, steps, survivors) in [(&middle, &[8, 4][..], POLISHED), (&fine, &[2, 1], 1)] {
            let others = see_all(viewers, &taken);
            let polish = |(_, colors): &(f32, Vec<Color>)| {
                let teams = polish(see_all(viewers, colors), &others, viewers, steps, &allowed);
                (closest(&teams, &others), teams.iter().map(|team| team.color).collect())
            };
            starts = starts.iter().take(survivors.min(1 + 64 / (wanted + 1))).map(polish).collect();
            starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let mut found = starts.swap_remove(0).1;
        found.sort_by(|&a, &b| hue(a).total_cmp(&hue(b)));
        let colors = [self.keep.clone(), found].concat();
        Ok(Teams { distance: closest(&see_all(&fine, &colors), &see_all(&fine, &self.avoid)), colors })
    }
}

/// How many of the coarse answers are polished.
const POLISHED: usize = 8;
/// How many times a team is moved on the coarse grid, over all starts.
const COARSE_MOVES: usize = 6000;

/// Every seventeenth level of each channel.
pub(super) fn grid() -> impl Iterator<Item = Color> {
    (0..4096u32).map(|i| Color::hex((i >> 8 << 16 | (i >> 4 & 15) << 8 | i & 15) * 17))
}

pub(super) fn see_all(viewers: &Viewers, colors: &[Color]) -> Vec<Seen> {
    colors.iter().map(|&color| viewers.see(color)).collect()
}

/// The colours one step away in any of the 26 directions.
pub(super) fn neighbours(color: Color, step: i8) -> impl Iterator<Item = Color> {
    let moved = move |channel: u8, way: i8| channel.saturating_add_signed((way % 3 - 1) * step);
    (0..27)
        .map(move |way| Color::rgba(moved(color.r, way), moved(color.g, way / 3), moved(color.b, way / 9), 255))
        .filter(move |&near| near != color)
}

fn hue(color: Color) -> f32 {
    crate::color::oklab::Lch::of(color).hue.rem_euclid(std::f32::consts::TAU)
}

/// How hard a neighbour at this squared distance pushes. It is so steep that the nearest decides,
/// yet a team that is not in the closest pair still makes room for those that are.
fn crowding(gap: f32, steepness: i32) -> f64 {
    f64::from(400.0 / gap.max(1.0)).powi(steepness)
}

/// Moves teams about a fixed set of candidates.
struct Spreader {
    candidates: Vec<Seen>,
    /// How hard the taken colours push on each candidate.
    base: Vec<f64>,
    /// How hard each candidate that has been tried pushes on each other one.
    pushes: Vec<Vec<f32>>,
}

impl Spreader {
    const STEEPNESS: i32 = 6;

    fn new(viewers: &Viewers, candidates: &[Color], taken: &[Color]) -> Self {
        let (candidates, taken) = (see_all(viewers, candidates), see_all(viewers, taken));
        let base = candidates
            .iter()
            .map(|one| taken.iter().map(|other| crowding(one.gap(other), Self::STEEPNESS)).sum())
            .collect();
        Self { pushes: vec![Vec::new(); candidates.len()], candidates, base }
    }

    /// Distinct arrangements with their crowding, the least crowded first.
    fn best_starts(&mut self, count: usize) -> Vec<(f32, Vec<Color>)> {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut found, mut moves) = (Vec::new(), 0);
        while found.is_empty() || moves < COARSE_MOVES {
            let mut teams: Vec<usize> = (0..count).map(|_| random.usize(..self.candidates.len())).collect();
            moves += self.settle(&mut teams).max(1);
            teams.sort_unstable();
            let crowding: f64 = (0..count)
                .map(|i| {
                    self.base[teams[i]]
                        + teams[..i].iter().map(|&other| f64::from(self.pushes[other][teams[i]])).sum::<f64>()
                })
                .sum();
            found.push((crowding as f32, teams.iter().map(|&team| self.candidates[team].color).collect::<Vec<_>>()));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.dedup();
        found
    }

    /// Moves each team in turn to the least crowded candidate, until none moves. Returns the tries.
    fn settle(&mut self, teams: &mut [usize]) -> usize {
        let (mut tries, mut unmoved) = (0, 0);
        let mut totals = Vec::new();
        teams.iter().for_each(|&team| self.learn(team));
        while unmoved < teams.len() && tries < teams.len() * 12 {
            let moving = tries % teams.len();
            totals.clear();
            totals.extend(self.base.iter().map(|&push| push as f32));
            for (_, &other) in teams.iter().enumerate().filter(|&(i, _)| i != moving) {
                totals.iter_mut().zip(&self.pushes[other]).for_each(|(total, push)| *total += push);
            }
            let least = totals.iter().map(|total| total.to_bits()).min().unwrap_or_default();
            let best = totals.iter().position(|total| total.to_bits() == least).unwrap_or_default();
            unmoved = if best == teams[moving] { unmoved + 1 } else { 0 };
            self.learn(best);
            (teams[moving], tries) = (best, tries + 1);
        }
        tries
    }

    fn learn(&mut self, team: usize) {
        if self.pushes[team].is_empty() {
            let push = |other: &Seen| crowding(self.candidates[team].gap(other), Self::STEEPNESS) as f32;
            self.pushes[team] = self.candidates.iter().map(push).collect();
        }
    }
}

/// Nudges each team by each of `steps` levels for as long as that makes it less crowded.
fn polish(
    mut teams: Vec<Seen>,
    others: &[Seen],
    viewers: &Viewers,
    steps: &[i8],
    allowed: &impl Fn(Color) -> bool,
) -> Vec<Seen> {
    for &step in steps {
        for _ in 0..(96 / (teams.len() + 1)).clamp(1, 10) {
            let mut moved = false;
            for moving in 0..teams.len() {
                let crowding = |seen: &Seen| -> f64 {
                    let rest = teams.iter().enumerate().filter(|&(i, _)| i != moving).map(|(_, team)| team);
                    rest.chain(others).map(|other| crowding(seen.gap(other), 96 / i32::from(step + 1))).sum()
                };
                let nearby = neighbours(teams[moving].color, step)
                    .filter(|&color| allowed(color))
                    .map(|color| viewers.see(color));
                let best = nearby.map(|seen| (crowding(&seen), seen)).min_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((_, better)) = best.filter(|best| best.0 < crowding(&teams[moving])) {
                    (teams[moving], moved) = (better, true);
                }
            }
            if !moved {
                break;
            }
        }
    }
    teams
}
