//! Weights from a hue, for art that has no mask.

use crate::{
    Color, Error, Result,
    color::{
        byte,
        oklab::{Lch, hue_turn},
    },
};

/// A pixel has its full weight within the first of these turns of hue, and none past the second, in radians.
const HUE: [f32; 2] = [0.35, 0.65];
/// It has none under the first of these shares of the sample's saturation, and all from the second on.
const SATURATION: [f32; 2] = [0.12, 0.4];
/// However dull the sample is, steel and stone are less saturated than this.
const GREY: f32 = 0.025;

pub(in crate::convert) struct Likeness {
    hue: f32,
    saturations: [f32; 2],
}

impl Likeness {
    pub fn to(sample: Color) -> Result<Self> {
        let lch = Lch::of(sample);
        if saturation(lch) < 2.0 * GREY {
            return Err(Error::Input(format!(
                "`like` goes by hue, and {sample} is too grey to have one; use a mask file"
            )));
        }
        let [low, high] = SATURATION.map(|share| share * saturation(lch));
        Ok(Self { hue: lch.hue, saturations: [low.max(GREY), high.max(1.8 * GREY)] })
    }

    pub fn weight(&self, color: Color) -> u8 {
        let lch = Lch::of(color);
        byte((1.0 - smoothstep(HUE, hue_turn(self.hue, lch.hue).abs())) * smoothstep(self.saturations, saturation(lch)))
    }
}

/// Chroma for its lightness, which shading leaves alone. Near black, hue is noise.
fn saturation(lch: Lch) -> f32 {
    lch.chroma / lch.lightness.max(0.3)
}

fn smoothstep([from, to]: [f32; 2], x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
