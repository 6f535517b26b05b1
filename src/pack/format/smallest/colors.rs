//! The model for fixed colours. Tables are in order of first use, so a colour is often near the one before it.

use super::{
    coder::Coder,
    mixer::{Mixer, hash},
};
use crate::{Color, Result};

pub fn code(coder: &mut impl Coder, colors: &mut [Color]) -> Result<()> {
    let mut mixer = Mixer::new((colors.len().max(1).ilog2() + 7).min(20), 4 * 8);
    let mut last = [0; 4];
    for color in colors {
        // Red and blue are relative to green, so that a change of brightness leaves them alike.
        let relative = |channel: u8| channel.wrapping_sub(color.g) ^ 128;
        let mut parts = [color.a, color.g, relative(color.r), relative(color.b)].map(u32::from);
        for part in 0..4 {
            let [alpha, green, red, _] = parts;
            let (roughly, exactly) = match part {
                0 => (0, 0),
                1 => (u32::from(alpha == 255), 0),
                2 => (green >> 4, green),
                _ => (red >> 1, green << 8 | red),
            };
            let (before, number) = (last[part] >> if part == 1 { 3 } else { 1 }, part as u32);
            let contexts = [hash([1, number, roughly]), hash([2, number, before]), hash([3, number, exactly])];
            parts[part] = mixer.code_number(coder, number * 8, contexts, 8, parts[part]);
        }
        last = parts;
        let [a, g, red, blue] = parts.map(|part| part as u8);
        *color = Color { r: (red ^ 128).wrapping_add(g), g, b: (blue ^ 128).wrapping_add(g), a };
        coder.check()?;
    }
    Ok(())
}
