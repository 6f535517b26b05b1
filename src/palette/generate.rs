//! A whole ramp from one colour, shaded the way the source ramp is.
//!
//! The constants are rounded from a fit to an artist's 95 ramps; `docs/teams.md` has the figures.

use crate::{
    Color,
    color::oklab::{Lch, hue_turn},
};

/// Artists make shadows a little deeper than plain scaling does.
const SHADOW_DEPTH: f32 = 1.15;
/// The share of the way to white that highlights may take, so that they keep some colour.
const HIGHLIGHT_REACH: f32 = 0.75;
/// How quickly highlights lose chroma on their way to white.
const HIGHLIGHT_FADE: f32 = 0.25;
/// The share that carries over of the source's own drift in chroma and hue. The rest of that
/// drift belongs to the source's hue, and looks wrong on others.
const SOURCE_DRIFT: f32 = 0.25;
/// Highlights lean towards yellow and shadows away from it, by radians for a unit of lightness.
const WARMTH: f32 = 1.5;
const YELLOW: f32 = 110f32.to_radians();
/// Below this chroma, hue is noise.
const GREY: f32 = 0.02;

pub(crate) fn ramp(source: &[Color], key: usize, color: Color) -> Vec<Color> {
    let source: Vec<Lch> = source.iter().copied().map(Lch::of).collect();
    let mut order: Vec<usize> = (0..source.len()).collect();
    order.sort_by(|&a, &b| source[a].lightness.total_cmp(&source[b].lightness));
    let rank = order.iter().position(|&shade| shade == key).unwrap_or_default();
    let (darker, lighter) = (&order[..rank], &order[rank + 1..]);

    let key_color = leave_room(color, darker.len(), lighter.len());
    let (from, to) = (source[key], Lch::of(key_color));
    let highlights = lighter.last().map_or(0.0, |&top| source[top].lightness - from.lightness);
    let mut ramp = vec![key_color; source.len()];
    let mut fill = |shades: &mut dyn ExactSizeIterator<Item = &usize>, direction: f32| {
        let mut previous = key_color;
        while let Some(&shade) = shades.next() {
            let mut wanted = transfer(source[shade], from, to, highlights);
            // Keep a level free for each shade still to come.
            wanted.lightness = match direction > 0.0 {
                true => wanted.lightness.min(grey(255usize.saturating_sub(shades.len()))),
                false => wanted.lightness.max(grey(shades.len())),
            };
            previous = step_past(previous, wanted, direction);
            ramp[shade] = previous;
        }
    };
    fill(&mut darker.iter().rev(), -1.0);
    fill(&mut lighter.iter(), 1.0);
    ramp.into_iter().map(|shade| shade.with_alpha(color.a)).collect()
}

/// The shade that best stands for a ramp: strong in its overall hue, and of middling lightness.
#[cfg(feature = "convert")]
pub(crate) fn default_key(source: &[Color]) -> usize {
    let labs: Vec<_> = source.iter().copied().map(crate::color::oklab::lab).collect();
    let [lightness, a, b] = [0, 1, 2].map(|axis| labs.iter().map(|lab| lab[axis]).sum::<f32>() / labs.len() as f32);
    let score = |lab: [f32; 3]| (lab[1] * a + lab[2] * b) / a.hypot(b).max(GREY) - (lab[0] - lightness).abs() / 4.0;
    (0..labs.len()).max_by(|&i, &j| score(labs[i]).total_cmp(&score(labs[j]))).unwrap_or_default()
}

/// The colour that is to `to` as `shade` is to `from`. `highlights` is the source's span above its key.
fn transfer(shade: Lch, from: Lch, to: Lch, highlights: f32) -> Lch {
    let ratio = |a: f32, b: f32| a.max(1e-3) / b.max(1e-3);
    let (lightness, source_fade, fade);
    if shade.lightness <= from.lightness {
        source_fade = ratio(shade.lightness, from.lightness);
        fade = source_fade.powf(SHADOW_DEPTH);
        lightness = to.lightness * fade;
    } else {
        let squeeze = ratio(HIGHLIGHT_REACH * (1.0 - to.lightness), highlights).min(1.0);
        lightness = to.lightness + (shade.lightness - from.lightness) * squeeze;
        source_fade = ratio(1.0 - shade.lightness, 1.0 - from.lightness).powf(HIGHLIGHT_FADE);
        fade = ratio(1.0 - lightness, 1.0 - to.lightness).powf(HIGHLIGHT_FADE);
    }
    let (mut chroma_drift, mut hue_drift) = (1.0, 0.0);
    if from.chroma > GREY {
        chroma_drift = ratio(shade.chroma / from.chroma, source_fade).powf(SOURCE_DRIFT);
        hue_drift = hue_turn(from.hue, shade.hue) * SOURCE_DRIFT * (shade.chroma / GREY).min(1.0);
    }
    let warming = WARMTH * (lightness - to.lightness) * (YELLOW - to.hue).sin();
    Lch { lightness, chroma: to.chroma * fade * chroma_drift, hue: to.hue + hue_drift + warming }
}

/// `color`, unless the shades beyond it would not fit between it and black or white.
fn leave_room(color: Color, darker: usize, lighter: usize) -> Color {
    let levels = |shades: usize| (shades + 2 * shades.min(3)).min(100);
    let own = Lch::of(color);
    let lightness = own.lightness.clamp(grey(levels(darker)), grey(255 - levels(lighter)));
    if (lightness - own.lightness).abs() < 1e-4 { color.opaque() } else { Lch { lightness, ..own }.to_color() }
}

/// `wanted`, moved on as far as it takes for rounding not to merge it with `previous` or pass it.
fn step_past(previous: Color, mut wanted: Lch, direction: f32) -> Color {
    let start = Lch::of(previous).lightness;
    if (wanted.lightness - start) * direction < 0.0 {
        wanted.lightness = start;
    }
    loop {
        let color = wanted.to_color();
        if (Lch::of(color).lightness - start) * direction > 0.0 || !(0.0..=1.0).contains(&wanted.lightness) {
            return color;
        }
        wanted.lightness += direction * 1e-3;
    }
}

fn grey(level: usize) -> f32 {
    let level = level.min(255) as u8;
    Lch::of(Color::rgba(level, level, level, 255)).lightness
}
