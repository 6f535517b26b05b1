//! The plugin in a whole Bevy app with no window, on Vulkan and within WebGL2's limits.

mod animation;
mod assets;
mod cameras;
mod drawing;
mod layers;
mod looks;
mod picking;
mod stage;
mod ui;
