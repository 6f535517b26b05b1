//! The render tests on wgpu 31.

#[path = "api/wgpu_31.rs"]
mod api;
mod suite;
#[path = "../integration/support/mod.rs"]
mod support;
