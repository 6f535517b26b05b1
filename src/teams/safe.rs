//! Moving existing teams apart, each as little as it can.

use std::borrow::Cow;

use super::{
    search::{grid, neighbours, see_all},
    viewers::{Seen, Viewers, closest},
};
use crate::{Choice, Color, Deficiency, Range, Result, Scheme, color::oklab::distance_squared, limits};

/// The distance between key shades that a safe scheme aims for.
const SAFE: f32 = 18.0;
/// A team moves out of this lightness only as far as it started, to keep room for its shading.
const LIGHTNESS: [f32; 2] = [35.0, 88.0];

impl Scheme {
    /// A scheme in which a range's ramps are safe for colour-blind players.
    ///
    /// Key shades end up 18 apart for every viewer, or with over 8 teams as near that as is found.
    /// A team that can stay keeps its hand-tuned ramp, and the others move as little as they can.
    pub fn safe(range: &Range) -> Result<Self> {
        Self::safe_teams(range, range.choices())
    }

    /// [`Scheme::safe`] for only the teams of a match, which then move less.
    pub fn safe_teams(range: &Range, teams: impl IntoIterator<Item = Choice>) -> Result<Self> {
        range.require_shades()?;
        let teams: Vec<_> = teams.into_iter().collect();
        limits::check(teams.len(), limits::TEAMS, "teams")?;
        let key = |team: &Choice| {
            range.check(&team.paint)?;
            Ok(range.colors(&team.paint).map_or(Color::BLACK, |colors| colors[range.key()]))
        };
        let keys: Vec<Color> = teams.iter().map(key).collect::<Result<_>>()?;
        let moves = teams.into_iter().zip(&keys).zip(separate(&keys)).filter(|((_, old), new)| old.opaque() != *new);
        Ok(moves.fold(Self::default(), |scheme, ((team, old), new)| {
            scheme.replace(team, Choice::color(range.name.clone(), new.with_alpha(old.a)))
        }))
    }
}

fn separate(keys: &[Color]) -> Vec<Color> {
    let keys: Vec<_> = keys.iter().map(|key| key.opaque()).collect();
    let [coarse, fine] = [2, Viewers::EVERY_SEVERITY].map(|steps| Viewers::new(&Deficiency::ALL, steps));
    let homes = see_all(&fine, &keys);
    if closest(&homes, &[]) >= SAFE {
        return keys;
    }
    // Falling short is made to cost more and more, so teams first give way where that is cheapest.
    let mut teams = see_all(&coarse, &keys);
    let candidates: Vec<_> = grid().map(|color| coarse.see(color)).collect();
    for strictness in [0.25, 1.0, 4.0, 16.0, 64.0] {
        relax(&mut teams, &homes, strictness, 4, |_| candidates.iter().map(Cow::Borrowed));
    }
    let mut teams: Vec<_> = teams.iter().map(|team| fine.see(team.color)).collect();
    for (step, strictness) in [(8, 16.0), (4, 64.0), (2, 512.0), (1, 8192.0)] {
        let (fine, homes) = (&fine, &homes);
        let nearby = |(team, color): (usize, Color)| {
            neighbours(color, step).chain([homes[team].color]).map(move |color| Cow::Owned(fine.see(color)))
        };
        relax(&mut teams, homes, strictness, (96 / keys.len()).clamp(1, 12), nearby);
    }
    teams.iter().map(|team| team.color).collect()
}

/// Moves each team in turn to its cheapest option: the squared way from home, plus `strictness`
/// times the squared shortfall from each other team.
fn relax<'a, I: Iterator<Item = Cow<'a, Seen>>>(
    teams: &mut [Seen],
    homes: &[Seen],
    strictness: f32,
    rounds: usize,
    options: impl Fn((usize, Color)) -> I,
) {
    for _ in 0..rounds {
        let mut moved = false;
        for (team, home) in homes.iter().map(Seen::normal).enumerate() {
            let cost = |seen: &Seen, bound: f32| {
                let travel = distance_squared(seen.normal(), home);
                if travel >= bound
                    || !(LIGHTNESS[0].min(home[0])..=LIGHTNESS[1].max(home[0])).contains(&seen.normal()[0])
                {
                    return f32::INFINITY;
                }
                // Aiming a little past the mark leaves the balance on its safe side.
                let shortfall = |other: &Seen| (SAFE + 0.2 - seen.gap(other).sqrt()).max(0.0).powi(2);
                travel + strictness * teams[..team].iter().chain(&teams[team + 1..]).map(shortfall).sum::<f32>()
            };
            let (mut least, mut best) = (cost(&teams[team], f32::INFINITY), None);
            for option in options((team, teams[team].color)) {
                let cost = cost(&option, least);
                if cost < least {
                    (least, best) = (cost, Some(option));
                }
            }
            if let Some(best) = best {
                (teams[team], moved) = (best.into_owned(), true);
            }
        }
        if !moved {
            break;
        }
    }
}
