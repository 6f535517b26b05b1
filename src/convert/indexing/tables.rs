//! Sharing colour tables among images, where that costs no bits.
//!
//! An image uses the start of a table, so a table can grow for later images. Sharing keeps palette
//! rows short, and gives a colour the same index in neighbouring frames, which compresses well.

use std::{collections::VecDeque, hash::Hash};

use foldhash::HashMap;

use crate::pack::{Depth, Span};

pub(super) struct Tables<T> {
    tables: Vec<Vec<T>>,
    /// For each depth, the latest tables, newest first, with the place of each item in them.
    open: [VecDeque<(usize, HashMap<T, u16>)>; 3],
    /// How many tables of a depth are tried before a new one is started.
    window: usize,
    len: usize,
}

/// The start of one table.
#[derive(Clone, Copy)]
pub(super) struct Share {
    table: usize,
    pub len: usize,
}

impl<T: Copy + Eq + Hash> Tables<T> {
    pub fn new(window: usize) -> Self {
        Self { tables: Vec::new(), open: Default::default(), window, len: 0 }
    }

    /// The items in all the tables.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The open table that takes `items` within its first `room` places with the fewest additions.
    pub fn best_fit(&self, depth: Depth, items: &[T], room: usize) -> Option<usize> {
        let mut best: Option<(usize, usize)> = None;
        for (rank, (_, places)) in self.open[depth as usize].iter().enumerate() {
            let (mut missing, mut reach) = (0, 0);
            for item in items {
                match places.get(item) {
                    Some(&place) => reach = reach.max(usize::from(place) + 1),
                    None => missing += 1,
                }
            }
            if missing == 0 && reach <= room {
                return Some(rank);
            }
            if places.len() + missing <= room && best.is_none_or(|(fewest, _)| missing < fewest) {
                best = Some((missing, rank));
            }
        }
        best.map(|(_, rank)| rank)
    }

    /// Puts `items` in the table that `best_fit` chose, or a new one, and gives the place of each.
    pub fn insert(&mut self, depth: Depth, fit: Option<usize>, items: &[T]) -> (Share, Vec<u16>) {
        let open = &mut self.open[depth as usize];
        if fit.is_none() {
            let mut places =
                if open.len() == self.window { open.pop_back().unwrap_or_default().1 } else { HashMap::default() };
            places.clear();
            open.push_front((self.tables.len(), places));
            self.tables.push(Vec::new());
        }
        let (number, places) = &mut open[fit.unwrap_or(0)];
        let table = &mut self.tables[*number];
        let place = |&item: &T| {
            *places.entry(item).or_insert_with(|| {
                table.push(item);
                self.len += 1;
                (table.len() - 1) as u16
            })
        };
        let places: Vec<u16> = items.iter().map(place).collect();
        (Share { table: *number, len: places.iter().max().map_or(0, |&last| usize::from(last) + 1) }, places)
    }

    /// The tables end to end, and what finds a share among them once `start` items are put in front.
    pub fn finish(self, start: usize) -> (Vec<T>, impl Fn(Share) -> Span) {
        let mut end = start;
        let starts: Vec<_> = self
            .tables
            .iter()
            .map(|table| {
                end += table.len();
                end - table.len()
            })
            .collect();
        (self.tables.concat(), move |share: Share| Span { start: starts[share.table] as u32, len: share.len as u32 })
    }
}
