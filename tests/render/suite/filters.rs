use palswap::{Camera, Color, Filter, Image, Sprite};

use crate::{
    api::Target,
    support::{gpu::*, *},
};

const FILTERS: [Filter; 3] = [Filter::Nearest, Filter::Crisp, Filter::Smooth];

/// A camera whose screen position is the world's times `zoom`.
fn from_origin(size: [u32; 2], zoom: f32) -> Camera {
    Camera::new(size[0], size[1]).zoom(zoom).look_at((size[0] / 2) as f32 / zoom, (size[1] / 2) as f32 / zoom)
}

/// The mean of `art` over a square, by the area that each texel has in it.
fn mean(canvas: &Canvas, art: &Image, center: [f64; 2], side: f64) -> [f64; 4] {
    let share = |texel: u32, axis: usize| {
        ((f64::from(texel) + 1.0).min(center[axis] + side / 2.0) - f64::from(texel).max(center[axis] - side / 2.0))
            .max(0.0)
            / side
    };
    let mut sum = [0.0; 4];
    for (x, y) in (0..art.height()).filter(|&y| share(y, 1) > 0.0).flat_map(|y| (0..art.width()).map(move |x| (x, y))) {
        sum.iter_mut()
            .zip(canvas.premultiplied(art[(x, y)]))
            .for_each(|(sum, channel)| *sum += channel * share(x, 0) * share(y, 1));
    }
    sum
}

#[test]
fn crisp_and_smooth_are_the_mean_over_each_pixel_in_the_targets_space() {
    let art = padded(&noise(3, 24, 20, 12), [1; 4]);
    let (pack, red) = (pack_of(std::slice::from_ref(&art)), swapped(&art, &BLUE, &RED));
    each_gpu(|gpu| {
        for format in FORMATS {
            let mut stage = gpu.renderer(format, &pack);
            let look = stage.renderer.look(faction("red")).unwrap();
            for (filter, scale, angle) in [Filter::Crisp, Filter::Smooth].into_iter().flat_map(|filter| {
                [(4.25, 0.0), (2.75, 0.0), (1.0, 0.0), (0.625, 0.0), (0.125, 0.0), (1.5, std::f64::consts::FRAC_PI_8)]
                    .map(|(scale, angle)| (filter, scale, angle))
            }) {
                let sprite = Sprite::new(sheet(&pack, 0).frame(0))
                    .look(look)
                    .at(14.25, 2.5)
                    .scale(scale as f32, scale as f32)
                    .rotation(angle as f32);
                let side = if filter == Filter::Smooth { f64::max(1.0 / scale, 1.0) } else { 1.0 / scale };
                let mut canvas = stage.canvas([90, 70]);
                canvas.blend(|canvas, x, y| {
                    let [left, top] = if (filter, scale) == (Filter::Crisp, 1.0) { [14.0, 2.0] } else { [14.25, 2.5] };
                    let (x, y) = (f64::from(x) + 0.5 - left, f64::from(y) + 0.5 - top);
                    mean(
                        canvas,
                        &red,
                        [(x * angle.cos() + y * angle.sin()) / scale, (y * angle.cos() - x * angle.sin()) / scale],
                        side,
                    )
                });
                println!("{format:?} {filter:?} {scale} {angle}");
                assert_within(&stage.draw(Camera::new(90, 70), filter, &[sprite]), &canvas.image(), 1);
            }
        }
    });
}

#[test]
fn crisp_is_nearest_at_whole_scales_even_in_a_batch_that_needs_filtering() {
    let pack = pack_of(&[padded(&noise(1, 20, 20, 30), [2, 0, 0, 3])]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    let sprites = [sprite.at(1.0, 2.0), sprite.scale(2.0, 3.0).at(20.0, 0.0), sprite.rotation(0.5).at(-900.0, 0.0)];
    each_gpu(|gpu| {
        for (samples, zoom) in [(1, 1.0), (1, 3.0), (4, 2.0)] {
            let (stage, camera) =
                (gpu.renderer(Target { samples, ..SRGB.into() }, &pack), from_origin([201, 220], zoom));
            // Blending may round a translucent pixel either way.
            assert_within(
                &stage.draw(camera, Filter::Crisp, &sprites),
                &stage.draw(camera, Filter::Nearest, &sprites),
                1,
            );
        }
    });
}

#[test]
fn filtering_never_shows_the_colour_of_an_index_in_between() {
    let [red, green, blue] = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    // The first sheet fixes the order of the indices that the second shares.
    let pack = pack_of(&[
        strip(&[red, green, blue, green, red]),
        Image::from_fn(6, 6, |x, y| if (x + y) % 2 == 0 { red } else { blue }),
    ]);
    assert_eq!(pack.info().fixed_entries, 4);
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(SRGB, &pack);
        stage.background = Color::BLACK;
        for filter in FILTERS {
            let picture = stage.draw(from_origin([48, 48], 7.3), filter, &[Sprite::new(sheet(&pack, 1).frame(0))]);
            assert!(picture.pixels().iter().all(|pixel| pixel.g == 0));
            assert_eq!(picture.pixels().iter().any(|pixel| pixel.r > 0 && pixel.b > 0), filter != Filter::Nearest);
        }
    });
}

