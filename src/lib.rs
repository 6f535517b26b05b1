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
//! | none | Packs, palettes, the CPU swap, sprites, picking, [`teams`], and [`layout`] for renderers of your own |
//! | `gpu` (default) | `Renderer`, `Batch` and `Offscreen`, on the re-exported wgpu 31 |
//! | `wgpu-30`, `wgpu-29` | The same in the modules `wgpu_30` and `wgpu_29`, on those versions |
//! | `convert` | The `convert` module: art to packs, learning and snapping |
//! | `watch` | `convert::Watcher`, for reloading |
//! | `atlas` | The `atlas` module: packed pages and a GLSL lookup, for engines with no wgpu |
//! | `export` | `export` and `export_atlas`, which write files for other engines |
//! | `serde` | `Serialize` and `Deserialize` for [`Tint`] and [`Look`] |
//! | `cli` | The `palswap` command, with `gpu`, `convert`, `watch`, `export` and `serde` |
//!
//! It does not own the window or the main loop, and it never changes a colour during a build.

#[cfg(feature = "atlas")]
pub mod atlas;
mod bake;
mod color;
#[cfg(feature = "convert")]
pub mod convert;
mod error;
#[cfg(feature = "export")]
mod export;
pub mod layout;
pub mod limits;
mod memory;
mod pack;
mod palette;
mod quoting;
mod sprite;
pub mod teams;
mod versions;

pub use bake::{Baker, Swap};
pub use color::{Color, Deficiency, Image, Tint, TintMode, Vision};
pub use error::{Error, Result};
#[cfg(feature = "export")]
pub use export::{export, export_atlas};
pub use layout::{Filter, LOOKUP_WGSL};
pub use pack::{Animation, AnimationId, Frame, FrameId, Pack, PackId, PackInfo, Packs, Playback, Sheet, SheetId};
pub use palette::{Appearance, Choice, Look, Palette, Ramp, Range, Scheme};
pub use sprite::{Camera, DrawOrder, LookId, Pixel, Sorted, Sprite};
#[cfg(feature = "wgpu-29")]
pub use versions::wgpu_29;
#[cfg(feature = "wgpu-30")]
pub use versions::wgpu_30;
#[cfg(feature = "gpu")]
pub use versions::wgpu_31::{Batch, Offscreen, Renderer, Stats, Target, wgpu};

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
