use serde::{Deserialize, Serialize};

use crate::Color;

/// Colour cycling: as time passes, each shade takes the colour of the next, and the last the first's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cycle {
    /// Steps a second. Negative runs backwards.
    pub speed: f32,
    /// Whether colours fade from step to step.
    pub blend: bool,
}

impl Cycle {
    /// How many steps the colours have moved, within one turn of `shades`.
    pub fn phase(self, seconds: f64, shades: usize) -> f64 {
        let steps = (seconds * f64::from(self.speed)).rem_euclid(shades as f64);
        match steps {
            _ if steps.is_nan() => 0.0,
            _ if self.blend => steps,
            _ => steps.floor(),
        }
    }
}

/// A ramp, so many steps on.
pub(crate) fn turned(ramp: &[Color], phase: f64) -> impl Iterator<Item = Color> {
    let (passed, ahead) = ramp.split_at(phase as usize % ramp.len());
    let (colors, between) = (ahead.iter().chain(passed), phase.fract() as f32);
    let next = colors.clone().cycle().skip(1);
    colors.zip(next).map(move |(&color, &next)| if between > 0.0 { color.mix(next, between) } else { color })
}
