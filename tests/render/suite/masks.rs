use palswap::{
    Appearance, Baker, Camera, Choice, Color, Filter, Image, Look, Pack, Palette, Scheme, Sprite, Tint, TintMode,
    convert::{Mask, MaskMode},
};

use crate::support::{gpu::*, masks::*, *};

fn masked_pack(art: &Image, masks: impl IntoIterator<Item = Mask>) -> Pack {
    try_pack(palette(), [(art.clone(), masks.into_iter().fold(options(), |options, mask| options.mask(mask)))]).unwrap()
}

#[track_caller]
fn assert_draws(stage: &Stage<'_>, filter: Filter, sprites: &[Sprite], expected: &Image, tolerance: u8) {
    let size = [expected.width(), expected.height()];
    let mut canvas = stage.canvas(size);
    canvas.draw(expected, 0, 0);
    assert_within(&stage.draw(Camera::new(size[0], size[1]), filter, sprites), &canvas.image(), tolerance);
}

#[test]
fn each_mode_follows_its_formula_beside_pixel_art_in_one_draw() {
    let opaque = |image: Image| map(&image, |pixel| pixel.with_alpha(255));
    let (art, mask, pixel_art) = (opaque(painted(40, 30)), noisy_mask(1, 40, 30), strip(&BLUE));
    for (_, mode) in MODES {
        let with_mask = |mask: &Image| options().mask(Mask::image("faction", mask.clone(), mode));
        let flipped = (mirrored(&art, true, false), with_mask(&mirrored(&mask, true, false)));
        let pack =
            try_pack(palette(), [(art.clone(), with_mask(&mask)), flipped, (pixel_art.clone(), options())]).unwrap();
        let mut expected = padded(&masked(&art, &mask, mode, RED[1]), [0, 0, 40, 1]);
        let green = masked(&art, &mask, mode, GREEN[1]);
        expected.paste(&Image::from_fn(30, 30, |x, y| green[(x + 10, y)]), 50, 0);
        expected.paste(&strip(&RED), 0, 30);
        each_gpu(|gpu| {
            for (format, filter) in [(PLAIN, Filter::Crisp), (SRGB, Filter::Crisp), (PLAIN, Filter::Smooth)] {
                let mut stage = gpu.renderer(format, &pack);
                let [red, green] = ["red", "green"].map(|ramp| stage.renderer.look(faction(ramp)).unwrap());
                let [a, b, c] = [0, 1, 2].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
                let sprites = [
                    a.look(red),
                    b.look(green).flip_x(true).crop(0, 0, 30, 30).at(40.0, 0.0),
                    c.look(red).at(0.0, 30.0),
                ];
                assert_draws(&stage, filter, &sprites, &expected, 1);
                assert_eq!(stage.renderer.stats().draw_calls, 1);
            }
        });
    }
}

#[test]
fn two_masks_take_two_ranges_and_a_scheme_leaves_their_weights_alone() {
    let (art, first, second) = (painted(40, 30), noisy_mask(1, 40, 30), mirrored(&noisy_mask(2, 40, 30), true, true));
    let masks =
        [Mask::image("faction", first.clone(), MaskMode::Luma), Mask::image("skin", second.clone(), MaskMode::Layer)];
    let pack = masked_pack(&art, masks);
    let skin = DARK[pack.palette().range("skin").unwrap().key()];
    let expected = masked(&masked(&art, &first, MaskMode::Luma, GREEN[1]), &second, MaskMode::Layer, skin);
    let look = Look::from([faction("red"), Choice::ramp("skin", "dark")]);
    let scheme = Scheme::default().replace(faction("red"), faction("green")).replace_fixed(Color::WHITE, Color::CLEAR);
    let baker = Baker::new(&pack, Appearance { scheme: scheme.clone(), ..look.clone().into() }).unwrap();
    assert_within(&baker.sheet(sheet(&pack, 0)).unwrap(), &expected, 2);
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        stage.renderer.set_scheme(scheme.clone()).unwrap();
        let sprite = Sprite::new(sheet(&pack, 0).frame(0)).look(stage.renderer.look(look.clone()).unwrap());
        assert_draws(&stage, Filter::Crisp, &[sprite], &expected, 2);
    });
}

