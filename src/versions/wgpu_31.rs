//! The renderer on wgpu 31, which the crate root exports.

#[path = "../gpu/mod.rs"]
mod gpu;

pub use ::wgpu;
pub use gpu::{Batch, Offscreen, Renderer, Stats, Target};

mod compat {
    use super::wgpu;

    /// Whether a texture can be told what kind of view it is for.
    pub const HAS_TEXTURE_KIND: bool = true;

    macro_rules! texture_descriptor {
        (kind: $kind:expr, $($fields:tt)*) => {
            wgpu::TextureDescriptor { texture_binding_view_dimension: Some($kind), $($fields)* }
        };
    }
    pub(super) use texture_descriptor;

    pub fn mapped(buffer: &wgpu::Buffer) -> Result<wgpu::BufferView, impl std::error::Error> {
        buffer.get_mapped_range(..)
    }
}
