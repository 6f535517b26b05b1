//! Keeping one device's palette texture up to date.

use super::{
    store::Store,
    texture::{Change, Size, Table},
};
use crate::{
    Color,
    palette::{Colorist, turned},
};

#[derive(Debug, Default)]
pub struct Rows {
    pub size: Size,
    /// How many looks the texture has rows for.
    capacity: usize,
    /// Where their entries end.
    pub spare_start: usize,
    /// What the texture shows.
    scheme_serial: u32,
    changes_fixed: bool,
    clock: u64,
    phases: Vec<f64>,
    /// Each look's cycling shades before they turn, so that a step has no ramp to work out.
    resting: Vec<Color>,
    /// Bytes of colour so far.
    pub uploaded: u64,
}

impl Rows {
    pub fn cycling_start(&self, store: &Store) -> usize {
        store.sections.row_start(self.capacity)
    }

    /// Whether the texture has a row for each look.
    pub fn holds_looks(&self, store: &Store) -> bool {
        store.looks.rows.len() <= self.capacity
    }

    /// Makes a new texture with `spare` entries at its end.
    pub fn renew(&mut self, store: &Store, spare: usize, apply: &mut impl FnMut(Change<'_>)) {
        let (sections, start) = (store.sections, Self::entries_for_looks(store));
        self.size = Size::of(start + spare, 1);
        (self.capacity, self.spare_start) = (sections.rows_within(start), start);
        apply(Change::Create { table: Table::Palette, size: self.size.0 });
        self.size.write(Table::Palette, sections.fixed, &sections.tables(&store.loaded, &store.ranges), apply);
        self.refresh(store, true, apply);
    }

    /// How many entries a new texture gives to the looks, with room for more.
    pub fn entries_for_looks(store: &Store) -> usize {
        Size::of(store.sections.len(store.looks.rows.len() * 3 / 2).min(store.limits.page_texels()), 1).texels()
    }

    /// Writes the colours that have changed, which in a new texture is all of them.
    pub fn refresh(&mut self, store: &Store, is_new: bool, apply: &mut impl FnMut(Change<'_>)) {
        let (sections, looks) = (store.sections, &store.looks);
        let is_all_stale = is_new || self.scheme_serial != store.scheme_serial;
        if is_new || (is_all_stale && (self.changes_fixed || !store.scheme.keeps_fixed())) {
            let mut colors = Vec::with_capacity(sections.fixed);
            for catalog in store.loaded.iter().map(|loaded| &loaded.pack.catalog) {
                let (art, masks) = catalog.fixed.split_at(catalog.art_colors);
                colors.extend(art.iter().map(|&color| store.scheme.fixed_color(color)));
                colors.extend(masks);
            }
            self.write(0, &colors, apply);
        }
        let has_turned = !phases(store).eq(self.phases.iter().copied());
        if !is_all_stale && !has_turned && self.clock == looks.clock {
            return;
        }
        self.phases = phases(store).collect();

        let is_stale = |&row: &usize| is_all_stale || looks.rows[row].changed_at > self.clock;
        let stale: Vec<usize> = (0..looks.rows.len()).filter(is_stale).collect();
        let mut colorists = store.colorists();
        self.resting.resize(sections.cycling * looks.rows.len(), Color::CLEAR);
        for run in stale.chunk_by(|row, next| row + 1 == *next) {
            let run = run[0]..run[0] + run.len();
            self.compose(store, &mut colorists, run.clone(), apply);
            if !has_turned {
                self.turn(store, run, apply);
            }
        }
        if has_turned {
            self.turn(store, 0..looks.rows.len(), apply);
        }
        (self.scheme_serial, self.changes_fixed, self.clock) =
            (store.scheme_serial, !store.scheme.keeps_fixed(), looks.clock);
    }

    /// Writes the rows of some looks, and works out their cycling shades at rest.
    fn compose<'a>(
        &mut self,
        store: &'a Store,
        colorists: &mut [Colorist<'a>],
        rows: std::ops::Range<usize>,
        apply: &mut impl FnMut(Change<'_>),
    ) {
        let (mut colors, mut resting) = (Vec::new(), Vec::new());
        for row in &store.looks.rows[rows.clone()] {
            for (loaded, colorist) in store.loaded.iter().zip(&mut *colorists) {
                colorist.extend(&mut colors, &loaded.row.entries, &row.look);
                loaded
                    .row
                    .cycling_ramps()
                    .for_each(|ramp| resting.extend(colorist.at_rest(&ramp[0], &row.look).iter()));
            }
        }
        self.resting[rows.start * store.sections.cycling..][..resting.len()].copy_from_slice(&resting);
        self.write(store.sections.row_start(rows.start), &colors, apply);
    }

    /// Writes the cycling shades of some looks.
    fn turn(&mut self, store: &Store, rows: std::ops::Range<usize>, apply: &mut impl FnMut(Change<'_>)) {
        let len = store.sections.cycling;
        let ramps: Vec<_> =
            store.loaded.iter().flat_map(|loaded| loaded.row.cycling_ramps()).zip(&self.phases).collect();
        let mut resting = &self.resting[rows.start * len..rows.end * len];
        let mut colors = Vec::with_capacity(resting.len());
        while !resting.is_empty() {
            for &(ramp, &phase) in &ramps {
                colors.extend(turned(resting.split_off(..ramp.len()).unwrap_or_default(), phase));
            }
        }
        self.write(self.cycling_start(store) + rows.start * len, &colors, apply);
    }

    fn write(&mut self, start: usize, colors: &[Color], apply: &mut impl FnMut(Change<'_>)) {
        self.size.write(Table::Palette, start, colors, apply);
        self.uploaded += size_of_val(colors) as u64;
    }
}

/// How far each cycling ramp has turned.
fn phases(store: &Store) -> impl Iterator<Item = f64> {
    store.loaded.iter().flat_map(move |loaded| {
        let palette = loaded.pack.palette();
        loaded.row.cycling_ramps().map(move |ramp| palette.numbered(ramp[0].range).phase(store.seconds))
    })
}
