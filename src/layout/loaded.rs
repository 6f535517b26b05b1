use super::{
    atlas,
    edges::{Edges, Ground},
    hold::{Hold, next_serial},
    slots::Slots,
};
use crate::{Frame, FrameId, Pack, PackId, pack::Row};

/// One pack in a store.
#[derive(Debug)]
pub struct Loaded {
    pub id: PackId,
    pub pack: Pack,
    /// Tells this load of the pack from others.
    pub serial: u32,
    pub row: Row,
    /// Where each image starts within the pack's part of the atlas, in 4-bit units.
    pub addresses: Vec<u32>,
    pub atlas_words: usize,
    /// By sheet and frame. A reload only adds slots, so prepared batches stay right.
    pub slots: Vec<Vec<Slot>>,
    /// In the order of [`frames`](Self::frames).
    pub edges: Vec<Edges>,
    pub hold: Hold,
}

/// A frame's place in the table, and what it needs of the shader. It is one word, because every sprite reads one.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32);

const LINKS: u32 = 1 << 31;
const SHAPED: u32 = 1 << 30;
/// One bit for a first mask, and one for a second.
const MASKS: [u32; 3] = [0, 1 << 29, 3 << 28];

/// What some frames need of the shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs(u32);

impl Slot {
    #[inline]
    pub fn number(self) -> u32 {
        self.0 & !(LINKS | SHAPED | MASKS[2])
    }
}

impl Needs {
    #[inline]
    pub fn with(self, slot: Slot) -> Self {
        Self(self.0 | slot.0)
    }

    pub fn has_links(self) -> bool {
        self.0 & LINKS != 0
    }

    /// The most masks that a frame has.
    pub fn masks(self) -> usize {
        (self.0 & MASKS[2]).count_ones() as usize
    }

    pub fn is_shaped(self) -> bool {
        self.0 & SHAPED != 0
    }
}

impl Loaded {
    /// With no slots yet.
    pub fn new(pack: &Pack) -> Self {
        let (addresses, atlas_words) = atlas::addresses(&pack.catalog.images);
        let (row, hold) = (Row::of(pack), Hold::default());
        Self {
            id: pack.id(),
            pack: pack.clone(),
            serial: next_serial(),
            row,
            addresses,
            atlas_words,
            slots: Vec::new(),
            edges: Vec::new(),
            hold,
        }
    }

    /// How many slots it needs besides those of the `older` version.
    pub fn new_slots(&self, older: Option<&Self>) -> usize {
        let had = |sheet: usize| older.and_then(|older| older.slots.get(sheet)).map_or(0, Vec::len);
        let sheets = self.pack.catalog.sheets.iter().enumerate();
        sheets.map(|(number, sheet)| sheet.frame_ids().saturating_sub(had(number))).sum()
    }

    pub fn take_slots(&mut self, older: Option<Self>, free: &mut Slots) {
        if let Some(older) = older {
            (self.slots, self.hold) = (older.slots, older.hold);
        }
        let sheets = &self.pack.catalog.sheets;
        self.slots.resize(self.slots.len().max(sheets.len()), Vec::new());
        for (slots, sheet) in self.slots.iter_mut().zip(sheets) {
            slots.resize_with(slots.len().max(sheet.frame_ids()), || Slot(free.take()));
            for (slot, frame) in slots.iter_mut().zip(&sheet.frames) {
                let mut placements = frame.art.into_iter().chain(frame.masks().map(|mask| mask.placement));
                let links = placements.any(|placement| self.row.is_linked[placement.image as usize]);
                let edges = Edges::of(&self.pack, frame);
                *slot = Slot(
                    slot.number()
                        | MASKS[frame.masks().count()]
                        | if links { LINKS } else { 0 }
                        | if edges.ground != Ground::None { SHAPED } else { 0 },
                );
                self.edges.push(edges);
            }
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = (Slot, &Frame)> {
        let sheets = self.slots.iter().zip(&self.pack.catalog.sheets);
        sheets.flat_map(|(slots, sheet)| slots.iter().copied().zip(&sheet.frames))
    }

    #[inline]
    pub fn slot(&self, frame: FrameId) -> Option<Slot> {
        self.slots.get(frame.sheet.index as usize)?.get(frame.index as usize).copied()
    }
}
