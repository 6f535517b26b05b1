//! Which pixels a sprite lands on, wherever it and the camera are.

use std::f32::consts::FRAC_PI_2;

use palswap::{Camera, Color, Filter, Image, Sprite};

use crate::support::{gpu::*, *};

fn checker(side: u32) -> Image {
    Image::from_fn(side, side, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK })
}

#[test]
fn at_whole_scales_a_sprite_is_sharp_on_the_nearest_pixel() {
    let art = checker(15);
    let pack = try_pack(palette(), [(art.clone(), options().pivot(7.5, 7.5))]).unwrap();
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    // It is out of sight, but makes its batch use the filtering shader.
    let turned = sprite.rotation(0.5).at(-900.0, 0.0);
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        for (zoom, step) in [1, 3].into_iter().flat_map(|zoom| (0..=64u8).map(move |step| (zoom, step))) {
            let [x, y] = [f32::from(step) / 64.0, f32::from(step) / -32.0];
            let corner = |at: f32| (32.0 + (at - 7.5) * zoom as f32 - 0.5).ceil() as i32;
            let mut canvas = stage.canvas([64, 64]);
            canvas.draw(&Image::from_fn(15 * zoom, 15 * zoom, |x, y| art[(x / zoom, y / zoom)]), corner(x), corner(y));
            let camera = Camera::new(64, 64).zoom(zoom as f32).look_at(0.0, 0.0);
            assert_same(&stage.draw(camera, Filter::Crisp, &[sprite.at(x, y)]), &canvas.image());
            assert_same(&stage.draw(camera, Filter::Nearest, &[sprite.at(x, y)]), &canvas.image());
            assert_same(&stage.draw(camera.look_at(-x, -y), Filter::Crisp, &[sprite, turned]), &canvas.image());
        }
    });
}

#[test]
fn tiles_and_layers_move_together() {
    let pack = pack_of(&[
        checker(8),
        padded(&solid(2, 2, RED[1]), [5, 3, 0, 0]),
        padded(&solid(2, 2, GREEN[1]), [1, 2, 4, 4]),
    ]);
    let [tile, body, cloak] = [0, 1, 2].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
    each_gpu(|gpu| {
        let (stage, mut random) = (gpu.renderer(PLAIN, &pack), fastrand::Rng::with_seed(1));
        for round in 0..100 {
            // Within a hair of half a pixel, where rounding could go either way.
            let mut near_tie = || 0.5 + (random.f32() - 0.5) / 128.0;
            let tiles = (0..900u16).map(|i| tile.at(f32::from(i % 300) * 8.0, f32::from(i / 300) * 8.0));
            let (x, y) = (1200.0 + near_tie(), 12.0 + near_tie());
            let layers = [body.pivot(5.0, 3.0).at(x, y), cloak.pivot(1.0, 2.0).at(x, y)];
            let camera = Camera::new(2048, 8).look_at(1200.0 + if round % 2 == 0 { near_tie() } else { 0.0 }, 12.0);
            let picture = stage.draw(camera, Filter::Crisp, &Vec::from_iter(tiles.chain(layers)));
            let count = |color: Color| picture.pixels().iter().filter(|&&pixel| pixel == color).count();
            assert_eq!([GREEN[1], Color::WHITE, Color::BLACK].map(count), [4, 8190, 8190]);
        }
    });
}

#[test]
fn picking_a_pixels_centre_agrees_with_a_sprite_on_the_nearest_pixel() {
    let pack = pack_of(&[map(&checker(9), |pixel| if pixel == Color::BLACK { Color::CLEAR } else { pixel })]);
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        for quarters in 0..8u8 {
            let sprite =
                Sprite::new(sheet(&pack, 0).frame(0)).at(0.3, -0.4).rotation(f32::from(quarters % 4) * FRAC_PI_2);
            let camera = Camera::new(48, 48).look_at(0.13, 0.0).zoom(2.0).rotation(f32::from(quarters / 4) * FRAC_PI_2);
            let picked = |x: u32, y: u32| pack.pick([sprite], camera.to_world([x as f32 + 0.5, y as f32 + 0.5]));
            let expected = Image::from_fn(48, 48, |x, y| picked(x, y).map_or(BACKGROUND, |_| Color::WHITE));
            assert_eq!(expected.pixels().iter().filter(|&&pixel| pixel == Color::WHITE).count(), 41 * 4);
            assert_same(&stage.draw(camera, Filter::Crisp, &[sprite]), &expected);
        }
    });
}

