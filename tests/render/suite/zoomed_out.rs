//! Sprites at under half their size, alone and in crowds, which draw from reduced pictures.

use palswap::{Camera, Choice, Color, Filter, Image, Pack, Palette, Scheme, Sprite, Tint, TintMode};

use crate::support::{gpu::*, *};

/// `sprites`, after enough of the first to make a draw use reduced pictures. Those lie out of sight, but
/// on both sides, so that they are not culled.
fn crowd(pack: &Pack, sprites: &[Sprite]) -> Vec<Sprite> {
    let area: u32 = pack.art_bounds(pack.frame(sprites[0].get_frame()).unwrap()).unwrap()[2..].iter().product();
    let either_side = [-1e5, 1e5].map(|x| sprites[0].at(x, 0.0));
    either_side.into_iter().cycle().take(60_000 / area as usize + 2).chain(sprites.iter().copied()).collect()
}

fn total(canvas: &Canvas, image: &Image) -> [f64; 4] {
    let lights = image.pixels().iter().map(|&pixel| canvas.premultiplied(pixel));
    lights.fold([0.0; 4], |sum, light| std::array::from_fn(|i| sum[i] + light[i]))
}

#[test]
fn a_sprite_keeps_its_light_as_it_moves_in_every_team() {
    let art = Image::from_fn(150, 90, |x, y| match (x % 37, y % 29) {
        (0..4, _) => BLUE[2],
        (_, 0..3) => Color::WHITE,
        _ => Color::CLEAR,
    });
    let pack = pack_of(std::slice::from_ref(&art));
    each_gpu(|gpu| {
        for (format, is_crowded) in [(PLAIN, false), (PLAIN, true), (SRGB, true)] {
            let mut stage = Stage { background: Color::BLACK, ..gpu.renderer(format, &pack) };
            let (canvas, before) = (stage.canvas([1, 1]), stage.renderer.stats().texture_bytes);
            for (name, ramp) in [("blue", BLUE), ("red", RED), ("green", GREEN)] {
                let sprite = Sprite::new(sheet(&pack, 0).frame(0)).look(stage.renderer.look(faction(name)).unwrap());
                let expected = total(&canvas, &swapped(&art, &BLUE, &ramp));
                for (zoom, step) in
                    [0.41, 0.25, 0.1, 1.0 / 32.0].into_iter().flat_map(|zoom| (0..4u8).map(move |step| (zoom, step)))
                {
                    let moved = sprite.at(f32::from(step) * 0.27 / zoom, f32::from(step) * 0.21 / zoom);
                    let sprites = if is_crowded { crowd(&pack, &[moved]) } else { vec![moved] };
                    let picture =
                        stage.draw(Camera::new(140, 90).zoom(zoom).look_at(0.0, 0.0), Filter::Crisp, &sprites);
                    let light = total(&canvas, &picture);
                    for channel in 0..3 {
                        let share = light[channel] / expected[channel] / f64::from(zoom * zoom);
                        assert!((share - 1.0).abs() < 0.04, "{name} has {share} of its light at zoom {zoom}");
                    }
                }
            }
            assert_eq!(stage.renderer.stats().texture_bytes > before + 4096, is_crowded);
        }
    });
}

/// The mean of each block of 4x4, which is what a sprite on the pixel grid shows at zoom 1/4.
pub fn quartered(stage: &Stage<'_>, art: &Image) -> Image {
    let mut canvas = stage.canvas([art.width() / 4, art.height() / 4]);
    canvas.blend(|canvas, x, y| {
        total(canvas, &Image::from_fn(4, 4, |across, down| art[(x * 4 + across, y * 4 + down)])).map(|sum| sum / 16.0)
    });
    canvas.image()
}

fn quarter_camera(art: &Image) -> Camera {
    Camera::new(art.width() / 4, art.height() / 4)
        .zoom(0.25)
        .look_at(art.width() as f32 / 2.0, art.height() as f32 / 2.0)
}

