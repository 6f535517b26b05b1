//! Which frame of which sprite each frame of a sheet was.
//!
//! An export can hold several sprites, repeat each for every layer or tag, and leave out empty
//! frames. Only the frames' names show that.

use foldhash::HashMap;

use super::{
    names::{Name, Words},
    schema::{FrameTag, Meta},
};
use crate::{Result, convert::warning::Concern, limits};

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
pub fn tracks(frames: &[(u32, &str)], meta: &Meta, concerns: &mut Vec<Concern>) -> Result<Vec<Track>> {
    let tags = &meta.frame_tags;
    let tag_names: Vec<_> = tags.iter().map(|tag| Words::of(&tag.name)).collect();
    let layers: Vec<_> = meta.layers.iter().map(|layer| Words::of(&layer.name)).collect();
    let mut runs = runs(frames, &tag_names, &layers)?;
    find_layers(&mut runs, tags, &tag_names, &layers);
    let first_number = first_number(&runs, tags, &tag_names).unwrap_or_else(|| {
        // Aseprite's own formats count from 0.
        let first = i64::from(!frames.iter().any(|(_, name)| name.contains(".ase") || name.contains('#')));
        concerns.push(Concern::FirstNumber { first });
        first
    });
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
        runs.push(Run {
            title: Words::of(&stem),
            layer: Words::default(),
            stem,
            frames: vec![(number, frame)],
            tag: None,
        });
    }
    Ok(runs)
}

pub fn check_pairings(runs: usize, labels: usize) -> Result<()> {
    limits::check(runs.saturating_mul(labels), limits::TAG_PAIRINGS, "pairings of sprites with tags and layers")
}

/// Takes each run's layer out of its title. By default it is in brackets. In any other format only the
/// sheet's list of layers tells it, and then every name has one.
fn find_layers(runs: &mut [Run], tags: &[FrameTag], tag_names: &[Words], layers: &[Words]) {
    let bracketed = |run: &Run| {
        let names = run.stem.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let is_in_a_tag = |name: &str| tags.iter().any(|tag| tag.name.contains(&format!("({name})")));
        names
            .filter(|name| !is_in_a_tag(name))
            .map(Words::of)
            .filter(|name| layers.is_empty() || layers.contains(name))
            .last()
    };
    let listed = |run: &Run| {
        let rest = tag_in(&run.title, tag_names).map_or(run.title.clone(), |tag| run.title.without(tag));
        let layer = layers.iter().filter(|layer| rest.find(layer).is_some()).max_by_key(|layer| layer.text().len())?;
        // A sprite's only layer often has the sprite's name.
        let is_title = rest == *layer && tag_names.iter().any(|tag| tag.find(layer).is_some());
        (!is_title).then(|| layer.clone())
    };
    let all_listed: Option<Vec<_>> = runs.iter().map(|run| bracketed(run).or_else(|| listed(run))).collect();
    let found = all_listed.unwrap_or_else(|| runs.iter().map(|run| bracketed(run).unwrap_or_default()).collect());
    for (run, layer) in runs.iter_mut().zip(found) {
        let has_layer_apart = |tag: &&Words| run.title.without(tag).find(&layer).is_some();
        let is_own_brackets = |part: &&str| Words::of(part) == layer;
        let brackets = run.stem.split(['(', ')']).skip(1).step_by(2).find(is_own_brackets);
        run.title = match (brackets, tag_in(&run.title, tag_names).filter(has_layer_apart)) {
            (Some(name), _) => Words::of(&run.stem.replacen(&format!("({name})"), " ", 1)),
            (_, Some(tag)) => Words::of(&format!("{} {}", run.title.without(tag).without(&layer).text(), tag.text())),
            (None, None) => run.title.without(&layer),
        };
        run.layer = layer;
    }
}

/// The tag's name that ends last in `title`, and of those the longest.
fn tag_in<'a>(title: &Words, names: &'a [Words]) -> Option<&'a Words> {
    let matches = names.iter().filter_map(|name| Some((title.find(name)?, name.text().len(), name)));
    matches.max_by_key(|&(end, len, _)| (end, len)).map(|(.., name)| name)
}

/// What the names count from, or `None` if nothing tells. A lowest number of 1 is `{frame1}`, or
/// frame 0 was empty: whichever makes more runs start and end where a tag does.
fn first_number(runs: &[Run], tags: &[FrameTag], tag_names: &[Words]) -> Option<i64> {
    let lowest = runs.iter().filter_map(|run| run.frames[0].0).min().unwrap_or(0);
    let reach = tags.iter().map(|tag| i64::from(tag.to)).max().unwrap_or(0);
    if lowest != 1 || tags.is_empty() {
        return Some(if lowest % 100 == 0 && lowest > reach { lowest } else { 0 });
    }
    let meets_tags = |run: &Run, first_number: i64| {
        let (first, last) = (run.frames[0].0? - first_number, run.frames[run.frames.len() - 1].0? - first_number);
        let own = tag_in(&run.title, tag_names);
        let tags =
            || tags.iter().zip(tag_names).filter(|(_, name)| own.is_none_or(|own| own == *name)).map(|(tag, _)| tag);
        let starts = tags().any(|tag| first == i64::from(tag.from) || (own.is_some() && first == 0));
        let ends = tags().any(|tag| last == i64::from(tag.to) || (own.is_some() && last == tag.len() - 1));
        Some(usize::from(starts) + usize::from(ends))
    };
    let [from_zero, from_one] = [0, 1].map(|first| runs.iter().filter_map(|run| meets_tags(run, first)).sum::<usize>());
    (from_zero != from_one).then_some(i64::from(from_one > from_zero))
}

/// Finds the tag that each run is named after, and takes it out of the run's title.
fn name_tags(runs: &mut [Run], tags: &[FrameTag], names: &[Words], first_number: i64) {
    // For each name, the last tag of it that was found, and the runs that were named after that one.
    let mut last_found: HashMap<&Words, (usize, Vec<usize>)> = HashMap::default();
    for number in 0..runs.len() {
        let run = &runs[number];
        let Some(name) = tag_in(&run.title, names) else { continue };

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
