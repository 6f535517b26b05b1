//! `gpu`, compiled for each version of wgpu. Each file here holds only what differs.

#![allow(clippy::duplicate_mod, reason = "that is how the logic is written once")]

#[cfg(feature = "wgpu-29")]
pub mod wgpu_29;
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30;
#[cfg(feature = "gpu")]
pub mod wgpu_31;
