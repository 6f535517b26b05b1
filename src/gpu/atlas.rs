use super::{Gpu, texture::LinearTexture};
use crate::{
    Pack, Result,
    pack::{Depth, IndexImage},
};

/// A pack's index images on the GPU, end to end, at 4, 8 or 16 bits a texel.
pub(super) struct Atlas {
    pub texture: LinearTexture,
    /// Where each image starts, in 4-bit units.
    pub addresses: Vec<u32>,
}

impl Atlas {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

    /// The address of each image, and how many words they fill.
    pub fn layout(images: &[IndexImage]) -> (Vec<u32>, usize) {
        let mut len: usize = 0;
        let place = |image: &IndexImage| {
            // A 16-bit index must not straddle two words.
            let start = len.next_multiple_of(image.depth.stored_bytes());
            len = start + if image.depth == Depth::Four { image.area().div_ceil(2) } else { image.byte_len() };
            start as u32 * 2
        };
        (images.iter().map(place).collect(), len.div_ceil(4))
    }

    pub fn upload(gpu: &Gpu, pack: &Pack) -> Result<Self> {
        let images = &pack.catalog.images;
        let (addresses, len) = Self::layout(images);
        let texture = LinearTexture::paged(gpu, "palswap atlas", Self::FORMAT, len)?;

        let mut words = vec![0u32; texture.capacity()];
        for (image, &address) in images.iter().zip(&addresses) {
            let bytes = &mut bytemuck::cast_slice_mut::<u32, u8>(&mut words)[address as usize / 2..];
            let mut texels = image.texels(pack);
            let mut packed = 0;
            if image.depth == Depth::Four {
                let (pairs, odd_one) = texels.as_chunks();
                bytes.iter_mut().zip(pairs).for_each(|(byte, [low, high])| *byte = low | high << 4);
                (packed, texels) = (pairs.len(), odd_one);
            }
            bytes[packed..][..texels.len()].copy_from_slice(texels);
        }
        texture.fill(gpu, words);
        Ok(Self { texture, addresses })
    }
}