#[test]
fn a_crowd_shows_the_mean_of_its_look_however_it_is_stored_or_flipped() {
    let arts = [noise(1, 64, 40, 5), noise(2, 64, 40, 900)];
    let arts = [arts[0].clone(), mirrored(&arts[0], true, false), mirrored(&arts[0], false, true), arts[1].clone()];
    let pack = pack_of(&arts);
    each_gpu(|gpu| {
        for format in [PLAIN, SRGB] {
            let mut stage = gpu.renderer(format, &pack);
            let red = stage.renderer.look(faction("red")).unwrap();
            for ((number, art), flip) in arts.iter().enumerate().zip([false, true, false, false]) {
                let sprite = Sprite::new(sheet(&pack, number).frame(0)).look(red).flip_y(flip);
                let expected = quartered(&stage, &mirrored(&swapped(art, &BLUE, &RED), false, flip));
                assert_within(&stage.draw(quarter_camera(art), Filter::Crisp, &crowd(&pack, &[sprite])), &expected, 2);
            }
        }
    });
}

#[test]
fn a_prepared_crowd_follows_its_look_the_scheme_and_a_reload() {
    let mut art = Image::from_fn(64, 40, |x, y| [BLUE[0], OUTLINE, BLUE[2]][(x * y % 3) as usize]);
    art[(0, 0)] = BLUE[1];
    each_gpu(|gpu| {
        let mut pack = pack_of(std::slice::from_ref(&art));
        let mut stage = gpu.renderer(SRGB, &pack);
        let (look, camera) = (stage.renderer.look(faction("red")).unwrap(), quarter_camera(&art));
        let mut batch = stage.batch(camera, &crowd(&pack, &[Sprite::new(sheet(&pack, 0).frame(0)).look(look)]));
        let check = |stage: &Stage<'_>, batch: &_, expected: &Image| {
            assert_within(&stage.show(camera.size, batch), &quartered(stage, expected), 2);
        };
        check(&stage, &batch, &swapped(&art, &BLUE, &RED));
        stage.renderer.edit_look(look, faction("green")).unwrap();
        let green = swapped(&art, &BLUE, &GREEN);
        check(&stage, &batch, &green);
        stage.renderer.set_scheme(Scheme::default().replace_fixed(OUTLINE, Color::WHITE)).unwrap();
        check(&stage, &batch, &swapped(&green, &[OUTLINE], &[Color::WHITE]));

        pack.update(pack_of(&[solid(64, 40, BLUE[1])]));
        stage.renderer.load(&pack).unwrap();
        check(&stage, &batch, &solid(64, 40, GREEN[1]));
        batch.set_camera(&stage.renderer, camera);
        check(&stage, &batch, &solid(64, 40, GREEN[1]));
    });
}

#[test]
fn a_crowd_cycles() {
    let manifest = "[ranges.sea]\nsource = 'day'\nramps.day = ['#000040', '#0080ff']\ncycle = { speed = 1 }";
    let [dark, light] = [0x000040, 0x0080ff].map(Color::hex);
    let pack = try_pack(Palette::from_toml(manifest).unwrap(), [(solid(64, 40, dark), options())]).unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(SRGB, &pack);
        let camera = quarter_camera(&solid(64, 40, dark));
        let batch = stage.batch(camera, &crowd(&pack, &[Sprite::new(sheet(&pack, 0).frame(0))]));
        for (seconds, color) in [(0.0, dark), (1.0, light), (2.0, dark)] {
            stage.renderer.set_time(seconds);
            assert_within(&stage.show(camera.size, &batch), &solid(16, 10, color), 1);
        }
    });
}

