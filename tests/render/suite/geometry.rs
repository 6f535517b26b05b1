use std::f32::consts::FRAC_PI_2;

use palswap::{Camera, Color, Filter, Image, Sprite};

use crate::{
    api::{Batch, Target, wgpu},
    support::{gpu::*, *},
};

fn part(image: &Image, [left, top, width, height]: [u32; 4]) -> Image {
    Image::from_fn(width, height, |x, y| image[(left + x, top + y)])
}

#[test]
fn flips_pivots_scales_turns_and_crops_land_on_the_right_pixels() {
    let art = padded(&noise(1, 5, 4, 9), [2, 1, 0, 3]);
    let pack = try_pack(palette(), [(art.clone(), options()), (art.clone(), options().pivot(3.0, 2.0))]).unwrap();
    let [sprite, pivoted] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
    let cases = [
        (sprite.at(4.0, 1.0), padded(&art, [4, 1, 1, 1])),
        (pivoted.at(4.0, 3.0), padded(&art, [1, 1, 1, 1])),
        (pivoted.pivot(1.0, 1.0).at(4.0, 3.0), padded(&art, [3, 2, 1, 1])),
        (sprite.flip_x(true), mirrored(&art, true, false)),
        (sprite.flip_y(true), mirrored(&art, false, true)),
        (pivoted.scale(-1.0, 1.0).at(4.0, 2.0), mirrored(&art, true, false)),
        (sprite.scale(3.0, 2.0), Image::from_fn(21, 16, |x, y| art[(x / 3, y / 2)])),
        (sprite.rotation(FRAC_PI_2).at(8.0, 0.0), Image::from_fn(8, 7, |x, y| art[(y, 7 - x)])),
        (sprite.rotation(-FRAC_PI_2).at(0.0, 7.0), Image::from_fn(8, 7, |x, y| art[(6 - y, x)])),
        (sprite.crop(3, 2, 2, 2), padded(&part(&art, [3, 2, 2, 2]), [3, 2, 2, 4])),
        (
            sprite.crop(3, 2, 90, 2).flip_x(true),
            mirrored(&padded(&part(&art, [3, 2, 4, 2]), [3, 2, 0, 4]), true, false),
        ),
        (sprite.crop(3, 2, 0, 2), Image::new(7, 8)),
        (sprite.opacity(0.4), map(&art, |pixel| pixel.with_alpha((f32::from(pixel.a) * 0.4).round() as u8))),
    ];
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        for (sprite, expected) in &cases {
            println!("{sprite:?}");
            stage.assert_shows(&[*sprite], expected);
        }
    });
}

#[test]
fn each_sprite_keeps_its_own_pose_and_crop_as_a_batch_grows_and_shrinks() {
    const SIDE: u32 = 272;
    let art = Image::from_fn(2, 1, |x, _| RED[x as usize]);
    let pack = pack_of(&[art]);
    let plain = Sprite::new(sheet(&pack, 0).frame(0));
    let fill = "fill:#ffffff".parse().unwrap();
    let kinds = [
        (plain, [RED[0], RED[1]]),
        (plain.scale(-1.0, 1.0).pivot(2.0, 0.0), [RED[1], RED[0]]),
        (plain.crop(1, 0, 1, 1), [BACKGROUND, RED[1]]),
        (plain.tint(&fill), [Color::WHITE; 2]),
        (plain.opacity(0.0), [BACKGROUND; 2]),
    ];
    each_gpu(|gpu| {
        let (stage, mut random) = (gpu.renderer(PLAIN, &pack), fastrand::Rng::with_seed(1));
        let mut batch = Batch::new(&stage.renderer);
        // Either side of a group of 64, of a row of 2,048, and of an upload of 65,536.
        for (len, varied) in [(65, 65), (63, 0), (2049, 2049), (SIDE * SIDE, 66_000), (2047, 3), (64, 64), (1, 0)] {
            let chosen: Vec<_> = (0..len).map(|i| kinds[if i < varied { random.usize(..5) } else { 0 }]).collect();
            let sprites = chosen.iter().zip(0..).map(|(kind, i)| kind.0.at((i % SIDE * 2) as f32, (i / SIDE) as f32));
            batch.prepare(&stage.renderer, Camera::new(SIDE * 2, SIDE), sprites).unwrap();
            let expected = Image::from_fn(SIDE * 2, SIDE, |x, y| {
                chosen.get((y * SIDE + x / 2) as usize).map_or(BACKGROUND, |kind| kind.1[x as usize % 2])
            });
            assert_same(&stage.show([SIDE * 2, SIDE], &batch), &expected);
        }
    });
}

