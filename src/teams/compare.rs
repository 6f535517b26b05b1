use serde::Serialize;

use super::viewers::Viewers;
use crate::{Color, Deficiency, Pack, Result, Vision, pack::Meaning};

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
/// weighed by [`Pack::shade_weights`].
pub fn compare_ramps(pack: &Pack, range: &str, scheme: &crate::Scheme) -> Result<Vec<Pair>> {
    let ramps: Result<Vec<_>> =
        pack.palette().range(range)?.choices().map(|ramp| pack.palette().colors(&ramp, scheme)).collect();
    Ok(compare(&ramps?, &pack.shade_weights(range)?))
}

impl Pack {
    /// How many pixels of all the frames have each shade of a range, counting partial alpha as
    /// part of a pixel. If the art has none of them, each weighs 1.
    pub fn shade_weights(&self, range: &str) -> Result<Vec<f32>> {
        let number = self.palette().range_number(range)?;
        let mut uses = vec![0u32; self.catalog.images.len()];
        let frames = self.catalog.sheets.iter().flat_map(|sheet| &sheet.frames);
        frames.filter_map(|frame| frame.art).for_each(|art| uses[art.image as usize] += 1);

        let mut weights = vec![0.0; self.palette().ranges[number].shades()];
        for (image, uses) in self.catalog.images.iter().zip(uses).filter(|(image, _)| image.swappable.len > 0) {
            let mut counts = vec![0u32; image.depth.capacity()];
            image.indices(self).for_each(|index| counts[index] += 1);
            for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                if let Meaning::Shade(entry) = image.meaning(self, index)
                    && usize::from(entry.range) == number
                {
                    weights[usize::from(entry.shade)] +=
                        f64::from(count) * f64::from(uses) * f64::from(entry.alpha) / 255.0;
                }
            }
        }
        let unused = weights.iter().all(|&weight| weight == 0.0);
        Ok(weights.into_iter().map(|weight| if unused { 1.0 } else { weight as f32 }).collect())
    }
}
