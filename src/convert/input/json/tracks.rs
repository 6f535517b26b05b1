//! Which frame of which sprite each frame of a sheet was.
//!
//! An export can hold several sprites, repeat each for every layer or tag, and leave out empty
//! frames. Only the frames' names show that.

use foldhash::HashMap;

use super::{
    names::{Name, Words},
    schema::{FrameTag, Meta},
};
use crate::{Result, limits};

/// Frames that follow each other in one sprite, or in one layer of it.
pub struct Track {
    /// Each frame's number in its sprite, rising, and in the sheet.
    pub frames: Vec<(i64, u32)>,
    /// Its name without any tag or layer.
    pub title: Words,
    pub layer: Words,
    /// The tags that its frames are named after.
    pub tags: Vec<usize>,
}

/// Frames with one name and rising numbers.
struct Run {
    stem: String,
    /// Each frame's number in its name, if it has one, and in the sheet.
    frames: Vec<(Option<i64>, u32)>,
    title: Words,
    layer: Words,
    tag: Option<usize>,
}

impl Track {
    pub fn last(&self) -> i64 {
        self.frames.last().map_or(-1, |&(number, _)| number)
    }

    /// The sheet's frames that lie in a tag's span.
    pub fn within(&self, tag: &FrameTag) -> impl Iterator<Item = u32> {
        let rest = &self.frames[self.frames.partition_point(|&(number, _)| number < tag.from.into())..];
        rest.iter().take_while(|&&(number, _)| number <= tag.to.into()).map(|&(_, frame)| frame)
    }

    pub fn has_gaps(&self) -> bool {
        self.frames.windows(2).any(|pair| pair[1].0 > pair[0].0 + 1)
    }
}

/// `frames` are each frame's number in the sheet and its name.
pub fn tracks(frames: &[(u32, &str)], meta: &Meta) -> Result<Vec<Track>> {
    let tags = &meta.frame_tags;
    let tag_names: Vec<_> = tags.iter().map(|tag| Words::of(&tag.name)).collect();
    let layers: Vec<_> = meta.layers.iter().map(|layer| Words::of(&layer.name)).collect();
    let mut runs = runs(frames, &tag_names, &layers)?;
    let first_number = first_number(&runs, tags);
    name_tags(&mut runs, tags, &tag_names, first_number);

    // `{tagframe}`, and `{frame}` with "Split Tags", count from the start of the tag.
    let counts_within_tags = runs.iter().any(|run| match (run.tag, run.frames[0].0) {
        (Some(tag), Some(number)) => number - first_number < tags[tag].from.into(),
        _ => false,
    });
    let mut tracks: Vec<Track> = Vec::new();
    let mut follows_tagged = false;
    for run in runs {
        let tag_start = run.tag.map(|tag| i64::from(tags[tag].from));
        let in_sprite = |((number, frame), place): ((Option<i64>, u32), i64)| match number {
            Some(number) => (number - first_number + tag_start.filter(|_| counts_within_tags).unwrap_or(0), frame),
            None => (place + tag_start.unwrap_or(0), frame),
        };
        let frames: Vec<_> = run.frames.into_iter().zip(0..).map(in_sprite).collect();
        let continues = |track: &&mut Track| {
            (follows_tagged || run.tag.is_some()) && track.layer == run.layer && track.last() < frames[0].0
        };
        match tracks.last_mut().filter(continues) {
            Some(track) => {
                track.frames.extend(frames);
                track.tags.extend(run.tag);
            }
            None => tracks.push(Track { frames, title: run.title, layer: run.layer, tags: Vec::from_iter(run.tag) }),
        }
        follows_tagged = run.tag.is_some();
    }
    Ok(tracks)
}

fn runs(frames: &[(u32, &str)], tag_names: &[Words], layers: &[Words]) -> Result<Vec<Run>> {
    let ends_in_digit = |name: &&Words| {
        name.text().ends_with(|last: char| last.is_ascii_digit()) && name.text().contains(char::is_alphabetic)
    };
    let numbered: Vec<_> = tag_names.iter().chain(layers).filter(ends_in_digit).cloned().collect();
    check_pairings(frames.len(), numbered.len() / 16)?;
    let mut runs: Vec<Run> = Vec::new();
    for &(frame, name) in frames {
        let Name { stem, number } = Name::parse(name, &numbered);
        let continues = |run: &&mut Run| match (run.frames[run.frames.len() - 1].0, number) {
            (Some(last), Some(number)) => run.stem == stem && last < number,
            (last, number) => run.stem == stem && last == number,
        };
        if let Some(run) = runs.last_mut().filter(continues) {
            run.frames.push((number, frame));
            continue;
        }
        check_pairings(runs.len(), tag_names.len() + layers.len())?;
        let (words, layer) = (Words::of(&stem), layer_in(&stem, layers));
        runs.push(Run { title: words.without(&layer), layer, stem, frames: vec![(number, frame)], tag: None });
    }
    Ok(runs)
}