#[test]
fn far_from_the_origin_a_turned_sprite_looks_as_it_does_there() {
    let pack = pack_of(&[padded(&noise(1, 20, 20, 9), [1; 4])]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0)).rotation(0.4).scale(1.3, 1.3);
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        for filter in [Filter::Nearest, Filter::Crisp] {
            let [near, far] = [0.0, 2e6].map(|at| {
                stage.draw(Camera::new(99, 99).zoom(2.5).look_at(at + 8.25, at + 17.0), filter, &[sprite.at(at, at)])
            });
            assert_same(&far, &near);
        }
    });
}

#[test]
fn leaving_out_what_is_off_screen_changes_no_pixel() {
    let art = padded(&noise(1, 40, 9, 5), [1; 4]);
    let pack = try_pack(palette(), [(art, options().pivot(-30.0, 4.0))]).unwrap();
    let (plain, mut random) = (Sprite::new(sheet(&pack, 0).frame(0)), fastrand::Rng::with_seed(1));
    let mut scattered = |_| {
        let mut about = |size: f32| (random.f32() - 0.5) * size;
        let sprite = plain.at(about(500.0), about(500.0)).rotation(about(7.0)).scale(about(6.0), about(6.0));
        if about(1.0) > 0.0 { sprite.pivot(about(200.0), about(200.0)).flip_x(true) } else { sprite }
    };
    let sprites: Vec<_> = (0..300).map(&mut scattered).collect();
    // With a group to itself, each sprite is judged alone. With a first one in sight, no group is left out.
    let in_groups =
        |first: Sprite| Vec::from_iter(sprites.iter().flat_map(|&sprite| [vec![first; 63], vec![sprite]].concat()));
    let unseen = plain.opacity(0.0);
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let mut batch = stage.batch(Camera::new(1, 1), &in_groups(unseen.at(1e5, 0.0)));
        for (x, zoom, rotation) in [(0.0, 1.0, 0.0), (150.0, 3.5, 0.7), (-90.0, 0.4, 2.0)] {
            let camera = Camera::new(90, 40).look_at(x, 0.0).zoom(zoom).rotation(rotation);
            batch.set_camera(&stage.renderer, camera);
            assert_same(
                &stage.show(camera.size, &batch),
                &stage.draw(camera, Filter::Crisp, &in_groups(unseen.at(x, 0.0))),
            );
        }
    });
}

#[test]
fn a_sprite_that_a_reload_makes_larger_comes_into_sight() {
    each_gpu(|gpu| {
        let mut pack = pack_of(&[solid(1, 1, RED[0])]);
        let mut stage = gpu.renderer(PLAIN, &pack);
        let mut batch = stage.batch(Camera::new(1, 1), &[Sprite::new(sheet(&pack, 0).frame(0)).at(-50.0, 0.0)]);
        pack.update(pack_of(&[solid(60, 1, RED[0])]));
        stage.renderer.load(&pack).unwrap();
        assert_same(&stage.show([1, 1], &batch), &strip(&[RED[0]]));
        batch.set_camera(&stage.renderer, Camera::new(2, 1));
        assert_same(&stage.show([2, 1], &batch), &strip(&[RED[0]; 2]));
    });
}

#[test]
fn a_nine_slices_border_stays_in_line_between_pixels() {
    let pack = pack_of(&[Image::from_fn(16, 16, |_, y| if y == 1 { Color::WHITE } else { Color::BLACK })]);
    let panel = pack.nine_slice(Sprite::new(sheet(&pack, 0).frame(0)).at(0.0, 0.4), [4; 4], [100.0, 50.0]).unwrap();
    let expected = Image::from_fn(100, 8, |_, y| if y == 1 { Color::WHITE } else { Color::BLACK });
    each_gpu(|gpu| gpu.renderer(PLAIN, &pack).assert_shows(&panel, &expected));
}
