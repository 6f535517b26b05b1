//! From a sheet's tags and slices, which count their own sprite's frames, to the sheet's frames.

use std::{collections::HashSet, path::Path};

use super::{
    names::Words,
    owners::{self, Sprite},
    schema::{FrameTag, Meta},
    tracks::{self, Track},
};
use crate::{
    Error, Result,
    convert::{
        input::{
            art::Art,
            timeline::{Tag, check_steps},
        },
        warning::Concern,
    },
};

const ADVICE: &str = "In Aseprite, export with the Item Filename `{title} ({layer}) #{tag} {frame}`";

/// The tags with the sheet's frames, and the pivots in `art`. `frames` are each frame's number and name.
pub fn resolve(path: &Path, frames: &[(u32, &str)], meta: &Meta, art: &mut Art) -> Result<Vec<Tag>> {
    let tags = &meta.frame_tags;
    let mut tracks = tracks::tracks(frames, meta, &mut art.concerns)?;
    if counts_the_sheet(&tracks, frames.len(), meta) {
        art.concerns.retain(|concern| !matches!(concern, Concern::FirstNumber { .. }));
        let frames = (0..).zip(frames.iter().map(|&(frame, _)| frame)).collect();
        tracks = vec![Track { frames, title: Words::default(), layer: Words::default(), tags: Vec::new() }];
    } else if let Some(tag) = only_tag(path, &tracks, tags)? {
        tracks.iter_mut().flat_map(|track| &mut track.frames).for_each(|frame| frame.0 += i64::from(tags[tag].from));
        tracks.iter_mut().for_each(|track| track.tags.push(tag));
        art.concerns.push(Concern::OneTag { tag: tags[tag].name.clone() });
    }
    let sprites = owners::sprites(&tracks, tags);
    tracks::check_pairings(tracks.len(), tags.len() + meta.slices.len())?;
    set_pivots(art, meta, &sprites);

    let [early, late] = owners::likely_owners(tags, &sprites);
    let is_order_unsure = owners::lists(tags) < sprites.len();
    let (mut guessed, mut left_out) = (None, None);
    let (mut resolved, mut names, mut steps) = (Vec::new(), HashSet::new(), 0);
    for (number, tag) in tags.iter().enumerate() {
        let mut owned: Vec<_> = tracks.iter().filter(|track| track.tags.contains(&number)).collect();
        if owned.is_empty() {
            let [early, late] = [early[number], late[number]].map(|owner| sprites[owner]);
            if !frames_in(early, tag).eq(frames_in(late, tag)) {
                return Err(Error::Input(format!(
                    "the tag `{}` could belong to `{}` or to `{}`. {ADVICE}",
                    tag.name,
                    label(&early[0]),
                    label(&late[0])
                )));
            }
            if is_order_unsure && owners::named_in(&tag.name, &sprites).is_none() {
                guessed.get_or_insert(Concern::GuessedSprite { tag: tag.name.clone(), sprite: label(&early[0]) });
            }
            owned = early.iter().collect();
        }
        if tag.len() > 0 && owned.iter().all(|track| track.within(tag).next().is_none()) {
            left_out.get_or_insert(Concern::TagLeftOut { tag: tag.name.clone() });
        }
        for track in owned.into_iter().filter(|track| track.within(tag).next().is_some()) {
            let label = if track.layer.text().is_empty() { &track.title } else { &track.layer }.text();
            let is_first = names.insert(tag.name.clone());
            let is_plain = is_first || tracks.len() == 1 || label.is_empty();
            let name = if is_plain { tag.name.clone() } else { format!("{} ({label})", tag.name) };
            resolved.push(Tag { name, frames: track.within(tag).collect(), play: tag.play() });
            steps += resolved[resolved.len() - 1].frames.len();
            check_steps(steps)?;
        }
    }
    let is_one_tag = art.concerns.iter().any(|concern| matches!(concern, Concern::OneTag { .. }));
    art.concerns.extend(guessed.into_iter().chain(left_out.filter(|_| !is_one_tag)));
    Ok(resolved)
}

fn frames_in<'a>(sprite: Sprite<'a>, tag: &'a FrameTag) -> impl Iterator<Item = u32> {
    sprite.iter().flat_map(|track| track.within(tag))
}

fn label(track: &Track) -> String {
    format!("{} {}", track.title.text(), track.layer.text()).trim().into()
}

