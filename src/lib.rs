//! Recolours sprites.

mod bake;
mod color;
#[cfg(feature = "convert")]
pub mod convert;
mod error;
#[cfg(feature = "export")]
mod export;
#[cfg(feature = "gpu")]
mod gpu;
pub mod limits;
mod pack;
mod palette;
mod sprite;
pub mod teams;

pub use bake::{Baker, Swap};
pub use color::{Color, Deficiency, Image, Tint, TintMode, Vision};
pub use error::{Error, Result};
#[cfg(feature = "export")]
pub use export::export;
#[cfg(feature = "gpu")]
pub use gpu::{Batch, Filter, Offscreen, Renderer, Stats, Target};
pub use pack::{Animation, AnimationId, Frame, FrameId, Pack, PackId, PackInfo, Playback, Sheet, SheetId};
pub use palette::{Appearance, Choice, Look, Palette, Ramp, Range, Scheme};
pub use sprite::{Camera, DrawOrder, LookId, Sorted, Sprite};
#[cfg(feature = "gpu")]
pub use wgpu;

/// The WGSL of the palette lookup, to join to a shader of your own. See `docs/own-shaders.md`.
pub const LOOKUP_WGSL: &str = include_str!("../shaders/lookup.wgsl");

/// Declares the module that `convert::build_script` generated: `pack()`, and constants for its
/// sheets, animations, ramps and looks.
///
/// `include_pack!(art)` is for a manifest called `palswap.toml`, and `include_pack!(ui, "menus")`
/// for `menus.toml`.
#[macro_export]
macro_rules! include_pack {
    ($visibility:vis $module:ident) => {
        $crate::include_pack!($visibility $module, "palswap");
    };
    ($visibility:vis $module:ident, $manifest:literal) => {
        #[allow(dead_code)]
        $visibility mod $module {
            include!(concat!(env!("OUT_DIR"), "/", $manifest, ".rs"));
        }
    };
}
