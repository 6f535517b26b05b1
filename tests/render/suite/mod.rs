//! Headless render tests, on Vulkan and GL within WebGL2's limits.

mod filters;
mod geometry;
mod looks;
mod lookup;
mod misuse;
mod packs;
mod placement;
mod sequence;
mod tints;
