//! Tiles meet with no seam, and everything else moves with no flicker.

use palswap::{Camera, Color, Filter, Image, Pack, Sprite};

use crate::{
    api::Target,
    support::{gpu::*, *},
};

const GREY: Color = Color::hex(0xc8c8c8);
const SIZE: [u32; 2] = [40, 40];

fn shape(width: u32, height: u32, color: Color, is_inside: impl Fn(f32, f32) -> bool) -> Image {
    let from_middle = |at: u32, side: u32| (at as f32 + 0.5 - side as f32 / 2.0).abs();
    Image::from_fn(width, height, |x, y| {
        if is_inside(from_middle(x, width), from_middle(y, height)) { color } else { Color::CLEAR }
    })
}

/// Each with the step along a row, and the step to the next row, which is shifted by half.
fn tiles(color: Color) -> [(Image, [f32; 2]); 7] {
    let diamond = shape(32, 16, color, |x, y| x + y * 2.0 < 16.0);
    let planted = |ground: &Image| {
        let mut tile = padded(ground, [0, 20, 0, 0]);
        tile.paste(&solid(3, 22, color), 14, 2);
        tile
    };
    [
        (planted(&diamond), [32.0, 8.0]),
        (planted(&solid(32, 32, color)), [32.0, 32.0]),
        (padded(&solid(16, 16, color), [0, 16, 0, 0]), [16.0, 16.0]),
        (padded(&diamond, [0, 16, 0, 0]), [32.0, 8.0]),
        (diamond, [32.0, 8.0]),
        (shape(32, 32, color, |x, y| x + y * 2.0 < 32.0), [32.0, 24.0]),
        (shape(32, 32, color, |x, y| x * 2.0 + y < 32.0), [48.0, 16.0]),
    ]
}

fn map_of(pack: &Pack, [across, down]: [f32; 2], radius: f32) -> Vec<Sprite> {
    let ([columns, rows], mut sprites) = ([across, down].map(|step| (radius / step) as i32 + 4), Vec::new());
    for (column, row) in (-rows..rows).flat_map(|row| (-columns..columns).map(move |column| (column, row))) {
        let x = (column as f32 + (row & 1) as f32 / 2.0) * across;
        sprites.push(Sprite::new(sheet(pack, 0).frame(0)).at(x, row as f32 * down).flip_x(column % 3 == 0));
    }
    sprites
}

#[test]
fn isometric_hexagonal_and_planted_tiles_show_no_seam() {
    each_gpu(|gpu| {
        for ((tile, steps), samples) in tiles(GREY).into_iter().zip([1, 4].into_iter().cycle()) {
            let pack = pack_of(&[tile]);
            let stage = Stage { background: Color::BLACK, ..gpu.renderer(Target { samples, ..SRGB.into() }, &pack) };
            for zoom in [7.3, 2.0, 1.5, 1.0, 0.77, 0.5, 0.25, 0.11, 1.0 / 32.0] {
                let sprites = map_of(&pack, steps, 30.0 / zoom);
                for (filter, x, rotation) in [
                    (Filter::Crisp, 0.0, 0.0),
                    (Filter::Crisp, 3.37, 0.0),
                    (Filter::Crisp, 0.5, 0.3),
                    (Filter::Smooth, 0.5, 0.0),
                ] {
                    println!("{steps:?} {zoom} {filter:?} {x} {rotation}");
                    let camera = Camera::new(SIZE[0], SIZE[1]).zoom(zoom).look_at(x, x * 3.0).rotation(rotation);
                    assert_within(&stage.draw(camera, filter, &sprites), &solid(SIZE[0], SIZE[1], GREY), 1);
                }
            }
        }
    });
}

#[test]
fn translucent_isometric_tiles_never_overlap() {
    let water = GREY.with_alpha(128);
    let [.., (diamond, steps), _, _] = tiles(water);
    let pack = pack_of(&[diamond]);
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        let mut canvas = stage.canvas(SIZE);
        canvas.draw(&solid(SIZE[0], SIZE[1], water), 0, 0);
        for (zoom, x) in [(1.5, 0.0), (1.5, 0.37), (0.5, 0.0), (0.3, 1.1)] {
            let camera = Camera::new(SIZE[0], SIZE[1]).zoom(zoom).look_at(x, 0.0);
            assert_within(&stage.draw(camera, Filter::Crisp, &map_of(&pack, steps, 100.0)), &canvas.image(), 2);
        }
    });
}

#[test]
fn a_turned_nine_slice_shows_no_seam() {
    let pack = pack_of(&[solid(12, 12, GREY)]);
    each_gpu(|gpu| {
        let stage = Stage { background: Color::BLACK, ..gpu.renderer(SRGB, &pack) };
        for (step, zoom) in (1..20u8).map(f32::from).zip([1.0, 2.6, 0.7, 0.3].into_iter().cycle()) {
            let sprite = Sprite::new(sheet(&pack, 0).frame(0)).rotation(step * 0.33);
            let panel = pack.nine_slice(sprite, [5; 4], [300.0, 41.5]).unwrap();
            let camera = Camera::new(700, 700).zoom(zoom).look_at(step * 0.13, 0.0);
            let (picture, (sin, cos)) = (stage.draw(camera, Filter::Crisp, &panel), sprite.get_rotation().sin_cos());
            for (x, y) in (0..700).flat_map(|y| (0..700).map(move |x| (x, y))) {
                let [across, down] = camera.to_world([x as f32 + 0.5, y as f32 + 0.5]);
                let [along, aside] = [across * cos + down * sin, down * cos - across * sin];
                if along.min(aside).min(300.0 - along).min(41.5 - aside) * zoom > 0.6 {
                    assert!(gap(picture[(x, y)], GREY) <= 1, "{x},{y} is {} at step {step}", picture[(x, y)]);
                }
            }
        }
    });
}