pub fn check_pairings(runs: usize, labels: usize) -> Result<()> {
    limits::check(runs.saturating_mul(labels), limits::TAG_PAIRINGS, "pairings of sprites with tags and layers")
}

/// By default the layer is in brackets. In any other format only the sheet's list of layers tells it.
fn layer_in(stem: &str, layers: &[Words]) -> Words {
    let bracketed = stem.rsplit_once('(').and_then(|(_, rest)| rest.split_once(')')).map(|(name, _)| Words::of(name));
    let words = Words::of(stem);
    let listed = layers.iter().filter(|layer| words.find(layer).is_some()).max_by_key(|layer| layer.text().len());
    bracketed.filter(|name| layers.is_empty() || layers.contains(name)).or(listed.cloned()).unwrap_or_default()
}

/// What the names count from. `{frame1}` counts from 1, but a lowest number of 1 can also mean
/// that frame 0 was empty, and then a tag reaches the highest number.
fn first_number(runs: &[Run], tags: &[FrameTag]) -> i64 {
    let numbers = || runs.iter().flat_map(|run| &run.frames).filter_map(|&(number, _)| number);
    let (lowest, highest) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    let reach = tags.iter().map(|tag| i64::from(tag.to)).max().unwrap_or(0);
    let all_start_there = runs.len() > 1 && runs.iter().all(|run| run.frames[0].0.is_none_or(|first| first == lowest));
    let is_a_start = lowest == 1 || (lowest % 100 == 0 && lowest > reach);
    if is_a_start && (all_start_there || reach + lowest <= highest) { lowest } else { 0 }
}

/// Finds the tag that each run is named after, and takes it out of the run's title.
fn name_tags(runs: &mut [Run], tags: &[FrameTag], names: &[Words], first_number: i64) {
    // For each name, the last tag of it that was found, and the runs that were named after that one.
    let mut last_found: HashMap<&Words, (usize, Vec<usize>)> = HashMap::default();
    for number in 0..runs.len() {
        let run = &runs[number];
        let matches = names.iter().filter_map(|name| Some((run.title.find(name)?, name.text().len(), name)));
        let Some((.., name)) = matches.max_by_key(|&(end, len, _)| (end, len)) else { continue };

        // Tags of one name come in order. Another layer, or the rest of a tag after one inside it, is the same tag.
        let is_next_tag = |&earlier: &usize| {
            let earlier: &Run = &runs[earlier];
            let starts_again = run.frames[0].0 <= earlier.frames[earlier.frames.len() - 1].0;
            earlier.title != run.title.without(name) || (earlier.layer == run.layer && starts_again)
        };
        let start = last_found.get(name).map_or(0, |(tag, runs)| tag + usize::from(runs.iter().any(is_next_tag)));
        let fits = |&tag: &usize| names[tag] == *name && fits(run, &tags[tag], first_number);
        let Some(tag) = (start..tags.len()).find(fits).or_else(|| (0..start).rfind(fits)) else { continue };

        let found = last_found.entry(name).or_insert((tag, Vec::new()));
        if found.0 != tag {
            *found = (tag, Vec::new());
        }
        found.1.push(number);
        runs[number].title = runs[number].title.without(name);
        runs[number].tag = Some(tag);
    }
}

/// Whether the run could be frames of the tag, counted from the start of the tag or of the sprite.
fn fits(run: &Run, tag: &FrameTag, first_number: i64) -> bool {
    match (run.frames[0].0, run.frames[run.frames.len() - 1].0) {
        (Some(first), Some(last)) => {
            let (first, last) = (first - first_number, last - first_number);
            last < tag.len() || (first >= tag.from.into() && last <= tag.to.into())
        }
        _ => run.frames.len() as i64 <= tag.len(),
    }
}
