//! The render tests on wgpu 30.

#[path = "api/wgpu_30.rs"]
mod api;
mod suite;
#[path = "../integration/support/mod.rs"]
mod support;