#[test]
fn small_tiles_meet_a_large_one_with_no_seam() {
    let pack = pack_of(&[solid(64, 64, GREY), solid(8, 8, GREY)]);
    let [large, small] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
    let sprites = Vec::from_iter((0..64u8).map(|i| small.at(f32::from(i % 8) * 8.0, f32::from(i / 8) * 8.0 - 32.0)));
    let sprites = [&sprites[..], &[large.at(-64.0, -32.0)]].concat();
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        for step in 0..40u8 {
            let camera = Camera::new(60, 60).zoom(1.7).rotation(f32::from(step) * 0.17);
            assert_same(&stage.draw(camera.look_at(0.3, 0.0), Filter::Crisp, &sprites), &solid(60, 60, GREY));
        }
    });
}

#[test]
fn a_road_that_crosses_its_tile_shows_no_seam() {
    let pack = pack_of(&[padded(&solid(32, 10, GREY), [0, 11, 0, 11])]);
    let road = Vec::from_iter((-3..3i8).map(|i| Sprite::new(sheet(&pack, 0).frame(0)).at(f32::from(i) * 32.0, -16.0)));
    each_gpu(|gpu| {
        let stage = gpu.renderer(SRGB, &pack);
        for zoom in [0.45, 0.7, 1.3] {
            let camera = Camera::new(60, 2).zoom(zoom).look_at(0.4, 0.0);
            assert_same(&stage.draw(camera, Filter::Crisp, &road), &solid(60, 2, GREY));
        }
    });
}

#[test]
fn thin_and_round_art_that_touches_its_frame_keeps_its_light_as_it_moves() {
    let white = |width, height| solid(width, height, Color::WHITE);
    let mut hollow = white(40, 40);
    hollow.paste(&Image::new(38, 38), 1, 1);
    let arts = [
        padded(&white(1, 16), [0, 0, 15, 0]),
        padded(&white(16, 2), [0, 14, 0, 0]),
        white(1, 16),
        white(30, 3),
        white(2, 2),
        hollow,
        padded(&shape(32, 16, Color::WHITE, |x, y| x + y * 2.0 < 16.0), [1; 4]),
        shape(16, 16, Color::WHITE, |x, y| x.hypot(y) < 8.0),
    ];
    let pack = pack_of(&arts);
    each_gpu(|gpu| {
        let stage = Stage { background: Color::CLEAR, ..gpu.renderer(PLAIN, &pack) };
        for (number, art) in arts.iter().enumerate() {
            let texels = art.pixels().iter().filter(|pixel| pixel.a > 0).count() as f32;
            for (zoom, step) in [1.5, 0.6, 0.3].into_iter().flat_map(|zoom| (0..7u8).map(move |step| (zoom, step))) {
                let shift = f32::from(step) / 7.0 / zoom;
                let sprite = Sprite::new(sheet(&pack, number).frame(0)).at(shift, shift * 2.0);
                let picture = stage.draw(Camera::new(140, 140).zoom(zoom).look_at(0.0, 0.0), Filter::Crisp, &[sprite]);
                let light: f32 = picture.pixels().iter().map(|pixel| f32::from(pixel.r) / 255.0).sum();
                let share = light / (texels * zoom * zoom);
                assert!((share - 1.0).abs() < 0.05, "art {number} has {share} of its light at zoom {zoom}");
            }
        }
    });
}

#[test]
fn a_squashed_block_and_a_turned_speck_keep_their_light() {
    let pack = pack_of(&[solid(16, 16, Color::WHITE), padded(&solid(20, 12, Color::WHITE), [3; 4])]);
    let [block, speck] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
    each_gpu(|gpu| {
        let stage = Stage { background: Color::CLEAR, ..gpu.renderer(PLAIN, &pack) };
        for (sprite, texels, zoom, rotation) in [
            (block.scale(2.5, 0.125), 80.0, 0.3, 0.0),
            (speck.rotation(0.7), 240.0, 1.0 / 32.0, 0.0),
            (speck, 240.0, 0.06, 2.0),
        ] {
            for step in (0..12u8).map(|step| f32::from(step) / 12.0 / zoom) {
                let camera = Camera::new(40, 40).zoom(zoom).look_at(step, step * 2.3).rotation(rotation);
                let picture = stage.draw(camera, Filter::Crisp, &[sprite]);
                let light: f32 = picture.pixels().iter().map(|pixel| f32::from(pixel.r) / 255.0).sum();
                assert!((light / (texels * zoom * zoom) - 1.0).abs() < 0.05, "{light} at zoom {zoom}");
            }
        }
    });
}
