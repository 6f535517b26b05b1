//! The renderer on wgpu 30, as Bevy and egui use. All other types are the crate root's.

#[path = "../gpu/mod.rs"]
mod gpu;

pub use ::wgpu_30 as wgpu;
pub use gpu::{Batch, Offscreen, Renderer, Stats, Target};

mod compat {
    use super::wgpu;

    /// Whether a texture can be told what kind of view it is for.
    pub const HAS_TEXTURE_KIND: bool = false;

    macro_rules! texture_descriptor {
        (kind: $kind:expr, $($fields:tt)*) => {
            wgpu::TextureDescriptor { $($fields)* }
        };
    }
    pub(super) use texture_descriptor;

    pub fn mapped(buffer: &wgpu::Buffer) -> Result<wgpu::BufferView, impl std::error::Error> {
        buffer.get_mapped_range(..)
    }
}
