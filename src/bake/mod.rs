//! The CPU swap: packs to RGBA, and RGBA to RGBA.

mod baker;
mod compose;
mod pixel;
mod swap;

pub use baker::Baker;
pub use swap::Swap;
