//! The codec of `--smallest` packs, which predicts each pixel from its neighbours. `docs/pack-format.md` specifies it.
//!
//! Each model is written once, against a [`Coder`](coder::Coder), and so both writes and reads.

mod coder;
mod colors;
mod indices;
mod mixer;
mod neighbors;
mod table;

use std::{num::NonZero, sync::Mutex, thread};

use self::{coder::Decoder, indices::Model};
use super::take_counted;
use crate::{
    Color, Result, memory,
    pack::{Catalog, IndexImage},
};

/// A chunk ends with the image that takes it to so many bytes of indices.
const CHUNK_BYTES: usize = 1 << 20;

/// Runs of images that are coded apart from each other.
fn chunks(images: &[IndexImage]) -> Vec<&[IndexImage]> {
    let mut bytes = 0;
    let ends_chunk = |image: &IndexImage| {
        bytes = if bytes >= CHUNK_BYTES { 0 } else { bytes } + image.byte_len();
        bytes >= CHUNK_BYTES
    };
    images.split_inclusive(ends_chunk).collect()
}

fn byte_len(chunk: &[IndexImage]) -> usize {
    chunk.iter().map(IndexImage::byte_len).sum()
}

#[cfg(feature = "convert")]
pub fn encode_colors(colors: &[Color]) -> Result<Vec<u8>> {
    let mut encoder = coder::Encoder::new();
    colors::code(&mut encoder, &mut colors.to_vec())?;
    Ok(encoder.finish())
}

pub fn decode_colors(coded: &[u8], count: usize) -> Result<Vec<Color>> {
    let mut colors = memory::zeroed(count)?;
    colors::code(&mut Decoder::new(coded), &mut colors)?;
    Ok(colors)
}

#[cfg(feature = "convert")]
pub fn encode_indices(catalog: &Catalog, texels: &[u8]) -> Result<Vec<u8>> {
    use rayon::prelude::*;

    let numbers = table::color_numbers(catalog);
    let encode = |chunk: &[IndexImage]| {
        let (mut encoder, own) = (coder::Encoder::new(), &texels[chunk[0].start as usize..][..byte_len(chunk)]);
        Model::new(catalog, &numbers, own.len()).code(&mut encoder, chunk, &mut own.to_vec())?;
        Ok(super::counted(&encoder.finish()))
    };
    let coded: Vec<_> = chunks(&catalog.images).into_par_iter().with_max_len(1).map(encode).collect::<Result<_>>()?;
    Ok(coded.concat())
}

/// Uses all cores. The catalog must be valid.
pub fn decode_indices(catalog: &Catalog, mut coded: &[u8]) -> Result<Vec<u8>> {
    let (numbers, mut texels) = (table::color_numbers(catalog), memory::zeroed(byte_len(&catalog.images))?);
    let (mut jobs, mut rest) = (Vec::new(), &mut texels[..]);
    for chunk in chunks(&catalog.images) {
        let own;
        (own, rest) = rest.split_at_mut(byte_len(chunk));
        jobs.push((chunk, take_counted(&mut coded)?, own));
    }
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(jobs.len());
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().expect("taking a job cannot panic").pop();
    let work = || {
        while let Some((chunk, coded, own)) = next_job() {
            Model::new(catalog, &numbers, own.len()).code(&mut Decoder::new(coded), chunk, own)?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        work().and(others.into_iter().try_for_each(|other| other.join().expect("decoding does not panic")))
    })?;
    Ok(texels)
}
