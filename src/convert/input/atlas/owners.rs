//! Which sprite each tag belongs to.
//!
//! Aseprite lists the tags sprite by sprite, and each sprite's in order of their first frames, but
//! does not mark where a sprite's end. This finds the most likely split.

use super::{names::Words, schema::FrameTag, tracks::Track};

/// One sprite: a track for each layer that was exported apart.
pub type Sprite<'a> = &'a [Track];

// How unlikely each thing is.
const AGAINST_ITS_NAME: u32 = 16;
const OUT_OF_ORDER: u32 = 8;
const PAST_THE_END: u32 = 4;
const UNTIDY: u32 = 1;

/// Layers of one sprite share a title. So can sprites, and then the tags start again more often.
pub fn sprites<'a>(tracks: &'a [Track], tags: &[FrameTag]) -> Vec<Sprite<'a>> {
    let by_title: Vec<_> = tracks.chunk_by(|a, b| a.title == b.title).collect();
    if lists(tags) <= by_title.len() { by_title } else { tracks.chunks(1).collect() }
}

/// The fewest sprites that the tags can be of.
pub fn lists(tags: &[FrameTag]) -> usize {
    1 + tags.windows(2).filter(|pair| starts_again(&pair[0], &pair[1])).count()
}

/// Whether `next` cannot follow `tag` in one sprite's list.
fn starts_again(tag: &FrameTag, next: &FrameTag) -> bool {
    next.from < tag.from || (next.from == tag.from && (next.to > tag.to || next.name == tag.name))
}

/// The sprite whose title is in `name`, if there is only one of the longest.
pub fn named_in(name: &str, sprites: &[Sprite<'_>]) -> Option<usize> {
    let name = Words::of(name);
    let fit = |sprite: &Sprite<'_>| name.find(&sprite[0].title).map(|_| sprite[0].title.text().len());
    let longest = sprites.iter().filter_map(fit).max()?;
    let mut best = (0..sprites.len()).filter(|&number| fit(&sprites[number]) == Some(longest));
    best.next().filter(|_| best.next().is_none())
}

/// Each tag's sprite in the two most likely splits: the one that favours early sprites, and late ones.
pub fn likely_owners(tags: &[FrameTag], sprites: &[Sprite<'_>]) -> [Vec<usize>; 2] {
    let ends: Vec<i64> = sprites.iter().map(|sprite| sprite.iter().map(Track::last).max().unwrap_or(-1)).collect();
    let mut hints: Vec<_> = tags.iter().map(|tag| named_in(&tag.name, sprites)).collect();
    for (number, sprite) in sprites.iter().enumerate() {
        sprite.iter().flat_map(|track| &track.tags).for_each(|&tag| hints[tag] = Some(number));
    }
    let ending = |tag: &FrameTag, sprite: usize| UNTIDY * u32::from(i64::from(tag.to) != ends[sprite]);
    // The cost of a tag in `sprite`, given that the tag before it is in `previous`.
    let step = |tag: usize, previous: usize, sprite: usize| {
        let (before, tag) = (&tags[tag - 1], &tags[tag]);
        match previous == sprite {
            true if starts_again(before, tag) => OUT_OF_ORDER,
            true => UNTIDY * u32::from(tag.from <= before.to),
            false => ending(before, previous) + UNTIDY * u32::from(tag.from != 0),
        }
    };

    // The least cost of the tags so far, for each sprite that the last of them could be in.
    let mut costs: Vec<Vec<u32>> = Vec::new();
    for (number, tag) in tags.iter().enumerate() {
        let mut from_earlier = u32::MAX;
        let cost = |sprite: usize| {
            let own = PAST_THE_END * u32::from(i64::from(tag.to) > ends[sprite])
                + AGAINST_ITS_NAME * u32::from(hints[number].is_some_and(|hint| hint != sprite));
            let Some(before) = costs.last() else { return own };
            let least = from_earlier.min(before[sprite] + step(number, sprite, sprite));
            from_earlier = from_earlier.min(before[sprite] + step(number, sprite, sprite + 1));
            least + own
        };
        costs.push((0..sprites.len()).map(cost).collect());
    }

    [1, -1].map(|direction: isize| {
        let mut owners = vec![0; tags.len()];
        for number in (0..tags.len()).rev() {
            let next = owners.get(number + 1).copied();
            let total = |sprite: usize| {
                let after = next.map_or(ending(&tags[number], sprite), |next| step(number + 1, sprite, next));
                (costs[number][sprite] + after, sprite as isize * direction)
            };
            owners[number] = (0..=next.unwrap_or(sprites.len() - 1)).min_by_key(|&sprite| total(sprite)).unwrap_or(0);
        }
        owners
    })
}
