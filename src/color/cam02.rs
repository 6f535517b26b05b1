//! CAM02-UCS (Luo, Cui and Li 2006), the space that published work on colour-blind palettes
//! measures in. No colour crate has it.
//!
//! The viewing conditions are those of sRGB, as in Python's colorspacious: a D65 white, an adapting
//! luminance of 64/π/5, a background of 20, and an average surround.

use super::vision::{Matrix, transform};

const XYZ_FROM_LINEAR: Matrix =
    [[0.4123956, 0.3575834, 0.1804927], [0.2125862, 0.7151703, 0.0722005], [0.0192972, 0.1191839, 0.9504971]];
const CAT02: Matrix = [[0.7328, 0.4296, -0.1624], [-0.7036, 1.6975, 0.0061], [0.0030, 0.0136, 0.9834]];
const CONES_FROM_CAT02: Matrix =
    [[0.7409791, 0.2180252, 0.0410057], [0.2853533, 0.6242016, 0.0904451], [-0.0096276, -0.005698, 1.0153256]];

// What the viewing conditions come to: D_RGB, F_L, N_bb, c times z, A_w, and (1.64 - 0.29^n)^0.73.
const ADAPTATION: [f32; 3] = [1.0444368, 0.9715728, 0.9332914];
const LUMINANCE_LEVEL: f32 = 0.27313054;
const INDUCTION: f32 = 1.000304;
const LIGHTNESS_POWER: f32 = 0.69 * 1.9272136;
const WHITE_RESPONSE: f32 = 25.515987;
const CHROMA_SCALE: f32 = 0.8952179;

/// J', a' and b' of a linear sRGB colour, which may lie outside the gamut.
pub(crate) fn ucs(linear: [f32; 3]) -> [f32; 3] {
    let sharp = transform(&CAT02, transform(&XYZ_FROM_LINEAR, linear));
    let cones = transform(&CONES_FROM_CAT02, [0, 1, 2].map(|i| sharp[i] * ADAPTATION[i]));
    let [long, medium, short] = cones.map(|cone| {
        let level = (LUMINANCE_LEVEL * cone.abs()).powf(0.42);
        (400.0 * level / (level + 27.13)).copysign(cone)
    });
    let (a, b) = (long - medium * 12.0 / 11.0 + short / 11.0, (long + medium - 2.0 * short) / 9.0);
    let response = ((2.0 * long + medium + short / 20.0) * INDUCTION).max(0.0);
    let lightness = (response / WHITE_RESPONSE).powf(LIGHTNESS_POWER);

    let radius = (a * a + b * b).sqrt().max(1e-9);
    let (cos, sin) = (a / radius, b / radius);
    let eccentricity = (cos * 2f32.cos() - sin * 2f32.sin() + 3.8) / 4.0;
    let strength = 50000.0 / 13.0 * INDUCTION * eccentricity * radius / (long + medium + short * 1.05 + 0.305);
    let colorfulness = strength.max(0.0).powf(0.9) * lightness.sqrt() * CHROMA_SCALE * LUMINANCE_LEVEL.sqrt().sqrt();
    let distance = (1.0 + 0.0228 * colorfulness).ln() / 0.0228;
    [170.0 * lightness / (1.0 + 0.7 * lightness), distance * cos, distance * sin]
}
