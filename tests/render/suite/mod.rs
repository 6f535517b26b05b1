//! Headless render tests, on Vulkan and GL within WebGL2's limits.

mod edges;
mod filters;
mod geometry;
mod looks;
mod lookup;
mod masks;
mod misuse;
mod outlines;
mod packs;
mod placement;
mod sequence;
mod tints;
mod webgl;
mod zoomed_out;
