use wgpu::{TextureFormat, TextureViewDimension};

use super::Gpu;
use crate::{Result, limits};

/// The side of the largest texture that WebGL2 promises. Twin of `palswap_wrap` in the shader.
const WIDTH: usize = 2048;

/// A texture used as one long array: it wraps from row to row and, if paged, from page to page.
#[derive(Debug)]
pub(super) struct LinearTexture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl LinearTexture {
    /// The most texels that one page can hold on this device.
    pub fn page_limit(gpu: &Gpu) -> usize {
        WIDTH * gpu.device.limits().max_texture_dimension_2d as usize
    }

    /// A single page of at least `len` texels, which the caller has checked against the limit.
    pub fn new(gpu: &Gpu, label: &str, format: TextureFormat, len: usize) -> Self {
        Self::create(gpu, label, format, Self::extent(len, false), TextureViewDimension::D2)
    }

    /// As many pages as `len` texels need.
    pub fn paged(gpu: &Gpu, label: &str, format: TextureFormat, len: usize) -> Result<Self> {
        let size = Self::extent(len, true);
        let most = gpu.device.limits().max_texture_array_layers;
        limits::check(size.depth_or_array_layers as usize, most as usize, "atlas pages on this device")?;
        Ok(Self::create(gpu, label, format, size, TextureViewDimension::D2Array))
    }

    /// So many pages of at least `len` texels each, which the caller has checked against the limit.
    pub fn layered(gpu: &Gpu, label: &str, format: TextureFormat, len: usize, pages: u32) -> Self {
        let size = wgpu::Extent3d { depth_or_array_layers: pages, ..Self::extent(len, false) };
        Self::create(gpu, label, format, size, TextureViewDimension::D2Array)
    }

    /// Pages are all equally short, so that almost nothing is padding.
    pub fn extent(len: usize, paged: bool) -> wgpu::Extent3d {
        let pages = if paged { len.div_ceil(WIDTH * WIDTH).max(1) } else { 1 };
        wgpu::Extent3d {
            width: len.clamp(1, WIDTH) as u32,
            height: len.div_ceil(WIDTH * pages).max(1) as u32,
            depth_or_array_layers: pages as u32,
        }
    }

    fn create(gpu: &Gpu, label: &str, format: TextureFormat, size: wgpu::Extent3d, kind: TextureViewDimension) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            // GL would make a plain texture of an array with one layer.
            texture_binding_view_dimension: Some(kind),
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(kind), ..Default::default() });
        Self { texture, view }
    }

    pub fn pages(&self) -> u32 {
        self.texture.depth_or_array_layers()
    }

    pub fn page_height(&self) -> u32 {
        self.texture.height()
    }

    /// How many texels each page holds.
    pub fn page_capacity(&self) -> usize {
        self.texture.width() as usize * self.texture.height() as usize
    }

    /// How many texels it holds.
    pub fn capacity(&self) -> usize {
        self.page_capacity() * self.pages() as usize
    }

    pub fn bytes(&self) -> u64 {
        self.texture.format().theoretical_memory_footprint(self.texture.size())
    }

    /// Writes all of the texture at once, which spares wgpu from clearing it first.
    pub fn fill<T: bytemuck::Pod>(&self, gpu: &Gpu, mut texels: Vec<T>) {
        texels.resize(self.capacity(), T::zeroed());
        for (texels, layer) in texels.chunks(self.page_capacity()).zip(0..) {
            self.write_rows(gpu, wgpu::Origin3d { x: 0, y: 0, z: layer }, self.texture.width() as usize, texels);
        }
    }

    /// Writes a run of texels into one page.
    pub fn write<T: bytemuck::Pod>(&self, gpu: &Gpu, page: u32, mut start: usize, mut texels: &[T]) {
        // At most three rectangles: the end of a row, whole rows, and the start of a row.
        while !texels.is_empty() {
            let (x, y) = (start % WIDTH, start / WIDTH);
            let width = texels.len().min(WIDTH - x);
            let (part, rest) = texels.split_at(if width == WIDTH { texels.len() / WIDTH * WIDTH } else { width });
            self.write_rows(gpu, wgpu::Origin3d { x: x as u32, y: y as u32, z: page }, width, part);
            (start, texels) = (start + part.len(), rest);
        }
    }

    fn write_rows<T: bytemuck::Pod>(&self, gpu: &Gpu, origin: wgpu::Origin3d, width: usize, texels: &[T]) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some((width * size_of::<T>()) as u32), ..Default::default() },
            wgpu::Extent3d { width: width as u32, height: (texels.len() / width) as u32, depth_or_array_layers: 1 },
        );
    }
}
