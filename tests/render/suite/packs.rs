use palswap::{Camera, Choice, Color, DrawOrder, Filter, Image, Pack, Palette, Sprite, Tint, convert::Converter};

use crate::{
    api::{Batch, Renderer},
    support::{gpu::*, *},
};

fn grid(colors: &[Color]) -> Pack {
    let mut converter = Converter::new(palette());
    converter.add_image("0", strip(colors), options().grid(1, 1));
    converter.run().unwrap().pack
}

#[test]
fn packs_sort_draw_and_pick_among_each_other_in_one_call() {
    let game = pack_of(&[solid(2, 2, BLUE[0])]);
    let text = "ranges.faction = { source = 'grey', ramps.grey = ['#808080'], ramps.red = ['#ee0000'] }";
    let addon = try_pack(Palette::from_toml(text).unwrap(), [(solid(2, 2, Color::hex(0x808080)), options())]).unwrap();
    let [knight, flag] = [&game, &addon].map(|pack| Sprite::new(sheet(pack, 0).frame(0)));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &game);
        stage.renderer.load(&addon).unwrap();
        let red = stage.renderer.look(faction("red")).unwrap();
        let sprites = [knight.at(2.0, 0.0).layer(2), flag.at(1.0, 0.0).look(red).layer(1), knight.look(red)];
        let (mut order, mut batch) = (DrawOrder::default(), Batch::new(&stage.renderer));
        let sorted = order.by_layer(&sprites);
        batch.prepare(&stage.renderer, Camera::new(4, 1), sorted.clone()).unwrap();
        assert_same(&stage.show([4, 1], &batch), &strip(&[RED[0], Color::hex(0xee0000), BLUE[0], BLUE[0]]));
        assert_eq!(stage.renderer.stats().draw_calls, 1);
        let picked = [0.5, 1.5, 2.5, 4.5].map(|x| stage.renderer.packs().pick(sorted.clone(), [x, 0.5]));
        assert_eq!(picked, [Some(0), Some(1), Some(2), None]);
    });
}

#[test]
fn an_old_batch_never_shows_other_frames_and_removed_frames_outlast_recovery() {
    each_gpu(|gpu| {
        let mut pack = grid(&BLUE);
        let (mut stage, id) = (gpu.renderer(PLAIN, &pack), sheet(&pack, 0));
        let sprites = [0, 1, 2].map(|number| Sprite::new(id.frame(number)).at(number as f32, 0.0));
        let batch = stage.batch(Camera::new(3, 1), &sprites);
        pack.update(grid(&PALE));
        stage.renderer.load(&pack).unwrap();
        stage.renderer.unload(pack.id());
        stage.renderer.load(&grid(&RED)).unwrap();
        stage.renderer.load(&pack).unwrap();
        assert_same(&stage.show([3, 1], &batch), &solid(3, 1, BACKGROUND));

        stage.renderer.recover(&gpu.device, &gpu.queue, &pack).unwrap();
        stage.assert_shows(&sprites, &strip(&[PALE[0], PALE[1], Color::CLEAR]));
        let patched = Sprite::new(sheet(&grid(&PALE), 0).frame(0));
        assert_fails(
            Batch::new(&stage.renderer).prepare(&stage.renderer, Camera::new(1, 1), [patched]),
            &["checksum", "Pack::update"],
        );
    });
}

#[test]
fn each_render_draws_what_the_batch_held_when_it_was_recorded() {
    let pack = grid(&BLUE);
    let sprite = |number: u32| Sprite::new(sheet(&pack, 0).frame(number));
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let (renderer, camera, mut batch) = (&stage.renderer, Camera::new(5, 1), Batch::new(&stage.renderer));
        for _ in 0..3 {
            let picture = stage.record([5, 1], |pass| {
                batch.set_tint(renderer, &Tint::default()).unwrap();
                for number in 0..3 {
                    batch.prepare(renderer, camera, [sprite(number).at(number as f32, 0.0)]).unwrap();
                    renderer.render(&batch, pass);
                }
                batch.set_camera(renderer, camera.look_at(1.0, 0.0));
                renderer.render(&batch, pass);
                batch.set_camera(renderer, camera.look_at(0.0, 0.0));
                batch.set_tint(renderer, &"fill:#ffffff".parse().unwrap()).unwrap();
                renderer.render(&batch, pass);
            });
            assert_same(&picture, &strip(&[BLUE[0], BLUE[1], BLUE[2], BLUE[2], Color::WHITE]));
        }
    });
}