#[test]
fn neighbours_in_the_atlas_never_bleed_and_no_row_is_lost() {
    let row_color = |y: u32| Color::rgba(0, 60 + y as u8 * 25, 0, 255);
    let ring = |x: u32, y: u32| Color::rgba(255, 0, 255 - (x / 8 + y / 8 * 3) as u8, 255);
    let art = Image::from_fn(24, 24, |x, y| if (x / 8, y / 8) == (1, 1) { row_color(y - 8) } else { ring(x, y) });
    let pack = try_pack(palette(), [(art, options().grid(8, 8))]).unwrap();
    each_gpu(|gpu| {
        for samples in [1, 4] {
            let mut stage = gpu.renderer(Target { samples, ..PLAIN.into() }, &pack);
            stage.background = Color::BLACK;
            for (filter, zoom, offset) in
                FILTERS.into_iter().flat_map(|filter| [(filter, 2.9, 0.5), (filter, 2.9, 0.0), (filter, 1.0, 0.5)])
            {
                let sprite = Sprite::new(sheet(&pack, 0).frame(4)).at(1.0 + offset / zoom, 1.0 + offset / zoom);
                let picture = stage.draw(from_origin([32, 32], zoom), filter, &[sprite]);
                assert!(picture.pixels().iter().all(|pixel| pixel.r == 0 && pixel.b == 0));
                if filter == Filter::Nearest && (samples == 1 || zoom > 1.0) || filter == Filter::Crisp && zoom > 1.0 {
                    assert!(
                        (0..8).all(|row| picture.pixels().contains(&row_color(row))),
                        "{filter:?} {zoom} {offset} {samples}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_zoomed_out_checker_holds_its_mean_in_every_team() {
    let pack = pack_of(&[Image::from_fn(128, 128, |x, y| if (x + y) % 2 == 0 { BLUE[2] } else { OUTLINE })]);
    each_gpu(|gpu| {
        for format in [PLAIN, SRGB] {
            let mut stage = gpu.renderer(format, &pack);
            for (ramp, shade) in [("blue", BLUE[2]), ("red", RED[2]), ("green", GREEN[2])] {
                let sprite = Sprite::new(sheet(&pack, 0).frame(0)).look(stage.renderer.look(faction(ramp)).unwrap());
                let mut canvas = stage.canvas([8, 8]);
                canvas.blend(|canvas, _, _| {
                    std::array::from_fn(|i| (canvas.premultiplied(shade)[i] + canvas.premultiplied(OUTLINE)[i]) / 2.0)
                });
                for (zoom, step) in
                    [0.25, 0.125].into_iter().flat_map(|zoom| (0..10u8).map(move |step| (zoom, f32::from(step))))
                {
                    let camera = Camera::new(8, 8).zoom(zoom).look_at(60.0 + step * 0.1 / zoom, 64.3);
                    assert_within(&stage.draw(camera, Filter::Crisp, &[sprite]), &canvas.image(), 1);
                }
            }
        }
    });
}

#[test]
fn white_art_on_white_has_no_fringe() {
    let pack =
        pack_of(&[map(&noise(1, 16, 16, 2), |pixel| if pixel.a == 255 { Color::WHITE } else { pixel.with_alpha(0) })]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0)).at(10.3, 0.2).rotation(0.4);
    each_gpu(|gpu| {
        for format in FORMATS {
            let mut stage = gpu.renderer(format, &pack);
            stage.background = Color::WHITE;
            assert_same(
                &stage.draw(from_origin([64, 64], 2.3), Filter::Smooth, &[sprite]),
                &solid(64, 64, Color::WHITE),
            );
        }
    });
}

#[test]
fn adjacent_tiles_show_no_seam_under_any_filter_or_zoom() {
    let pack = pack_of(&[solid(16, 16, GREEN[1])]);
    let tile = Sprite::new(sheet(&pack, 0).frame(0));
    let tiles: Vec<_> =
        (0..1600u16).map(|i| tile.at(f32::from(i % 40) * 16.0, f32::from(i / 40) * 16.0).flip_x(i % 3 == 0)).collect();
    each_gpu(|gpu| {
        for samples in [1, 4] {
            let stage = gpu.renderer(Target { samples, ..SRGB.into() }, &pack);
            for (filter, zoom) in FILTERS
                .into_iter()
                .flat_map(|filter| [0.125, 0.31, 0.77, 1.0, 1.5, 2.9, 7.3].map(|zoom| (filter, zoom)))
            {
                for rotation in [0.0, 0.3] {
                    let camera = Camera { rotation, ..Camera::new(48, 48).zoom(zoom).look_at(320.5, 319.37) };
                    assert_same(&stage.draw(camera, filter, &tiles), &solid(48, 48, GREEN[1]));
                }
            }
        }
    });
}
