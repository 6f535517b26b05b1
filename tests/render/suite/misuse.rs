use palswap::{Camera, Choice, Color, Filter, Image, LookId, Palette, Scheme, Sprite, limits};

use crate::{
    api::{Batch, Offscreen, Renderer, Target, wgpu},
    support::{gpu::*, *},
};

#[test]
fn bad_sprites_are_named_and_leave_the_batch_empty() {
    let (pack, other) = (pack_of(&[strip(&BLUE)]), pack_of(&[strip(&PALE)]));
    let [good, foreign] = [&pack, &other].map(|pack| Sprite::new(sheet(pack, 0).frame(0)));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let stale = stage.renderer.look(faction("red")).unwrap();
        stage.renderer.release_look(stale).unwrap();
        stage.renderer.look(faction("green")).unwrap();
        let anothers = gpu.renderer(PLAIN, &pack).renderer.look(faction("red")).unwrap();
        let cases = [
            ([good, good.look(stale)], ["sprite 1", "released"]),
            ([good, good.look(anothers)], ["sprite 1", "another renderer"]),
            ([good, foreign], ["sprite 1", "not loaded"]),
            ([good, good.frame(sheet(&pack, 0).frame(1))], ["sprite 1", "no frame 1"]),
            ([good, good.tint(&"fill:#ffffff,only=hair".parse().unwrap())], ["sprite 1", "faction, skin"]),
        ];
        for (sprites, message) in cases {
            let mut batch = stage.batch(Camera::new(3, 1), &[good]);
            assert_fails(batch.prepare(&stage.renderer, Camera::new(3, 1), sprites), &message);
            assert_same(&stage.show([3, 1], &batch), &solid(3, 1, BACKGROUND));
        }
        assert_fails(stage.renderer.release_look(stale), &["released"]);
        assert_fails(stage.renderer.edit_look(LookId::default(), faction("red")), &["default look"]);
        assert_fails(stage.renderer.look(faction("rde")), &["`rde`", "did you mean `red`"]);
        assert_fails(stage.renderer.look(Choice::colors("faction", [OUTLINE])), &["3 colours"]);
        assert_fails(
            stage.renderer.set_scheme(Scheme::default().replace(faction("red"), faction("pink"))),
            &["`pink`"],
        );
        assert_fails(
            Batch::new(&stage.renderer).set_tint(&stage.renderer, &"desaturate,only=skn".parse().unwrap()),
            &["`skin`"],
        );
    });
}

#[test]
fn what_is_nowhere_draws_nothing_and_spares_the_rest() {
    let pack = pack_of(&[strip(&BLUE), Image::new(4, 4)]);
    let good = Sprite::new(sheet(&pack, 0).frame(0));
    let odd = [
        good.at(f32::NAN, 0.0),
        good.at(0.0, f32::INFINITY),
        good.scale(f32::NAN, 1.0),
        good.scale(0.0, 0.0),
        good.pivot(f32::NAN, 0.0),
        good.at(1e30, 1e30),
    ];
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        for filter in [Filter::Nearest, Filter::Smooth] {
            let sprites = [&odd[..], &[Sprite::new(sheet(&pack, 1).frame(0)), good.at(0.0, 1.0)]].concat();
            let picture = stage.draw(Camera::new(3, 2), filter, &sprites);
            assert_eq!(picture.pixels(), [[BACKGROUND; 3], BLUE].concat());
        }
        let nothing = solid(3, 1, BACKGROUND);
        assert_same(&stage.show([3, 1], &Batch::new(&stage.renderer)), &nothing);
        assert_same(&stage.show([3, 1], &stage.batch(Camera::new(3, 1), &[])), &nothing);
        for camera in [Camera::new(0, 0), Camera::new(3, 1).zoom(0.0), Camera::new(3, 1).zoom(f32::NAN)] {
            assert_same(&stage.show([3, 1], &stage.batch(camera, &[good])), &nothing);
        }
    });
}

#[test]
fn limits_of_the_device_and_the_batch_are_errors() {
    let pack = pack_of(&[strip(&BLUE)]);
    let colorful = Image::from_fn(2200, 2000, |x, y| distinct((y * 2200 + x) as usize));
    let colorful = try_pack(Palette::default(), [(colorful, options().grid(200, 200))]).unwrap();
    let long_row = Image::from_fn(255, 3, |x, y| BLUE[y as usize].with_alpha(x as u8 + 1));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        assert_fails(stage.renderer.load(&colorful), &["limit", "palette texture"]);
        let endless = std::iter::repeat(Sprite::new(sheet(&pack, 0).frame(0)));
        assert_fails(
            Batch::new(&stage.renderer).prepare(&stage.renderer, Camera::new(1, 1), endless),
            &[&limits::SPRITES.to_string()],
        );

        stage.renderer.load(&pack_of(std::slice::from_ref(&long_row))).unwrap();
        let added = (0..).take_while(|_| stage.renderer.look(faction("red")).is_ok()).count();
        assert_eq!(added, (2048 * 2048 - 1) / (3 + 765) - 2, "all rows but the ranges' and the default look's");
        stage.assert_shows(&[Sprite::new(sheet(&pack, 0).frame(0))], &strip(&BLUE));
        assert_eq!(stage.renderer.stats().looks, added);

        let offscreen = Offscreen { device: gpu.device.clone(), queue: gpu.queue.clone() };
        assert_fails(offscreen.render([0, 4], Color::CLEAR, |_| ()), &["no pixels"]);
        assert_fails(offscreen.render([4096, 4], Color::CLEAR, |_| ()), &["2048"]);
        for target in [
            wgpu::TextureFormat::R8Uint.into(),
            Target { samples: 3, ..PLAIN.into() },
            Target { samples: 16, ..PLAIN.into() },
        ] {
            assert_fails(Renderer::new(&gpu.device, &gpu.queue, target, &pack), &["target"]);
        }
    });
}

#[test]
fn a_million_sprites_draw_from_an_iterator_of_unknown_length() {
    let pack = pack_of(&[strip(&[RED[1]])]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let sprites = (0..=1_000_000).filter(|&i| i > 0).map(|i| sprite.at(1e6 - i as f32, 0.0));
        let mut batch = Batch::new(&stage.renderer);
        batch.prepare(&stage.renderer, Camera::new(2, 1), sprites).unwrap();
        assert_eq!(batch.len(), 1_000_000);
        assert_same(&stage.show([2, 1], &batch), &strip(&[RED[1]; 2]));
    });
}
