//! Animations from the frame timings and tags of a file.

use std::collections::HashSet;

use crate::{Animation, Error, Playback, Result, limits, pack::Step};

/// A named span of frames, as Aseprite has them.
pub(super) struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    pub reversed: bool,
    pub ping_pong: bool,
    /// How many passes it makes, or 0 for no end.
    pub passes: u32,
}

/// An animation for each tag. With no tags, several frames make one called `default`.
pub(super) fn animations(mut tags: Vec<Tag>, micros: &[u32], passes: u32) -> Result<Vec<Animation>> {
    if tags.is_empty() && micros.len() > 1 {
        tags.push(Tag {
            name: "default".into(),
            first: 0,
            last: micros.len() as u32 - 1,
            reversed: false,
            ping_pong: false,
            passes,
        });
    }
    let (mut names, mut total) = (HashSet::new(), 0);
    let mut animations = Vec::new();
    for (number, tag) in tags.into_iter().enumerate() {
        // Aseprite keeps a tag that reaches past the end, and plays what there is.
        let last = tag.last.min(micros.len() as u32 - 1);
        if tag.first > last {
            return Err(Error::Input(format!("the tag `{}` has no frames", tag.name)));
        }
        let mut pass: Vec<Step> =
            (tag.first..=last).map(|frame| Step { frame, micros: micros[frame as usize] }).collect();
        total += pass.len() * tag.passes.max(1) as usize;
        limits::check(total, limits::CATALOG_BYTES / 8, "frames in a file's animations")?;
        if tag.reversed {
            pass.reverse();
        }
        let mut steps = pass.clone();
        for _ in 1..tag.passes {
            if tag.ping_pong {
                pass.reverse();
            }
            steps.extend(&pass[usize::from(tag.ping_pong)..]);
        }
        let endless = if tag.ping_pong { Playback::PingPong } else { Playback::Loop };
        let name = if names.insert(tag.name.clone()) { tag.name } else { format!("{} {number}", tag.name) };
        animations.push(Animation { name, playback: if tag.passes == 0 { endless } else { Playback::Once }, steps });
    }
    Ok(animations)
}

/// A frame with no delay lasts a tenth of a second, as it does in browsers.
pub(super) fn micros(seconds: f64) -> u32 {
    if seconds > 0.0 { (seconds * 1e6).round() as u32 } else { 100_000 }
}