#[test]
fn a_tint_of_one_range_follows_the_weights() {
    let (art, mask) = (solid(3, 1, Color::WHITE), strip(&[0, 0x666666, 0xffffff].map(Color::hex)));
    let pack = masked_pack(&art, [Mask::image("faction", mask.clone(), MaskMode::Multiply)]);
    let (plain, black) = (masked(&art, &mask, MaskMode::Multiply, BLUE[1]), Tint::new(TintMode::Fill(Color::BLACK)));
    for (tint, kept) in [(black.clone().only("faction"), [1.0, 0.6, 0.0]), (black.except("faction"), [0.0, 0.4, 1.0])] {
        let expected = Image::from_fn(3, 1, |x, _| {
            let [r, g, b] = [plain[(x, 0)].r, plain[(x, 0)].g, plain[(x, 0)].b]
                .map(|c| (f32::from(c) * kept[x as usize]).round() as u8);
            Color::rgba(r, g, b, 255)
        });
        let baker = Baker::new(&pack, Appearance { tint: tint.clone(), ..Default::default() }).unwrap();
        assert_within(&baker.sheet(sheet(&pack, 0)).unwrap(), &expected, 1);
        let sprite = Sprite::new(sheet(&pack, 0).frame(0)).tint(&tint);
        each_gpu(|gpu| assert_draws(&gpu.renderer(PLAIN, &pack), Filter::Crisp, &[sprite], &expected, 1));
    }
}

#[test]
fn like_matches_the_cpu_through_a_fade_and_is_exact_in_the_source_ramp() {
    let art = map(&painted(60, 40), |pixel| pixel.with_alpha(255));
    let pack = masked_pack(&art, [Mask::like("faction", Color::hex(0x3454b0))]);
    each_gpu(|gpu| {
        let (mut stage, sprite) = (gpu.renderer(SRGB, &pack), Sprite::new(sheet(&pack, 0).frame(0)));
        assert_draws(&stage, Filter::Crisp, &[sprite], &art, 0);
        for look in
            [0.1, 1.0].map(|amount| Look::fade(faction("blue"), Choice::color("faction", Color::hex(0xffe000)), amount))
        {
            let sprite = sprite.look(stage.renderer.look(look.clone()).unwrap());
            assert_draws(&stage, Filter::Crisp, &[sprite], &bake(&pack, 0, look), 1);
        }
    });
}

#[test]
fn masked_art_zooms_out_alone_and_in_crowds_and_follows_cycling_and_reloads() {
    let palette = Palette::from_toml(&PALETTE.replace("key = 1", "key = 1\ncycle = { speed = 1 }")).unwrap();
    let (art, mask) = (map(&painted(64, 64), |pixel| pixel.with_alpha(255)), noisy_mask(3, 64, 64));
    let with_mask = options().mask(Mask::image("faction", mask.clone(), MaskMode::Luma));
    let mut pack = try_pack(palette.clone(), [(art.clone(), options())]).unwrap();
    let before = pack.clone();
    pack.update(try_pack(palette, [(art.clone(), with_mask)]).unwrap());
    each_gpu(|gpu| {
        for count in [1, 40] {
            let mut stage = gpu.renderer(PLAIN, &before);
            let sprite = Sprite::new(sheet(&pack, 0).frame(0)).look(stage.renderer.look(faction("red")).unwrap());
            let batch = stage.batch(Camera::new(16, 16).zoom(0.25).look_at(32.0, 32.0), &vec![sprite; count]);
            stage.renderer.load(&pack).unwrap();
            for (seconds, team) in [(0.0, RED[1]), (1.5, RED[2])] {
                stage.renderer.set_time(seconds);
                let expected = super::zoomed_out::quartered(&stage, &masked(&art, &mask, MaskMode::Luma, team));
                assert_within(&stage.show([16, 16], &batch), &expected, 2);
            }
        }
    });
}
