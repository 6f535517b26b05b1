//! The render tests on wgpu 29.

#[path = "api/wgpu_29.rs"]
mod api;
mod suite;
#[path = "../integration/support/mod.rs"]
mod support;
