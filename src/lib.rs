//! Recolours sprites. Art is drawn once; every team, skin tone and tint then shares one index
//! texture and one draw call.
//!
//! ```text
//! art + palswap.toml --convert--> Pack --Renderer--> pixels in your wgpu render pass
//!                                      --Baker-----> RGBA images on the CPU
//! ```
//!
//! A [`Pack`] holds the art as indices into a [`Palette`] of named [`Range`]s. A [`Look`] picks a
//! [`Ramp`] for each range. A `Batch` of [`Sprite`]s, each in any look and [`Tint`], is one draw.
//!
//! ```
//! # #[cfg(feature = "gpu")] {
//! use palswap::{Batch, Camera, Choice, Color, Offscreen, Pack, Sprite};
//!
//! let pack = Pack::from_bytes(include_bytes!("../examples/assets/art.pack"))?;
//! let gpu = Offscreen::new()?; // a game passes its own device to `Renderer::new`
//! let mut renderer = gpu.renderer(&pack)?;
//! let red = renderer.look([Choice::ramp("faction", "red"), Choice::ramp("skintone", "dark")])?;
//!
//! let knight = Sprite::new(pack.find("knight.png")?.frame(0)).at(16.0, 28.0).look(red);
//! let mut batch = Batch::new(&renderer);
//! batch.prepare(&renderer, Camera::new(32, 32), [knight])?;
//! let picture = gpu.render([32, 32], Color::CLEAR, |pass| renderer.render(&batch, pass))?;
//! assert!(picture.pixels().contains(&Color::hex(0xd83a3c)));
//! # }
//! # Ok::<(), palswap::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Packs, palettes, the CPU swap, sprites, picking and [`teams`] |
//! | `gpu` (default) | `Renderer`, `Batch` and `Offscreen`, on the re-exported wgpu |
//! | `convert` | The `convert` module: art to packs, learning and snapping |
//! | `watch` | `convert::Watcher`, for reloading |
//! | `export` | `export`, for other engines |
//! | `serde` | `Deserialize` for [`Tint`] and [`Look`] |
//! | `cli` | The `palswap` command, and all of the above |
//!
//! It does not own the window or the main loop, and it never changes a colour during a build.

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
mod memory;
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