/// Whether the tags count the sheet's frames, whatever their names. They do in other tools' sheets,
/// and in those of the versions of Aseprite that renumbered tags for "Ignore Empty".
fn counts_the_sheet(tracks: &[Track], frames: usize, meta: &Meta) -> bool {
    let tags = &meta.frame_tags;
    let numbers = tracks.iter().flat_map(|track| &track.frames).map(|&(number, _)| number);
    if tags.is_empty() && numbers.eq(0..frames as i64) {
        return true;
    }
    let Some(reach) = tags.iter().map(|tag| i64::from(tag.to) + 1).max() else { return false };
    if reach > frames as i64 {
        return false;
    }
    let (ends_together, has_gaps) = (reach == frames as i64, tracks.iter().any(Track::has_gaps));
    if let [track] = tracks {
        let patch = meta.version.as_str().and_then(|version| version.strip_prefix("1.2.")?.get(..2)?.parse().ok());
        let renumbers =
            patch.is_some_and(|patch: u8| (14..=33).contains(&patch)) || tags.iter().any(|tag| tag.len() < 1);
        let numbers_miss_every_tag = track.frames[0].0 >= reach;
        return numbers_miss_every_tag || (ends_together && renumbers);
    }
    let named: HashSet<_> = tracks.iter().flat_map(|track| &track.tags).collect();
    if has_gaps || named.len() == tags.len() || tracks.iter().any(|track| !track.layer.text().is_empty()) {
        return false;
    }
    let names_say_nothing = named.is_empty() && tracks.iter().all(|track| track.frames.len() == 1);
    let outruns_every_sprite = tracks.iter().all(|track| track.last() + 1 < reach);
    (owners::lists(tags) == 1 || names_say_nothing) && (ends_together || outruns_every_sprite)
}

/// The tag that was exported alone, if one was. Its frames are then numbered from 0, and all the
/// sprite's tags are still listed.
fn only_tag(path: &Path, tracks: &[Track], tags: &[FrameTag]) -> Result<Option<usize>> {
    let count = tracks.iter().map(Track::last).max().unwrap_or(-1) + 1;
    let is_one_sprite = tracks.iter().all(|track| track.title == tracks[0].title && track.tags.is_empty());
    if !is_one_sprite || tags.iter().all(|tag| i64::from(tag.to) < count) {
        return Ok(None);
    }
    let is_whole = tracks.iter().any(|track| track.frames.len() as i64 == count);
    let mut fitting: Vec<_> = (0..tags.len()).filter(|&tag| is_whole && tags[tag].len() == count).collect();
    let file = Words::of(&path.file_stem().unwrap_or_default().to_string_lossy());
    let is_named = |&tag: &usize| file.find(&Words::of(&tags[tag].name)).is_some();
    // Some of a tag's frames can have been empty, so one that the file is named after need only be long enough.
    let named: Vec<_> = (0..tags.len()).filter(|tag| tags[*tag].len() >= count && is_named(tag)).collect();
    if !named.is_empty() {
        fitting = named;
    }
    match fitting[..] {
        [] => Ok(None),
        [tag] => Ok(Some(tag).filter(|&tag| tags[tag].from > 0)),
        [one, other, ..] => Err(Error::Input(format!(
            "it holds only some of its tags' frames, which could be `{}` or `{}`. {ADVICE}",
            tags[one].name, tags[other].name
        ))),
    }
}

/// Each sprite's pivots are those of its first slice that has any.
fn set_pivots(art: &mut Art, meta: &Meta, sprites: &[Sprite<'_>]) {
    let slices: Vec<_> =
        meta.slices.iter().map(|slice| (slice, slice.pivots())).filter(|(_, keys)| !keys.is_empty()).collect();
    // Aseprite lists a name once for each sprite that has it.
    let is_one_each = slices.len() == sprites.len() && slices.iter().all(|(slice, _)| slice.name == slices[0].0.name);
    let mut done = HashSet::new();
    for (number, (slice, keys)) in slices.iter().enumerate() {
        let owner = match sprites {
            [_] => Some(0),
            _ if is_one_each => Some(number),
            _ => owners::named_in(&slice.name, sprites),
        };
        match owner {
            Some(owner) if done.insert(owner) => {
                let frames = sprites[owner].iter().flat_map(|track| &track.frames);
                art.set_pivots(keys, frames.map(|&(in_sprite, frame)| (in_sprite as u32, frame)));
            }
            Some(_) => {}
            None => art.concerns.push(Concern::UnownedSlice { slice: slice.name.clone() }),
        }
    }
}
