use serde::Serialize;

use super::viewers::Viewers;
use crate::{Color, Deficiency, Pack, Result, Scheme, Vision, limits};

/// How far apart two teams look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// Their places in the list that was compared.
    pub teams: [usize; 2],
    /// The distance for the viewer who sees them most alike.
    pub distance: f32,
    /// That viewer, or `None` for normal vision.
    pub viewer: Option<Vision>,
    /// The distance under normal vision.
    pub normal_distance: f32,
}

/// Every pair of teams, the most alike first. A team is a colour for each shade, and its distance
/// from another is the mean over the shades, by `weights`.
pub fn compare(teams: &[Vec<Color>], weights: &[f32]) -> Vec<Pair> {
    let viewers = Viewers::new(&Deficiency::ALL, Viewers::EVERY_SEVERITY);
    let total: f32 = weights.iter().sum();
    let see = |team: &Vec<Color>| {
        team.iter()
            .zip(weights)
            .filter(|(_, weight)| **weight > 0.0)
            .map(|(&color, weight)| (viewers.see(color), weight / total))
            .collect()
    };
    let seen: Vec<Vec<_>> = teams.iter().map(see).collect();

    let pair = |teams @ [a, b]: [usize; 2]| {
        let mut distances = vec![0.0; viewers.visions().len()];
        for ((one, share), (other, _)) in seen[a].iter().zip(&seen[b]) {
            distances.iter_mut().zip(one.gaps(other)).for_each(|(sum, gap)| *sum += gap.sqrt() * share);
        }
        let worst = (0..distances.len()).min_by(|&i, &j| distances[i].total_cmp(&distances[j])).unwrap_or_default();
        Pair { teams, distance: distances[worst], viewer: viewers.visions()[worst], normal_distance: distances[0] }
    };
    let mut pairs: Vec<_> = (0..teams.len()).flat_map(|b| (0..b).map(move |a| [a, b])).map(pair).collect();
    pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    pairs
}

/// [`compare`] for the ramps of one of a pack's ranges, as `scheme` shows them, with each shade
/// weighed by [`Pack::shade_weights`]. Masked art counts with its shading. A pair's teams are places in [`Range::ramps`](crate::Range::ramps).
pub fn compare_ramps(pack: &Pack, range: &str, scheme: &Scheme) -> Result<Vec<Pair>> {
    if pack.palette().range(range)?.is_per_sheet() {
        return Ok(Vec::new());
    }
    limits::check(pack.palette().range(range)?.ramps().len(), limits::COMPARED_RAMPS, "ramps to compare")?;
    let (palette, number) = (pack.palette(), pack.palette().range_number(range)? as u16);
    let (range, tones) = (palette.numbered(number), pack.masked_tones(number));
    let mut weights = if tones.is_empty() { pack.shade_weights(range.name())? } else { pack.shade_counts(number) };
    weights.extend(tones.iter().map(|tone| tone.pixels as f32));
    let mut ramps = Vec::new();
    for choice in range.choices() {
        let mut colors = palette.colors(&choice, scheme)?;
        let key = colors[range.key()];
        colors.extend(tones.iter().map(|tone| tone.in_team(key)));
        ramps.push(colors);
    }
    let (numbers, mut pairs) = (Vec::from_iter(range.teams().map(|(number, _)| number)), compare(&ramps, &weights));
    pairs.iter_mut().for_each(|pair| pair.teams = pair.teams.map(|team| numbers[team]));
    Ok(pairs)
}
