//! Averaging noise out of areas that were one colour.

use crate::{Color, Image};

/// A typical difference between neighbours above this is detail, not noise.
const MOST_NOISE: u32 = 16;

/// Each pixel as the mean of those around it that differ from it only by noise. Clean art comes
/// back unchanged, because many of its neighbours are equal.
pub(super) fn denoise(image: &Image) -> Image {
    let noise = noise_level(image);
    if noise == 0 || noise > MOST_NOISE {
        return image.clone();
    }
    Image::from_fn(image.width(), image.height(), |x, y| mean_of_similar(image, [x, y], noise * 5 / 2))
}

/// The lower quartile of the differences between neighbours. Even detailed art has a quarter of them in one colour.
fn noise_level(image: &Image) -> u32 {
    let mut counts = [0; 256];
    for row in image.pixels().chunks(image.width().max(1) as usize) {
        for [left, right] in row.array_windows() {
            if left.a != 0 && right.a != 0 {
                counts[usize::from(left.gap(*right))] += 1;
            }
        }
    }
    lower_quartile(&counts)
}

fn lower_quartile(counts: &[usize]) -> u32 {
    let (quarter, mut seen) = (counts.iter().sum::<usize>() / 4, 0);
    for (value, count) in (0..).zip(counts) {
        seen += count;
        if seen > quarter {
            return value;
        }
    }
    0
}

/// The mean of the visible pixels within two steps that differ from this one by at most `tolerance`.
fn mean_of_similar(image: &Image, [x, y]: [u32; 2], tolerance: u32) -> Color {
    let center = image[(x, y)];
    if center.a == 0 {
        return center;
    }
    let (mut sums, mut count) = ([0; 3], 0);
    for row in y.saturating_sub(2)..image.height().min(y + 3) {
        for column in x.saturating_sub(2)..image.width().min(x + 3) {
            let pixel = image[(column, row)];
            if pixel.a != 0 && u32::from(pixel.gap(center)) <= tolerance {
                for (sum, channel) in sums.iter_mut().zip([pixel.r, pixel.g, pixel.b]) {
                    *sum += u32::from(channel);
                }
                count += 1;
            }
        }
    }
    let [r, g, b] = sums.map(|sum| ((sum + count / 2) / count) as u8);
    Color::rgba(r, g, b, center.a)
}
