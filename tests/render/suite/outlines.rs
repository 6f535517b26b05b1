//! Outlines, and the CPU's drawing of sprites.

use std::f32::consts::FRAC_PI_2;

use palswap::{
    Baker, Camera, Color, Filter, Image, Look, Packs, Sprite, Tint, TintMode,
    convert::{Mask, MaskMode},
};

use crate::support::{gpu::*, masks::*, *};

const LINE: Color = Color::hex(0xffe000);

fn picture(rows: &[&str]) -> Image {
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| match rows[y as usize].as_bytes()[x as usize] {
        b'#' => BLUE[1],
        b'h' => OUTLINE,
        b'o' => LINE,
        b's' => Color::BLACK.with_alpha(60),
        _ => Color::CLEAR,
    })
}

#[test]
fn an_outline_passes_the_frames_edge_and_goes_once_around_a_stack() {
    let pack = pack_of(&[picture(&["...", "##.", "#.s"]), picture(&[".hh", ".h.", "..."])]);
    let [body, hair] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)).at(1.0, 1.0));
    let black = Tint::new(TintMode::Fill(OUTLINE));
    let cases = [
        (vec![body.outline(LINE)], [".....", ".oo..", "o##o.", "o#os.", ".o..."]),
        (
            vec![body.outline(LINE).flip_x(true).tint(&black).crop(0, 0, 1, 3)],
            [".....", "...o.", "..oho", "..oho", "...o."],
        ),
        (Sprite::outline_stack(&[body, hair], LINE).collect(), ["..oo.", ".ohho", "o#ho.", "o#os.", ".o..."]),
    ];
    for (sprites, rows) in cases {
        let (expected, mut drawn) = (picture(&rows), Image::new(5, 5));
        Baker::new(&pack, Look::default()).unwrap().draw(&mut drawn, &sprites).unwrap();
        assert_same(&drawn, &expected);
        each_gpu(|gpu| {
            for (format, filter) in [(PLAIN, Filter::Crisp), (SRGB, Filter::Smooth)] {
                let stage = gpu.renderer(format, &pack);
                let mut canvas = stage.canvas([5, 5]);
                canvas.draw(&expected, 0, 0);
                assert_within(&stage.draw(Camera::new(5, 5), filter, &sprites), &canvas.image(), 1);
                assert_eq!(stage.renderer.stats().draw_calls, 1);
            }
        });
    }
}

#[test]
fn an_outline_is_averaged_with_its_art_in_a_zoomed_out_crowd() {
    let pack = pack_of(&[solid(62, 62, BLUE[1])]);
    let is_edge = |at: u32| at == 0 || at == 63;
    let outlined =
        Image::from_fn(64, 64, |x, y| [BLUE[1], LINE, Color::CLEAR][usize::from(is_edge(x)) + usize::from(is_edge(y))]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    let mut sprites = vec![sprite.at(20.0, 20.0).scale(0.3, 0.3); 20];
    sprites.push(sprite.at(1.0, 1.0).outline(LINE));
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let drawn = stage.draw(Camera::new(16, 16).zoom(0.25).look_at(32.0, 32.0), Filter::Crisp, &sprites);
        assert_within(&drawn, &super::zoomed_out::quartered(&stage, &outlined), 2);
    });
}

#[test]
fn the_cpu_draws_what_the_gpu_does_with_nearest() {
    let mask = options().mask(Mask::image("faction", noisy_mask(1, 20, 14), MaskMode::Layer));
    let pack =
        try_pack(palette(), [(noise(1, 13, 9, 20), options().pivot(6.5, 4.0)), (painted(20, 14), mask)]).unwrap();
    let looks = ["red", "green"].map(|ramp| Look::from(faction(ramp)));
    let tints: [Tint; 3] = ["none", "overlay:#ff8020,except=faction", "hue:90"].map(|tint| tint.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let sprites: Vec<_> = (0..36u8)
        .map(|place| {
            let scale = [1.0, 2.0, -1.0][random.usize(..3)];
            let sprite =
                Sprite::new(sheet(&pack, random.usize(..2)).frame(0)).scale(scale, 2.0).tint(&tints[random.usize(..3)]);
            let [x, y] =
                [place % 6, place / 6].map(|cell| f32::from(cell) * 84.0 + 42.0 + f32::from(random.u8(..8)) / 8.0);
            let sprite = sprite
                .at(x, y)
                .rotation(f32::from(random.u8(..4)) * FRAC_PI_2)
                .flip_x(random.bool())
                .flip_y(random.bool());
            let sprite = sprite.opacity([1.0, 0.6][random.usize(..2)]).additive(place % 7 == 0);
            (
                if random.bool() { sprite.outline(LINE.with_alpha(200)).crop(1, 2, 9, 9) } else { sprite },
                random.usize(..2),
            )
        })
        .collect();
    let mut drawn = solid(504, 504, BACKGROUND);
    Packs::from_iter([pack.clone()])
        .draw(&mut drawn, sprites.iter().map(|&(sprite, look)| (sprite, &looks[look])))
        .unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let ids = looks.clone().map(|look| stage.renderer.look(look).unwrap());
        let sprites: Vec<_> = sprites.iter().map(|&(sprite, look)| sprite.look(ids[look])).collect();
        assert_within(&drawn, &stage.draw(Camera::new(504, 504), Filter::Nearest, &sprites), 1);
    });
}
