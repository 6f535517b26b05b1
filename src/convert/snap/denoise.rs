//! Averaging noise out of areas that were one colour.

use crate::{Color, Image};

/// A typical difference between neighbours above this is detail, not noise.
const MOST_NOISE: u32 = 16;

/// Each pixel as the mean of those around it that differ from it only by noise. Clean art comes
/// back unchanged, because many of its neighbours are equal.
pub(super) fn denoise(image: &Image) -> Image {
    let mut differences = [0usize; 256];
    for pair in image.pixels().chunks(image.width().max(1) as usize).flat_map(|row| row.windows(2)) {
        if pair[0].a != 0 && pair[1].a != 0 {
            differences[usize::from(pair[0].gap(pair[1]))] += 1;
        }
    }
    // Even detailed art has a quarter of its neighbours in the same colour.
    let mut rank = differences.iter().sum::<usize>() / 4;
    let noise =
        differences.iter().position(|&count| rank.checked_sub(count).map(|rest| rank = rest).is_none()).unwrap_or(0)
            as u32;
    if noise == 0 || noise > MOST_NOISE {
        return image.clone();
    }
    Image::from_fn(image.width(), image.height(), |x, y| {
        let center = image[(x, y)];
        if center.a == 0 {
            return center;
        }
        let around = |at: u32, end: u32| at.saturating_sub(2)..end.min(at + 3);
        let (mut sum, mut count) = ([0; 3], 0);
        for pixel in around(y, image.height()).flat_map(|y| around(x, image.width()).map(move |x| image[(x, y)])) {
            if pixel.a != 0 && u32::from(pixel.gap(center)) <= noise * 5 / 2 {
                sum.iter_mut().zip([pixel.r, pixel.g, pixel.b]).for_each(|(sum, channel)| *sum += u32::from(channel));
                count += 1;
            }
        }
        let [r, g, b] = sum.map(|sum| ((sum + count / 2) / count) as u8);
        Color::rgba(r, g, b, center.a)
    })
}
