//! The pixels around one that are already coded, as colour numbers.

use super::mixer::hash;

/// How far the neighbours reach. Outside the image they are 0.
const REACH: usize = 3;

pub struct Neighbors {
    pub west: u32,
    pub north: u32,
    pub north_east: u32,
    /// Of the nearest 4.
    pub near_hash: u32,
    /// Of the nearest 15.
    pub wide_hash: u32,
    /// Six bits, for which pairs of them are equal.
    pub pattern: u32,
}

/// The current row, then those above it, each with a margin.
pub struct Rows([Vec<u32>; 1 + REACH]);

impl Rows {
    pub fn new(width: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0; width + 2 * REACH]))
    }

    pub fn set(&mut self, x: usize, number: u32) {
        self.0[0][REACH + x] = number;
    }

    pub fn next_row(&mut self) {
        self.0.rotate_right(1);
    }

    /// Each letter of a name is one step: `nnw` is two north and one west.
    #[inline(always)]
    pub fn around(&self, x: usize) -> Neighbors {
        let window =
            |row: usize| -> [u32; 2 * REACH + 1] { *self.0[row][x..].first_chunk().expect("rows have margins") };
        let [_, _, _, nnn, _, _, _] = window(3);
        let [_, nnww, nnw, nn, nne, nnee, _] = window(2);
        let [_, nww, nw, n, ne, nee, neee] = window(1);
        let [www, ww, w, ..] = window(0);
        let equal = [w == n, w == nw, n == nw, n == ne, w == ww, n == nn];
        Neighbors {
            west: w,
            north: n,
            north_east: ne,
            near_hash: hash([w, n, nw, ne]),
            wide_hash: hash([w, n, nw, ne, ww, www, nww, nee, neee, nnww, nnw, nn, nne, nnee, nnn, 1]),
            pattern: equal.into_iter().rev().fold(0, |bits, bit| bits << 1 | u32::from(bit)),
        }
    }
}
