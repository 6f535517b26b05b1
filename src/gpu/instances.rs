//! Sprites as the vertex stage reads them. Twin of `place` in `shaders/place.wgsl`.

use std::borrow::Borrow;

use super::{Renderer, halves, survey::Survey};
use crate::{Error, FrameId, LookId, PackId, Result, Sprite, limits};

/// The sprites that are drawn as one instance, which would otherwise be only four vertices.
pub(super) const GROUP: usize = 64;

const POSED_BIT: u32 = 17;
const CUT_BIT: u32 = 19;
/// A NaN, which no sprite that is drawn has as its own pivot.
const FRAME_PIVOT: u32 = u32::MAX;

pub(super) type Record = [u32; 4];

/// A sprite is up to three records, at the same place in three lists. Most sprites need only the
/// first, and a list ends with the last sprite that needs it, so most batches upload a third.
#[derive(Debug, Default)]
pub(super) struct Instances {
    /// x and y. Then from bit 0: the frame's slot (18), flips (2), the tint's range (12). Then the
    /// look's row (17), posed, additive, cut, the rest of the tint's rule (4), opacity (8).
    bases: Vec<Record>,
    /// The scale, the tint's value, then the turn and the depth.
    poses: Vec<Record>,
    /// The pivot, then the crop's four edges.
    cuts: Vec<Record>,
}

/// What a batch holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Content {
    pub pack: PackId,
    pub len: usize,
    pub survey: Survey,
}

impl Instances {
    /// The first is the longest, and a whole number of groups.
    pub fn lists(&self) -> [&[Record]; 3] {
        [&self.bases, &self.poses, &self.cuts]
    }

    /// Replaces the sprites, and marks the palette rows that they use.
    pub fn encode(
        &mut self,
        renderer: &Renderer,
        rows_in_use: &mut Vec<bool>,
        sprites: impl Iterator<Item: Borrow<Sprite>>,
    ) -> Result<Option<Content>> {
        let Self { bases, poses, cuts } = self;
        [&mut *bases, poses, cuts].into_iter().for_each(Vec::clear);
        rows_in_use.clear();
        rows_in_use.resize(renderer.looks.by_row().len(), false);
        let (least, most) = sprites.size_hint();
        let least = least.min(most.unwrap_or(limits::SPRITES + 1));
        limits::check(least, limits::SPRITES, "sprites in a batch")?;
        bases.reserve(least.next_multiple_of(GROUP));

        let (mut pack, mut survey, rows_in_use) = (None, Survey::EMPTY, rows_in_use.as_mut_slice());
        for sprite in sprites.take(limits::SPRITES + 1) {
            let (sprite, number) = (sprite.borrow(), bases.len());
            let (id, slots) = match pack {
                Some(pack) => pack,
                None => {
                    let id = sprite.frame.sheet.pack;
                    *pack.insert((id, &renderer.pack(id).map_err(|error| error.about("sprite 0"))?.slots))
                }
            };
            let known = sprite.frame.sheet.pack == id && renderer.looks.is_live(sprite.look);
            let (true, Some(slot), Some(tint_rule)) =
                (known, slots.get(sprite.frame), renderer.ranges.tint_rule(sprite.effect, sprite.reach))
            else {
                return Err(fault(renderer, sprite.frame, sprite.look, id, number));
            };
            rows_in_use[sprite.look.row as usize] = true;

            let mut base = base(sprite, slot, tint_rule);
            let mut is_anywhere = survey.add_pair(sprite.position);
            if is_posed(sprite) {
                base[3] |= 1 << POSED_BIT;
                is_anywhere &= survey.add_pose(sprite);
                put(poses, number, pose(sprite));
            } else {
                survey.add_scale([1.0; 2]);
            }
            if is_cut(sprite) {
                base[3] |= 1 << CUT_BIT;
                is_anywhere &= survey.add_pair(sprite.pivot);
                put(cuts, number, cut(sprite));
            }
            // GPUs differ on what a quad at NaN or infinity covers. A record of zeros draws nothing.
            bases.push(if is_anywhere { base } else { [0; 4] });
        }
        let len = bases.len();
        limits::check(len, limits::SPRITES, "sprites in a batch")?;
        bases.resize(len.next_multiple_of(GROUP), [0; 4]);
        Ok(pack.map(|(pack, _)| Content { pack, len, survey }))
    }
}

#[inline]
fn base(sprite: &Sprite, slot: u32, tint_rule: u32) -> Record {
    let frame = slot | u32::from(sprite.flip.0) << 18 | tint_rule >> 4 << 20;
    let look =
        sprite.look.row | u32::from(sprite.additive) << 18 | (tint_rule & 15) << 20 | u32::from(sprite.opacity) << 24;
    [sprite.position[0].to_bits(), sprite.position[1].to_bits(), frame, look]
}

#[inline]
fn is_posed(sprite: &Sprite) -> bool {
    pose(sprite) != pose(&Sprite::new(sprite.frame))
}

#[inline]
fn pose(sprite: &Sprite) -> Record {
    let [x, y] = sprite.scale.map(f32::to_bits);
    [x, y, sprite.effect.value.bits(), halves([sprite.turn, sprite.depth])]
}

#[inline]
fn is_cut(sprite: &Sprite) -> bool {
    sprite.has_pivot || sprite.crop != Sprite::new(sprite.frame).crop
}

#[inline]
fn cut(sprite: &Sprite) -> Record {
    let [x, y] = if sprite.has_pivot { sprite.pivot.map(f32::to_bits) } else { [FRAME_PIVOT; 2] };
    let [left, top, right, bottom] = sprite.crop;
    [x, y, halves([left, top]), halves([right, bottom])]
}

/// The places that are passed over are never read.
#[inline]
fn put(list: &mut Vec<Record>, place: usize, record: Record) {
    if list.len() < place {
        list.resize(place, [0; 4]);
    }
    list.push(record);
}

/// Why a sprite cannot go in a batch of `pack`.
#[cold]
fn fault(renderer: &Renderer, frame: FrameId, look: LookId, pack: PackId, sprite: usize) -> Error {
    let other_pack =
        || Error::Usage("its frame is of another pack than the first sprite's; a batch draws from one pack".into());
    let unknown_range = || {
        let known: Vec<_> = renderer.range_names().collect();
        Error::Usage(format!("its tint names a range that no pack has; the ranges are: {}", known.join(", ")))
    };
    let cause = if frame.sheet.pack == pack {
        renderer.address(frame, look).err().unwrap_or_else(unknown_range)
    } else {
        other_pack()
    };
    cause.about(format_args!("sprite {sprite}"))
}
