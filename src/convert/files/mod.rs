//! Finding and reading files.

mod finder;
mod listing;
pub(super) mod paths;
mod read;

pub(super) use finder::{Finder, Found};
pub(super) use listing::composed;
pub(super) use read::{contents, utf8};
