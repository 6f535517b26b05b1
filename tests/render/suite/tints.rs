use palswap::{Appearance, Baker, Camera, Color, Deficiency, Filter, Image, Scheme, Sprite, Tint};

use crate::support::{gpu::*, *};

const TINT: [f64; 3] = [1.0, 128.0 / 255.0, 32.0 / 255.0];
const MODES: [&str; 8] = [
    "modulate:#ff8020",
    "add:#ff8020",
    "modulate-add:#ff8020",
    "overlay:#ff8020",
    "fill:#ff8020",
    "hue:100",
    "hue:-215",
    "desaturate",
];

/// The formulas of the contract, and the textbook HSV conversion.
fn tinted(mode: &str, strength: f64, color: Color) -> Color {
    let c = [color.r, color.g, color.b].map(|channel| f64::from(channel) / 255.0);
    let each = |formula: fn(f64, f64) -> f64| [0, 1, 2].map(|i| formula(c[i], TINT[i]));
    let full = match mode.split_once(':').unwrap_or((mode, "")) {
        ("modulate", _) => each(|c, t| c * t),
        ("add", _) => each(|c, t| (c + t).min(1.0)),
        ("modulate-add", _) => each(|c, t| (c * t + c).min(1.0)),
        ("overlay", _) => each(|c, t| if c < 0.5 { 2.0 * c * t } else { 1.0 - 2.0 * (1.0 - c) * (1.0 - t) }),
        ("fill", _) => TINT,
        ("hue", degrees) => {
            use color_spaces::{Hwb, OpaqueColor, Srgb};
            let hwb = OpaqueColor::<Srgb>::new(c.map(|c| c as f32)).convert::<Hwb>();
            hwb.map_hue(|hue| hue + degrees.parse::<f32>().unwrap()).convert::<Srgb>().components.map(f64::from)
        }
        _ => [0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]; 3],
    };
    let [r, g, b] = [0, 1, 2].map(|i| ((c[i] + (full[i] - c[i]) * strength) * 255.0).round() as u8);
    Color::rgba(r, g, b, color.a)
}

fn opaque_art() -> Image {
    let mut art = map(&noise(7, 32, 32, 400), |pixel| pixel.with_alpha(255));
    art.paste(&strip(&[0xffffff, 0, 0x7f7f7f, 0x808080, 0xff0000, 0xffff00].map(Color::hex)), 0, 0);
    art
}

#[test]
fn every_mode_strength_and_reach_agrees_on_all_targets_and_the_cpu() {
    let art = opaque_art();
    let pack = pack_of(std::slice::from_ref(&art));
    type Reaches = fn(Color) -> bool;
    let reaches: [(&str, Reaches); 3] = [
        ("", |_| true),
        (",only=faction", |pixel| BLUE.contains(&pixel)),
        (",except=skin", |pixel| !PALE.contains(&pixel)),
    ];
    let mut cases = Vec::new();
    for (mode, strength, (reach, reaches)) in MODES
        .into_iter()
        .flat_map(|mode| [1.0, 0.6].map(|strength| reaches.map(|reach| (mode, strength, reach))))
        .flatten()
    {
        let tint: Tint = format!("{mode},strength={strength}{reach}").parse().unwrap();
        let expected = map(&art, |pixel| if reaches(pixel) { tinted(mode, strength, pixel) } else { pixel });
        let baker = Baker::new(&pack, Appearance { tint: tint.clone(), ..Default::default() }).unwrap();
        assert_within(&baker.sheet(sheet(&pack, 0)).unwrap(), &expected, 1);
        cases.push((tint, expected));
    }
    each_gpu(|gpu| {
        for format in FORMATS {
            let (stage, sprite) = (gpu.renderer(format, &pack), Sprite::new(sheet(&pack, 0).frame(0)));
            let mut batch = stage.batch(Camera::new(32, 32), &[sprite]);
            for (tint, expected) in &cases {
                println!("{tint:?}");
                assert_within(&stage.draw(Camera::new(32, 32), Filter::Crisp, &[sprite.tint(tint)]), expected, 1);
                batch.set_tint(&stage.renderer, tint).unwrap();
                assert_within(&stage.show([32, 32], &batch), expected, 1);
            }
        }
    });
}

