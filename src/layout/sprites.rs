use std::{borrow::Borrow, sync::Arc};

use super::{
    cull::Bounds,
    fields::{HAS_CUT, HAS_EXTRA, HAS_POSE, HIDES_ART},
    hold::{Hold, InUse, Spares, next_serial},
    placed::{Extra, Placed},
    ranges::reach_word,
    record::{self, Base, Record},
    reduced::Wanted,
    store::Store,
    survey::{Survey, is_finite},
    texture::{Rectangle, Size},
};
use crate::{Error, FrameId, LookId, Result, Sprite, limits};

/// The sprites that are drawn as one instance, which would otherwise be only four vertices.
pub(super) const GROUP: usize = 64;
/// Records in one write. wgpu reuses the staging memory of small writes, but not that of a huge one.
const CHUNK: usize = 1 << 16;

/// The sprites of one draw, as the texels of an `rgba32uint` array texture. WebGL2 has no other
/// memory that a vertex can index.
///
/// Keep one from frame to frame, and it allocates nothing.
#[derive(Debug, Default)]
pub struct Sprites {
    /// A layer each: bases, poses, cuts and extras. A sprite has the same place in all of them. Most
    /// need only the first, and each list ends with the last sprite that needs it.
    lists: [Vec<Record>; 4],
    len: usize,
    pub(super) survey: Survey,
    /// The packs that the survey is true of.
    pub(super) packs_serial: u32,
    /// Changes with each encoding.
    pub(super) serial: u32,
    /// Each group's, once they have been needed, and the packs that they are true of.
    bounds: (Vec<Option<Bounds>>, u32),
    pub(super) wanted: Wanted,
    holds: Spares<Arc<Vec<Hold>>>,
    uses_row: Vec<bool>,
    uses_range: Vec<bool>,
}

impl Sprites {
    /// Replaces the sprites, which are drawn in the order given.
    ///
    /// It fails, and leaves none, on a frame that does not exist or is not loaded, a released look,
    /// or a tint of a range that no pack has.
    pub fn encode(&mut self, store: &Store, sprites: impl IntoIterator<Item: Borrow<Sprite>>) -> Result<()> {
        self.replace(store, sprites.into_iter().map(|sprite| (sprite, Extra::default())))
    }

