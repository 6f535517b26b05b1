//! Animations from the frame timings and tags of a file.

use std::collections::HashSet;

use crate::{Animation, Playback, Result, limits, pack::Step};

/// How long a frame with no duration lasts.
pub(super) const DEFAULT_MICROS: u32 = 100_000;

/// A named run of frames, as Aseprite has them.
#[derive(Clone, Debug)]
pub(super) struct Tag {
    pub name: String,
    pub frames: Vec<u32>,
    pub play: Play,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Play {
    pub reversed: bool,
    pub ping_pong: bool,
    /// How many passes it makes, or 0 for no end.
    pub passes: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    /// Of each frame.
    pub micros: Vec<u32>,
    pub tags: Vec<Tag>,
}

impl Timeline {
    /// With no tags, several frames make one called `default`, of so many passes.
    pub fn new(micros: Vec<u32>, mut tags: Vec<Tag>, passes: u32) -> Self {
        if tags.is_empty() && micros.len() > 1 {
            let frames = (0..micros.len() as u32).collect();
            tags.push(Tag { name: "default".into(), frames, play: Play { passes, ..Play::default() } });
        }
        Self { micros, tags }
    }

    /// One for each tag that has frames.
    pub fn animations(&self) -> Result<Vec<Animation>> {
        let (mut names, mut animations, mut total) = (HashSet::new(), Vec::new(), 0);
        for (number, Tag { name, frames, play }) in self.tags.iter().enumerate() {
            if frames.is_empty() {
                continue;
            }
            total += frames.len() * play.passes.max(1) as usize;
            check_steps(total)?;
            let mut pass: Vec<_> =
                frames.iter().map(|&frame| Step { frame, micros: self.micros[frame as usize] }).collect();
            if play.reversed {
                pass.reverse();
            }
            let mut steps = pass.clone();
            for _ in 1..play.passes {
                if play.ping_pong {
                    pass.reverse();
                }
                steps.extend(&pass[usize::from(play.ping_pong)..]);
            }
            let endless = if play.ping_pong { Playback::PingPong } else { Playback::Loop };
            let name = if names.insert(name) { name.clone() } else { format!("{name} {number}") };
            animations.push(Animation {
                name,
                playback: if play.passes == 0 { endless } else { Playback::Once },
                steps,
            });
        }
        Ok(animations)
    }
}

/// To be called as tags are listed, since a few bytes of one can stand for thousands of frames.
pub(super) fn check_steps(total: usize) -> Result<()> {
    limits::check(total, limits::CATALOG_BYTES / 8, "frames in a file's animations")
}

pub(super) fn micros(millis: f64) -> u32 {
    if millis > 0.0 { (millis * 1e3).round() as u32 } else { DEFAULT_MICROS }
}
