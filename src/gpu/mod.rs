//! The wgpu middleware: a thin uploader of [`layout`](crate::layout). It borrows the caller's device,
//! queue and pass, and never submits.
//!
//! It is compiled once for each version of wgpu. The module above gives it `wgpu`, and `compat` for
//! what differs.

mod batch;
mod device;
mod offscreen;
mod pipelines;
mod renderer;
mod tables;
mod target;

pub use batch::Batch;
pub use offscreen::Offscreen;
pub use renderer::{Renderer, Stats};
pub use target::Target;

use super::{compat, wgpu};