    /// [`encode`](Self::encode), for sprites under any affine transform.
    pub fn encode_placed<'a>(&mut self, store: &Store, sprites: impl IntoIterator<Item = &'a Placed>) -> Result<()> {
        self.replace(store, sprites.into_iter().map(|placed| (&placed.sprite, placed.extra)))
    }

    fn replace(&mut self, store: &Store, sprites: impl Iterator<Item = (impl Borrow<Sprite>, Extra)>) -> Result<()> {
        self.clear();
        self.uses_row.resize(store.looks.rows.len(), false);
        self.uses_range.resize(store.ranges.end(), false);
        self.add_all(store, sprites).inspect_err(|_| self.clear())?;

        self.len = self.lists[0].len();
        self.lists[0].resize(self.len.next_multiple_of(GROUP), [0; 4]);
        self.packs_serial = store.packs_serial;
        let rows = store.looks.rows.iter().zip(&self.uses_row).filter(|(_, is_used)| **is_used);
        let ranges = (0..).zip(&self.uses_range).filter(|(_, is_used)| **is_used);
        let holds = Arc::make_mut(self.holds.change(Arc::default));
        holds.extend(store.loaded.iter().map(|loaded| loaded.hold.clone()));
        holds.extend(rows.map(|(row, _)| row.hold.clone()).chain(ranges.map(|(number, _)| store.ranges.hold(number))));
        Ok(())
    }

    /// Leaves no sprites.
    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(Vec::clear);
        self.holds.idle().for_each(|holds| Arc::make_mut(holds).clear());
        self.uses_row.clear();
        self.uses_range.clear();
        self.bounds.0.clear();
        self.wanted.clear();
        (self.len, self.serial) = (0, next_serial());
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// What a recorded draw keeps until it is submitted, in case these sprites are replaced first.
    pub fn in_use(&self) -> InUse {
        let mut in_use = self.holds.in_use();
        in_use.places = self.holds.current().cloned();
        in_use
    }

    /// The width, height and layers of a texture for the sprites: `current` if that will do.
    pub fn texture_size(&self, current: [u32; 3]) -> [u32; 3] {
        // GL takes an array of one layer for a plain texture.
        let layers = self.lists.iter().rposition(|list| !list.is_empty()).map_or(0, |last| last + 1).max(2);
        let (needed, room) = (self.lists[0].len().max(GROUP), Size(current).page_texels());
        let len = if needed > room { needed.max((room * 3 / 2).min(limits::SPRITES)) } else { room };
        let [width, height, _] = Size::of(len, 1).0;
        [width, height, current[2].max(layers as u32)]
    }

    /// What to write into a texture of the [`texture_size`](Self::texture_size).
    pub fn rectangles(&self, size: [u32; 3]) -> impl Iterator<Item = Rectangle<'_>> {
        let size = Size(size);
        self.lists.iter().enumerate().flat_map(move |(layer, list)| {
            let starts = (layer * size.page_texels()..).step_by(CHUNK);
            list.chunks(CHUNK).zip(starts).flat_map(move |(records, start)| size.rectangles(start, records))
        })
    }

    /// The groups that may show within `view`, in order.
    pub(super) fn groups_in(&mut self, store: &Store, view: Bounds) -> impl Iterator<Item = u16> {
        let ((bounds, packs_serial), lists) = (&mut self.bounds, &self.lists);
        if std::mem::replace(packs_serial, store.packs_serial) != store.packs_serial {
            bounds.clear();
        }
        bounds.resize(self.len.div_ceil(GROUP), None);
        let is_seen = move |(group, bounds): (usize, &mut Option<Bounds>)| {
            // One sprite in sight settles it, so a batch that is all on the screen pays almost nothing.
            let starts_in_view = bounds.is_none() && view.meets(Bounds::point(record::pair(lists[0][group * GROUP])));
            let is_seen =
                starts_in_view || view.meets(*bounds.get_or_insert_with(|| Bounds::of_group(store, lists, group)));
            is_seen.then_some(group as u16)
        };
        bounds.iter_mut().enumerate().filter_map(is_seen)
    }

    /// Notes that these groups are seen zoomed out.
    pub(super) fn want_reduced(&mut self, groups: &[u16]) {
        self.wanted.add_groups(&self.lists, groups);
    }

    fn add_all(&mut self, store: &Store, sprites: impl Iterator<Item = (impl Borrow<Sprite>, Extra)>) -> Result<()> {
        let (least, most) = sprites.size_hint();
        let least = least.min(most.unwrap_or(limits::SPRITES + 1));
        limits::check(least, limits::SPRITES, "sprites in a batch")?;
        let ([bases, poses, cuts, extras], uses_row) = (&mut self.lists, self.uses_row.as_mut_slice());
        bases.reserve(least.next_multiple_of(GROUP));

        let mut survey = Survey::default();
        // Most games have one pack, and then no sprite has to look for its own.
        let only_pack = if let [only] = store.loaded.as_slice() { Some(only) } else { None };
        for (sprite, extra) in sprites.take(limits::SPRITES + 1) {
            let (sprite, number) = (sprite.borrow(), bases.len());
            let pack = sprite.frame.sheet.pack;
            let loaded = only_pack.map_or_else(|| store.find(pack), |only| (only.id == pack).then_some(only));
            let slot = loaded.and_then(|loaded| loaded.slot(sprite.frame));
            let Some(slot) = slot.filter(|_| store.looks.is_live(sprite.look)) else {
                return Err(fault(store, sprite.frame, sprite.look, number));
            };
            uses_row[sprite.look.row as usize] = true;
            survey.needs = survey.needs.with(slot);

            let mut base = Base::new(sprite, slot.number());
            let mut is_anywhere = is_finite(sprite.position);
            if let Some(pose) = record::pose(sprite) {
                base.frame |= HAS_POSE.of(1);
                is_anywhere &= survey.add_pose(sprite);
                put(poses, number, pose);
            } else {
                survey.add_scale([1.0; 2]);
            }
            if let Some(cut) = record::cut(sprite) {
                base.frame |= HAS_CUT.of(1);
                is_anywhere &= survey.add_cut(sprite);
                put(cuts, number, cut);
            }
            if sprite.reach.range().is_some() || sprite.outline.a > 0 || sprite.hides_art || extra != Extra::default() {
                let Some(range) = sprite.reach.range().map_or(Some(0), |&key| store.ranges.number(key)) else {
                    return Err(fault(store, sprite.frame, sprite.look, number));
                };
                base.frame |= HAS_EXTRA.of(1) | HIDES_ART.of(sprite.hides_art.into());
                self.uses_range[range as usize] |= range > 0;
                is_anywhere &= survey.add_extra(sprite, extra);
                put(
                    extras,
                    number,
                    [
                        reach_word(&sprite.reach, range),
                        extra.skew.to_bits(),
                        extra.depth.to_bits(),
                        sprite.outline.bits(),
                    ],
                );
            }
            // GPUs differ on what a quad at NaN or infinity covers. A record of zeros draws nothing.
            bases.push(if is_anywhere { base.record() } else { [0; 4] });
        }
        self.survey = survey;
        limits::check(bases.len(), limits::SPRITES, "sprites in a batch")
    }
}

/// The places that are passed over are never read.
#[inline]
fn put(list: &mut Vec<Record>, place: usize, record: Record) {
    if list.len() < place {
        list.resize(place, [0; 4]);
    }
    list.push(record);
}

/// Why a sprite cannot be drawn.
#[cold]
fn fault(store: &Store, frame: FrameId, look: LookId, sprite: usize) -> Error {
    let unknown_range = || {
        let known: Vec<_> = store.packs().range_names().collect();
        Error::Usage(format!("its tint names a range that no pack has; the ranges are: {}", known.join(", ")))
    };
    store.address(frame, look).err().unwrap_or_else(unknown_range).about(format_args!("sprite {sprite}"))
}