#[test]
fn ranges_with_one_short_hash_are_tinted_apart() {
    let text = "ranges.liquid = { source = 'a', ramps.a = ['#000010'] }\nranges.costarring = { source = 'a', ramps.a = ['#100000'] }";
    let art = strip(&[0x10, 0x100000].map(Color::hex));
    let pack = try_pack(Palette::from_toml(text).unwrap(), [(art, options())]).unwrap();
    let sprite = Sprite::new(sheet(&pack, 0).frame(0)).tint(&"fill:#ffffff,only=costarring".parse().unwrap());
    each_gpu(|gpu| gpu.renderer(PLAIN, &pack).assert_shows(&[sprite], &strip(&[Color::hex(0x10), Color::WHITE])));
}

#[test]
fn a_batch_keeps_a_tint_of_an_unloaded_range_through_recovery() {
    let (game, text) = (grid(&BLUE), "ranges.skirt = { source = 'a', ramps.a = ['#000010'] }");
    let addon = try_pack(Palette::from_toml(text).unwrap(), [(strip(&PALE), options())]).unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &game);
        let mut batch = Batch::new(&stage.renderer);
        stage.renderer.load(&addon).unwrap();
        batch.set_tint(&stage.renderer, &"fill:#ffffff,except=skirt".parse().unwrap()).unwrap();
        stage.renderer.unload(addon.id());
        stage.renderer.recover(&gpu.device, &gpu.queue, &game).unwrap();
        batch.prepare(&stage.renderer, Camera::new(1, 1), [Sprite::new(sheet(&game, 0).frame(0))]).unwrap();
        assert_same(&stage.show([1, 1], &batch), &strip(&[Color::WHITE]));
    });
}

#[test]
fn equal_looks_share_one_row() {
    let pack = grid(&BLUE);
    each_gpu(|gpu| {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, PLAIN, &pack).unwrap();
        let dark = Choice::ramp("skin", "dark");
        let first = renderer.shared_look([faction("red"), dark.clone()]).unwrap();
        assert_eq!(renderer.shared_look([dark, faction("red")]), Ok(first));
        assert_ne!(renderer.shared_look(faction("red")), Ok(first));
        assert_eq!(renderer.stats().looks, 2);
        assert_fails(renderer.edit_look(first, faction("green")), &["shared look"]);
        assert_fails((0..).try_for_each(|_| renderer.look(faction("red")).map(drop)), &["shared_look"]);
    });
}

#[test]
fn art_that_draws_through_links_has_its_colours_tints_and_filters() {
    let images: Vec<_> = (0..40).map(soft_edged).collect();
    let pack = pack_of(&images);
    assert_eq!(pack.info().row_entries, 5, "a colour for each shade");
    each_gpu(|gpu| {
        for format in FORMATS {
            let mut stage = gpu.renderer(format, &pack);
            let red = stage.renderer.look(faction("red")).unwrap();
            for number in [0, 39] {
                let sprite = Sprite::new(sheet(&pack, number).frame(0)).look(red);
                let expected = swapped(&images[number], &BLUE, &RED);
                stage.assert_shows(&[sprite], &expected);
                let tinted = sprite.tint(&"fill:#ffffff,only=skin".parse().unwrap());
                stage.assert_shows(&[tinted], &swapped(&expected, &PALE, &[Color::WHITE; 2]));

                let direct = pack_of(std::slice::from_ref(&expected));
                let zoomed = |stage: &Stage<'_>, sprite: Sprite| {
                    stage.draw(Camera::new(24, 24), Filter::Smooth, &[sprite.scale(1.5, 1.5)])
                };
                let model = zoomed(&gpu.renderer(format, &direct), Sprite::new(sheet(&direct, 0).frame(0)));
                assert_within(&zoomed(&stage, sprite), &model, 1);
            }
        }
    });
}

/// Too many shades and alphas to share an 8-bit table with another.
fn soft_edged(seed: u64) -> Image {
    let (mut random, shades) = (fastrand::Rng::with_seed(seed), [&BLUE[..], &PALE, &[OUTLINE]].concat());
    Image::from_fn(16, 15, |_, _| shades[random.usize(..6)].with_alpha(random.u8(..)))
}
