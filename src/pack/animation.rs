use serde::{Deserialize, Serialize};

/// A timed run of one sheet's frames. [`Pack::frame_at`](crate::Pack::frame_at) plays it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub(crate) name: String,
    pub(crate) playback: Playback,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub frame: u32,
    pub micros: u32,
}

/// What an animation does after its last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Playback {
    /// Starts again.
    Loop,
    /// Runs back to the start and repeats, without showing either end twice.
    PingPong,
    /// Stays on the last frame.
    Once,
}

impl Animation {
    /// Its name within the sheet.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does after its last frame.
    pub fn playback(&self) -> Playback {
        self.playback
    }

    /// Each frame's number and its seconds on screen, first to last.
    pub fn frames(&self) -> impl Iterator<Item = (u32, f64)> {
        self.steps.iter().map(|step| (step.frame, f64::from(step.micros) / 1e6))
    }

    /// The seconds until it repeats or ends.
    pub fn duration(&self) -> f64 {
        self.micros() as f64 / 1e6
    }

    pub(crate) fn frame_at(&self, seconds: f64) -> u32 {
        let (now, total) = ((seconds * 1e6).round() as i64, self.micros().max(1));
        let mut left = if self.playback == Playback::Once { now.min(total - 1) } else { now.rem_euclid(total) };
        let current = self.period().find(|step| {
            left -= i64::from(step.micros);
            left < 0
        });
        current.map_or(0, |step| step.frame)
    }

    fn micros(&self) -> i64 {
        self.period().map(|step| i64::from(step.micros)).sum()
    }

    /// The steps of one round, with the way back of a ping-pong.
    pub(crate) fn period(&self) -> impl Iterator<Item = &Step> {
        let way_back = match (self.playback, self.steps.as_slice()) {
            (Playback::PingPong, [_, between @ .., _]) => between,
            _ => &[],
        };
        self.steps.iter().chain(way_back.iter().rev())
    }
}