#[test]
fn a_static_batch_follows_its_camera_and_picking_agrees_with_the_screen() {
    let art = padded(&map(&noise(2, 12, 9, 3), |pixel| if pixel.a == 0 { pixel } else { Color::WHITE }), [1, 2, 3, 0]);
    let pack =
        try_pack(palette(), [(mirrored(&art, true, true), options()), (art, options().pivot(4.5, 3.0))]).unwrap();
    let sprite = Sprite::new(sheet(&pack, 1).frame(0))
        .at(30.0, 20.0)
        .rotation(0.7)
        .scale(2.5, -1.5)
        .flip_x(true)
        .crop(2, 0, 9, 9);
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let mut batch = stage.batch(Camera::new(1, 1), &[sprite]);
        batch.set_filter(&stage.renderer, Filter::Nearest);
        for camera in [
            Camera::new(91, 80).look_at(28.0, 22.0).zoom(2.0),
            Camera { rotation: 1.0, ..Camera::new(91, 80).look_at(33.0, 20.0).zoom(1.7) },
        ] {
            batch.set_camera(&stage.renderer, camera);
            let (picture, mut hits) = (stage.show(camera.size, &batch), 0);
            for (x, y) in (0..80).flat_map(|y| (0..91).map(move |x| (x, y))) {
                let picks = [[0.45, 0.45], [0.55, 0.45], [0.45, 0.55], [0.55, 0.55]]
                    .map(|[dx, dy]| pack.pick([sprite], camera.to_world([x as f32 + dx, y as f32 + dy])).is_some());
                assert!(picks.contains(&(picture[(x, y)] == Color::WHITE)), "{x},{y}");
                hits += usize::from(picks[0]);
            }
            assert!(hits > 400);
        }
    });
}

#[test]
fn the_far_end_of_a_2048_pixel_sprite_lands_within_a_quarter_pixel() {
    let mut art = Image::new(2048, 8);
    art.paste(&solid(4, 4, Color::WHITE), 2042, 2);
    let pack = pack_of(&[art]);
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        stage.background = Color::BLACK;
        for (angle, scale) in [(0.3217f64, 1.0003f64), (2.5001, 0.9871), (-1.0, 1.2345)] {
            let center = [
                (2044.0 * angle.cos() - 4.0 * angle.sin()) * scale,
                (2044.0 * angle.sin() + 4.0 * angle.cos()) * scale,
            ];
            let sprite = Sprite::new(sheet(&pack, 0).frame(0)).rotation(angle as f32).scale(scale as f32, scale as f32);
            let picture =
                stage.draw(Camera::new(16, 16).look_at(center[0] as f32, center[1] as f32), Filter::Smooth, &[sprite]);
            let sum = |weigh: fn(usize) -> f64| {
                picture.pixels().iter().enumerate().map(|(at, pixel)| weigh(at) * f64::from(pixel.r)).sum::<f64>()
            };
            let (x, y) =
                (sum(|at| (at % 16) as f64 + 0.5) / sum(|_| 1.0), sum(|at| (at / 16) as f64 + 0.5) / sum(|_| 1.0));
            assert!((x - 8.0).hypot(y - 8.0) < 0.25, "{x},{y}");
        }
    });
}

#[test]
fn a_nine_slice_keeps_its_corners_and_stretches_the_rest() {
    let art =
        Image::from_fn(6, 5, |x, y| distinct(([0, 1, 2, 2, 2, 3][x as usize] * 10 + [0, 1, 1, 2, 3][y as usize]) * 5));
    let pack = try_pack(palette(), [(art.clone(), options().pivot(3.0, 3.0))]).unwrap();
    let panel =
        pack.nine_slice(Sprite::new(sheet(&pack, 0).frame(0)).at(1.0, 2.0), [2, 1, 1, 2], [20.0, 12.0]).unwrap();
    let expected = Image::from_fn(20, 12, |x, y| {
        art[(if x == 19 { 5 } else { x.min(2) }, if y >= 10 { y - 7 } else { y.min(1) })]
    });
    each_gpu(|gpu| gpu.renderer(PLAIN, &pack).assert_shows(&panel, &padded(&expected, [1, 2, 2, 2])));
}

#[test]
fn depth_decides_over_order_and_transparent_pixels_write_none() {
    let pack = pack_of(&[strip(&[RED[0], Color::CLEAR, RED[0]]), strip(&GREEN)]);
    let depth_stencil = Some(wgpu::DepthStencilState {
        format: wgpu::TextureFormat::Depth24Plus,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    });
    let [near, far] =
        [(0, 0.25), (1, 0.5)].map(|(number, depth)| Sprite::new(sheet(&pack, number).frame(0)).depth(depth));
    each_gpu(|gpu| {
        for samples in [1, 4] {
            let stage = gpu.renderer(Target { format: SRGB, samples, depth_stencil: depth_stencil.clone() }, &pack);
            // At equal depths the first wins, so a crowd can be drawn front to back.
            for sprites in [[near, far], [far, near], [near.depth(0.0), far.depth(0.0)]] {
                stage.assert_shows(&sprites, &strip(&[RED[0], GREEN[1], RED[0]]));
            }
        }
    });
}
