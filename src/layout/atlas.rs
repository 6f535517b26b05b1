//! A pack's index images, end to end, at 4, 8 or 16 bits a texel.

use crate::{
    Pack,
    pack::{Depth, IndexImage},
};

/// Where each image starts, in 4-bit units, and how many words they fill.
pub fn addresses(images: &[IndexImage]) -> (Vec<u32>, usize) {
    let mut len: usize = 0;
    let place = |image: &IndexImage| {
        // A 16-bit index must not straddle two words.
        let start = len.next_multiple_of(image.depth.stored_bytes());
        len = start + if image.depth == Depth::Four { image.area().div_ceil(2) } else { image.byte_len() };
        start as u32 * 2
    };
    (images.iter().map(place).collect(), len.div_ceil(4))
}

pub fn fill(words: &mut [u32], pack: &Pack, addresses: &[u32]) {
    for (image, &address) in pack.catalog.images.iter().zip(addresses) {
        let bytes = &mut bytemuck::cast_slice_mut::<u32, u8>(words)[address as usize / 2..];
        let mut texels = image.texels(pack);
        let mut packed = 0;
        if image.depth == Depth::Four {
            let (pairs, odd_one) = texels.as_chunks();
            bytes.iter_mut().zip(pairs).for_each(|(byte, [low, high])| *byte = low | high << 4);
            (packed, texels) = (pairs.len(), odd_one);
        }
        bytes[packed..][..texels.len()].copy_from_slice(texels);
    }
}
