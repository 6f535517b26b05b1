//! Taking the slips out of copies that were recoloured by hand.

use std::path::PathBuf;

use foldhash::HashMap;

use super::shades::{Role, Survey, each_pixel};
use crate::{
    Color,
    color::oklab::{distance_squared, lab},
    convert::input::Art,
};

/// A real shade has at least one in so many of the pixels that differ among the copies,
const OF_ALL: u64 = 1000;
/// and of those with its colour in the reference.
const OF_ITS_COLOR: u64 = 10;

/// A pixel of a copy that the manifest shows in another colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The copy's file.
    pub file: PathBuf,
    /// Its x and y in that file. The frames of an animated file count as lying side by side.
    pub position: [u32; 2],
    /// What the file has.
    pub from: Color,
    /// What the manifest shows.
    pub to: Color,
}

/// What each slip becomes. A fixed colour is a role with that colour in every copy.
#[derive(Default)]
pub(super) struct Mending(HashMap<Role, Role>);

impl Mending {
    pub fn of(survey: &Survey, copies: usize) -> Self {
        let mut of_color = survey.fixed.clone();
        survey.roles.iter().for_each(|(role, count)| *of_color.entry(role[0]).or_default() += count);
        let all: u64 = survey.roles.values().sum();
        let is_usual = |color: Color, count: u64| count * OF_ITS_COLOR >= of_color[&color];
        // Where the reference is clear, only whole parts that it lacks are meant.
        let is_real = |role: &Role, count: u64| match role.iter().all(|color| color.a == role[0].a) {
            true => count * OF_ALL >= all && is_usual(role[0], count),
            false => count * OF_ALL >= all * OF_ITS_COLOR,
        };
        let mut real: Vec<_> =
            survey.roles.iter().filter(|&(role, &count)| is_real(role, count)).map(|(role, _)| role).collect();
        real.sort();
        let stays_fixed = |color: Color| {
            real.iter().all(|role| role[0] != color)
                || survey.fixed.get(&color).is_some_and(|&count| is_usual(color, count))
        };

        let unrecolored = survey.fixed.keys().filter(|&&color| !stays_fixed(color)).map(|&color| vec![color; copies]);
        let slips = survey.roles.keys().filter(|role| real.binary_search(role).is_err()).cloned().chain(unrecolored);
        let mend = |slip: Role| {
            let fixed = stays_fixed(slip[0]).then(|| vec![slip[0]; copies]);
            let shades = real.iter().filter(|_| slip[0].a != 0).map(|&role| role.clone());
            let nearest =
                fixed.into_iter().chain(shades).min_by(|a, b| distance(a, &slip).total_cmp(&distance(b, &slip)))?;
            Some((slip, nearest))
        };
        Self(slips.filter_map(mend).collect())
    }

    /// Calls `changed` with the copy, place, old colour and new colour of each pixel that it changes.
    pub fn apply(&self, copies: &mut [Art], mut changed: impl FnMut(usize, usize, Color, Color)) {
        if self.0.is_empty() {
            return;
        }
        let (mut slips, mut fixed) = (Vec::new(), vec![Color::CLEAR; copies.len()]);
        each_pixel(copies, |at, pixel, role| {
            fixed.fill(pixel.opaque());
            slips.extend(self.0.get(role.unwrap_or(&fixed)).map(|mended| (at, mended)));
        });
        for (at, mended) in slips {
            let alpha = copies[0].image.pixels()[at].a;
            for (number, (copy, color)) in copies.iter_mut().zip(mended).enumerate() {
                let (pixel, new) =
                    (&mut copy.image.pixels_mut()[at], if color.a == 255 { color.faded(alpha) } else { *color });
                if pixel.faded(255) != new {
                    changed(number, at, std::mem::replace(pixel, new), new);
                }
            }
        }
    }
}

/// Over the copies in which the slip is visible.
fn distance(role: &[Color], slip: &[Color]) -> f32 {
    let pairs = role.iter().zip(slip).filter(|(_, drawn)| drawn.a != 0);
    pairs.map(|(&color, &drawn)| if color.a == 0 { 1.0 } else { distance_squared(lab(color), lab(drawn)).sqrt() }).sum()
}
