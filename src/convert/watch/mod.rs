//! Converting again after each save.

mod inputs;
mod latest;
mod roots;
mod watcher;
mod worker;

pub use watcher::Watcher;
