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

    pub fn turn(self, colors: &[Color], seconds: f64) -> Vec<Color> {
        let phase = self.phase(seconds, colors.len());
        let color = |shade: usize| colors[(shade + phase as usize) % colors.len()];
        (0..colors.len()).map(|shade| color(shade).mix(color(shade + 1), phase.fract() as f32)).collect()
    }
}
