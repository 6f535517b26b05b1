//! A pack as ordinary textures and a small GLSL function, for engines with no wgpu. `docs/export.md` has the layout.
//!
//! ```
//! use palswap::{Choice, Look, Pack, atlas::Atlas};
//!
//! let pack = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?;
//! let atlas = Atlas::new(&pack)?;
//! let palette = atlas.palette(&["red", "green"].map(|team| Look::from(Choice::ramp("faction", team))))?;
//! let knight = atlas.parts(pack.find("knight.png")?.frame(0))?[0];
//! let page = &atlas.pages()[knight.page];
//! # Ok::<(), palswap::Error>(())
//! ```

mod entries;
mod packing;

use self::entries::Entries;
pub use self::{entries::PaletteImage, packing::Part};
use crate::{FrameId, Image, Look, Pack, Result};

/// GLSL ES 100 that declares `vec4 palswap_color(vec3 texel, float row)`, and the uniforms `palswap_palette` and
/// `palswap_layout`. It needs `precision highp float`.
pub const LOOKUP_GLSL: &str = include_str!("../../shaders/atlas.glsl");

/// A pack's frames, trimmed and merged, in pages of at most 4,096 pixels a side.
#[derive(Debug)]
pub struct Atlas {
    pack: Pack,
    pages: Vec<Image>,
    /// By sheet and frame.
    parts: Vec<Vec<Vec<Part>>>,
    pub(crate) entries: Entries,
}

impl Atlas {
    /// Packs every frame.
    pub fn new(pack: &Pack) -> Result<Self> {
        let mut entries = Entries::new();
        let (mut pages, parts) = packing::pack(pack, &mut entries)?;
        entries.finish(&mut pages)?;
        Ok(Self { pack: pack.clone(), pages, parts, entries })
    }

    /// Opaque images whose pixels are numbers. Sample them with nearest filtering, and no sRGB decoding.
    pub fn pages(&self) -> &[Image] {
        &self.pages
    }

    /// Where a frame is. Only one that is larger than a page has more than one part.
    pub fn parts(&self, frame: FrameId) -> Result<&[Part]> {
        self.pack.frame(frame)?;
        Ok(&self.parts[frame.sheet.index as usize][frame.index as usize])
    }

    /// The palette texture, with a row for each of `looks`. Make it again to add or change one.
    pub fn palette(&self, looks: &[Look]) -> Result<PaletteImage> {
        self.entries.image(self.pack.palette(), looks)
    }
}
