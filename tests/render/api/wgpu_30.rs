//! What the tests need of wgpu 30.

pub use palswap::wgpu_30::*;

pub const TEXTURE: wgpu::TextureDescriptor<'static> = wgpu::TextureDescriptor {
    label: None,
    size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 1 },
    mip_level_count: 1,
    sample_count: 1,
    dimension: wgpu::TextureDimension::D2,
    format: wgpu::TextureFormat::Rgba8Unorm,
    usage: wgpu::TextureUsages::empty(),
    view_formats: &[],
};

pub fn mapped(buffer: &wgpu::Buffer) -> wgpu::BufferView {
    buffer.get_mapped_range(..).unwrap()
}
