//! Decoded art to index images: each sheet on its own thread, then all of them into one pack.

mod assemble;
mod classify;
mod frame;
mod indexer;
mod shades;
mod sheet;
mod slice;
mod slots;
mod strays;
mod tables;
mod totals;

pub(super) use assemble::Assembler;
pub(super) use classify::Classifier;
pub(super) use shades::Shades;
pub(super) use sheet::{IndexedSheet, index_sheet};
pub use strays::{Stray, StrayReport};
pub(super) use strays::{mark, mark_masks, warning};
pub(super) use totals::Totals;
