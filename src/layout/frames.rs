//! The frame table, from which the vertex stage gets each sprite's geometry.

use super::{
    edges::Edges,
    fields::{FILLED, FIXED_COUNT, FIXED_START, GROUND, LINKED, MIX, NIBBLES, OPAQUE, REACHED, STORED_FLIP, halves},
    loaded::Loaded,
    pages::Pages,
    palette::Sections,
    store::Store,
};
use crate::{Frame, pack::Mask};

/// Twin of `palswap_frame` in `shaders/lookup.wgsl`. One of zeros draws nothing.
type Record = [[u32; 4]; 2];

/// By slot. Then each slot's first mask, and then its second, as far as any frame has one.
pub fn records(store: &Store, atlas: &Pages) -> Vec<Record> {
    let (packs, all, count) = (&store.loaded, store.sections, store.frames.len());
    let mut records = vec![Record::default(); count * (1 + store.needs.masks())];
    let mut before = Sections::default();
    for loaded in packs {
        let starts = Starts {
            atlas: atlas.start_of(loaded) as u32 * 8,
            fixed: before.fixed,
            links: all.fixed + before.links,
            row: before.row,
        };
        for ((slot, frame), &edges) in loaded.frames().zip(&loaded.edges) {
            records[slot.number() as usize] = record(frame, edges, loaded, &starts);
            for (mask, plane) in frame.masks().zip(1..) {
                records[plane * count + slot.number() as usize] = mask_record(mask, loaded, &starts);
            }
        }
        before = before.with(loaded);
    }
    records
}

/// Where a pack's parts begin.
struct Starts {
    /// In 4-bit units.
    atlas: u32,
    fixed: usize,
    links: usize,
    /// Within each look's row.
    row: usize,
}

fn record(frame: &Frame, edges: Edges, loaded: &Loaded, starts: &Starts) -> Record {
    let pivot = halves(frame.pivot.map(|pivot| pivot as u16 ^ 0x8000));
    let Some(art) = frame.art else {
        return [[halves(frame.size), 0, 0, pivot], [0; 4]];
    };
    let number = art.image as usize;
    let (image, is_linked) = (&loaded.pack.catalog.images[number], loaded.row.is_linked[number]);
    let nibbles = 1u32 << image.depth as u32;
    // The frame's pixel 0,0 lies outside the trimmed image, so its address can wrap around.
    let corner = |axis: usize, flipped: bool| {
        let (offset, side) = (i64::from(art.offset[axis]), i64::from(image.size[axis]));
        if flipped { side - 1 + offset } else { -offset }
    };
    let texels = corner(0, art.flip.x()) * i64::from(image.size[1]) + corner(1, art.flip.y());
    let origin = (i64::from(starts.atlas + loaded.addresses[number]) + texels * i64::from(nibbles)) as u32;
    let kind = FIXED_START.of(starts.fixed as u32 + image.fixed.start)
        | NIBBLES.of(nibbles)
        | STORED_FLIP.of(art.flip.0.into())
        | LINKED.of(is_linked.into());
    let swappable = if is_linked { starts.links } else { starts.row } as u32 + image.swappable.start;
    let edges = REACHED.of(edges.reached)
        | FILLED.of(edges.filled)
        | GROUND.of(edges.ground as u32)
        | OPAQUE.of(edges.is_opaque.into());
    [
        [halves(frame.size), halves(art.offset), halves(image.size), pivot],
        [origin, kind, swappable, FIXED_COUNT.of(image.fixed.len) | edges],
    ]
}

/// A frame's record, whose top index is the key shade, and which has that shade's source colour for a pivot.
fn mask_record(mask: Mask, loaded: &Loaded, starts: &Starts) -> Record {
    let frame = Frame { art: Some(mask.placement), ..Frame::default() };
    let [[size, offset, art_size, _], [origin, kind, swappable, count]] =
        record(&frame, Edges::default(), loaded, starts);
    let key = swappable + mask.image(&loaded.pack).swappable.len - 1;
    [
        [size, offset, art_size, mask.source_color(&loaded.pack).bits()],
        [origin, kind, key, count | MIX.of(mask.mix as u32)],
    ]
}