#[test]
fn the_batch_tint_follows_the_sprites_and_can_spare_a_range() {
    let art = opaque_art();
    let pack = pack_of(std::slice::from_ref(&art));
    let expected = map(&art, |pixel| {
        let own = tinted("add", 1.0, pixel);
        if PALE.contains(&pixel) { own } else { tinted("modulate", 1.0, own) }
    });
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        let mut batch = stage
            .batch(Camera::new(32, 32), &[Sprite::new(sheet(&pack, 0).frame(0)).tint(&"add:#ff8020".parse().unwrap())]);
        batch.set_tint(&stage.renderer, &"modulate:#ff8020,except=skin".parse().unwrap()).unwrap();
        for filter in [Filter::Nearest, Filter::Smooth] {
            batch.set_filter(&stage.renderer, filter);
            assert_within(&stage.show([32, 32], &batch), &expected, 1);
        }
    });
}

#[test]
fn all_modes_share_a_batch_under_a_batch_tint_of_each_mode() {
    let art = opaque_art();
    let pack = pack_of(std::slice::from_ref(&art));
    let sprite = |(mode, x): (&str, u16)| {
        Sprite::new(sheet(&pack, 0).frame(0)).at(f32::from(x * 32), 0.0).tint(&mode.parse().unwrap())
    };
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        // The first five do not mix channels.
        for modes in [&MODES[..5], &MODES] {
            let size = [modes.len() as u32 * 32, 32];
            let sprites: Vec<_> = modes.iter().copied().zip(0..).map(sprite).collect();
            let mut batch = stage.batch(Camera::new(size[0], size[1]), &sprites);
            for second in MODES {
                batch.set_tint(&stage.renderer, &format!("{second},strength=0.6").parse().unwrap()).unwrap();
                let expected = Image::from_fn(size[0], size[1], |x, y| {
                    tinted(second, 0.6, tinted(modes[x as usize / 32], 1.0, art[(x % 32, y)]))
                });
                assert_within(&stage.show(size, &batch), &expected, 1);
            }
        }
    });
}

#[test]
fn additive_and_ordinary_sprites_share_a_draw() {
    let art = noise(1, 16, 16, 20);
    let pack = pack_of(&[art.clone(), strip(&[OUTLINE; 4])]);
    let sprites =
        [Sprite::new(sheet(&pack, 0).frame(0)).additive(true).opacity(0.6), Sprite::new(sheet(&pack, 1).frame(0))];
    each_gpu(|gpu| {
        for format in FORMATS {
            let stage = gpu.renderer(format, &pack);
            let mut canvas = stage.canvas([16, 16]);
            canvas.blend(|canvas, x, y| {
                std::array::from_fn(|i| if i == 3 { 0.0 } else { canvas.premultiplied(art[(x, y)])[i] * 0.6 })
            });
            canvas.draw(&strip(&[OUTLINE; 4]), 0, 0);
            assert_within(&stage.draw(Camera::new(16, 16), Filter::Crisp, &sprites), &canvas.image(), 1);
            assert_eq!(stage.renderer.stats().draw_calls, 1);
        }
    });
}

#[test]
fn additive_light_survives_on_a_clear_background() {
    let pack = pack_of(&[strip(&[Color::hex(0x804000), Color::hex(0xff2000)])]);
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let batch = stage.batch(Camera::new(2, 1), &[Sprite::new(sheet(&pack, 0).frame(0)).additive(true)]);
        let offscreen = crate::api::Offscreen { device: gpu.device.clone(), queue: gpu.queue.clone() };
        let picture = offscreen.render([2, 1], Color::CLEAR, |pass| stage.renderer.render(&batch, pass)).unwrap();
        assert_within(&picture, &strip(&[Color::rgba(255, 128, 0, 128), Color::hex(0xff2000)]), 1);
    });
}

#[test]
fn simulated_vision_covers_tints() {
    let pack = pack_of(&[strip(&[BLUE[1], OUTLINE])]);
    let (sprite, red) = (Sprite::new(sheet(&pack, 0).frame(0)), "fill:#ff0000".parse::<Tint>().unwrap());
    let scheme = Scheme::default().simulate(Deficiency::Protan);
    // Pure red to a protan viewer, as colorspacious has it.
    let expected = strip(&[Color::hex(0x6d5f00); 2]);
    let appearance = Appearance { scheme: scheme.clone(), tint: red.clone(), ..Default::default() };
    assert_same(&Baker::new(&pack, appearance).unwrap().sheet(sheet(&pack, 0)).unwrap(), &expected);
    each_gpu(|gpu| {
        for format in FORMATS {
            let mut stage = gpu.renderer(format, &pack);
            stage.renderer.set_scheme(scheme.clone()).unwrap();
            assert_within(&stage.draw(Camera::new(2, 1), Filter::Crisp, &[sprite.tint(&red)]), &expected, 1);
            let mut batch = stage.batch(Camera::new(2, 1), &[sprite]);
            batch.set_tint(&stage.renderer, &red).unwrap();
            assert_within(&stage.show([2, 1], &batch), &expected, 1);
        }
    });
}