#[test]
fn in_a_crowd_a_crop_and_a_tint_of_one_range_stay_exact() {
    let art = Image::from_fn(64, 40, |x, _| if x % 2 == 0 || x >= 32 { BLUE[1] } else { OUTLINE });
    let pack = pack_of(std::slice::from_ref(&art));
    let (plain, tint) =
        (Sprite::new(sheet(&pack, 0).frame(0)), Tint::new(TintMode::Fill(Color::WHITE)).only("faction"));
    let (camera, lit) = (quarter_camera(&art), swapped(&art, &[BLUE[1]], &[Color::WHITE]));
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        let under = |sprite| crowd(&pack, &[plain.at(1e4, 0.0), sprite]);
        assert_within(&stage.draw(camera, Filter::Crisp, &under(plain.tint(&tint))), &quartered(&stage, &lit), 1);
        let cropped = Image::from_fn(64, 40, |x, y| if x >= 32 { art[(x, y)] } else { Color::CLEAR });
        assert_within(
            &stage.draw(camera, Filter::Crisp, &under(plain.crop(32, 0, 32, 40))),
            &quartered(&stage, &cropped),
            1,
        );
        let mut batch = stage.batch(camera, &under(plain));
        batch.set_tint(&stage.renderer, &tint).unwrap();
        assert_within(&stage.show(camera.size, &batch), &quartered(&stage, &lit), 1);
    });
}

#[test]
fn more_looks_than_there_is_room_for_are_all_right_and_add_at_most_half() {
    let pack = pack_of(&[solid(64, 64, BLUE[1]), noise(1, 400, 400, 100)]);
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(SRGB, &pack);
        let mut look =
            |i: u32| stage.renderer.look(Choice::colors("faction", vec![distinct(i as usize * 99); 3])).unwrap();
        let looks = Vec::from_iter((0..400).map(&mut look));
        let before = stage.renderer.stats().texture_bytes;
        // Each half overflows the room, and the second has to push the first out.
        for first in [0; 2].into_iter().chain([200; 36]) {
            let sprites = Vec::from_iter((0..200u8).map(|i| {
                let sprite = Sprite::new(sheet(&pack, 0).frame(0)).look(looks[first + usize::from(i)]);
                sprite.at(f32::from(i % 20) * 64.0, f32::from(i / 20) * 64.0)
            }));
            let expected = Image::from_fn(320, 160, |x, y| distinct((first + (y / 16 * 20 + x / 16) as usize) * 99));
            let camera = Camera::new(320, 160).zoom(0.25).look_at(640.0, 320.0);
            assert_within(&stage.draw(camera, Filter::Crisp, &sprites), &expected, 1);
            assert!((before + 1..=before * 3 / 2).contains(&stage.renderer.stats().texture_bytes));
        }
    });
}

#[test]
fn a_lone_sprite_keeps_its_light_far_past_the_most_taps() {
    let pack =
        pack_of(&[Image::from_fn(
            1024,
            1024,
            |x, _| if x % 256 == 3 || x % 256 > 192 { Color::WHITE } else { Color::BLACK },
        )]);
    each_gpu(|gpu| {
        let camera = Camera::new(2, 2).zoom(1.0 / 256.0).look_at(500.0, 500.0);
        let (stage, sprite) = (gpu.renderer(PLAIN, &pack), Sprite::new(sheet(&pack, 0).frame(0)));
        let grey = solid(2, 2, Color::hex(0x404040));
        assert_within(&stage.draw(camera, Filter::Crisp, &[sprite]), &grey, 1);
        let among_sharp = [vec![sprite.at(1e4, 0.0); 9], vec![sprite.scale(1.0 / 256.0, 1.0 / 256.0).at(-1.0, -1.0)]];
        assert_within(&stage.draw(Camera::new(2, 2), Filter::Crisp, &among_sharp.concat()), &grey, 1);
    });
}

#[test]
fn a_palette_that_nearly_fills_its_row_leaves_room_for_a_picture() {
    each_gpu(|gpu| {
        for colors in (2028..2044).step_by(3) {
            let pack = pack_of(&[Image::from_fn(64, 32, |x, y| distinct((y * 64 + x) as usize % colors))]);
            let sprite = Sprite::new(sheet(&pack, 0).frame(0)).at(18.0, 34.0);
            let picture = gpu.renderer(PLAIN, &pack).draw(
                Camera::new(2, 2).zoom(0.01).look_at(0.0, 0.0),
                Filter::Crisp,
                &[sprite],
            );
            assert_ne!(picture[(1, 1)], BACKGROUND);
        }
    });
}
