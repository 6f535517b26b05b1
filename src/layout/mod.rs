//! What a GPU needs to draw sprites, as plain bytes, with the WGSL that reads them. It has no wgpu in
//! it, so an engine can upload them in its own way. `docs/layout.md` has the bindings.
//!
//! | Type | Holds | Changes |
//! |---|---|---|
//! | [`Store`] | Packs, looks, the scheme and the time | Now and then |
//! | [`Mirror`] | What one device has of a store, and so what it lacks | With the store |
//! | [`Sprites`] | The records of one draw | With each frame, or never |
//! | [`View`] | A draw's camera, filter and tint | With each frame |
//!
//! ```
//! use palswap::{Camera, Choice, Pack, Sprite, layout::{Change, Limits, Mirror, Sprites, Store, View}};
//!
//! let pack = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?;
//! let mut store = Store::new(Limits::WEBGL2);
//! store.load(&pack)?;
//! let red = store.look(Choice::ramp("faction", "red"))?;
//!
//! let mut bytes = 0;
//! Mirror::default().update(&store, |change| match change {
//!     Change::Create { table, size } => { /* make a texture, and bind it */ }
//!     Change::Write { table, rectangle } => bytes += rectangle.bytes.len(),
//!     Change::Uniform(uniform) => { /* make a buffer, and bind it */ }
//!     _ => {}
//! });
//! assert!(bytes > 0);
//!
//! let mut sprites = Sprites::default();
//! sprites.encode(&store, [Sprite::new(pack.find("knight.png")?.frame(0)).look(red)])?;
//! let draw = View::new(Camera::new(640, 360)).draw(&store, &sprites).expect("there is a sprite");
//! assert_eq!((draw.indices, draw.instances), (6, 0..1));
//! # Ok::<(), palswap::Error>(())
//! ```

mod atlas;
mod cull;
mod edges;
#[macro_use]
mod fields;
mod frames;
mod hold;
mod loaded;
mod looks;
mod mirror;
mod pages;
mod palette;
mod placed;
mod ranges;
mod record;
mod reduced;
mod rows;
mod shader;
mod slots;
mod sprites;
mod store;
mod survey;
mod texture;
mod view;

pub use hold::{InUse, Spares};
pub use mirror::Mirror;
pub use placed::Placed;
pub use shader::{
    LOOKUP_WGSL, Output, QUAD_INDICES, Variant, lookup_wgsl, run_indices, sprite_wgsl, unfinished_sprite_wgsl,
};
pub use sprites::Sprites;
pub use store::Store;
pub use texture::{Change, Limits, Rectangle, Table};
pub use view::{Draw, Filter, View};
