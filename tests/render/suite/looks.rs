use palswap::{Camera, Choice, Color, Deficiency, Look, LookId, Pack, Palette, Scheme, Sprite};

use crate::{
    api::{Batch, Renderer, wgpu},
    support::{gpu::*, *},
};

fn numbered(number: usize) -> [Color; 3] {
    [0, 1, 2].map(|shade| distinct(number * 3 + shade))
}

fn blue_strip() -> (Pack, Sprite) {
    let pack = pack_of(&[strip(&BLUE)]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    (pack, sprite)
}

#[test]
fn each_of_3_7_257_and_65536_looks_has_its_own_colours() {
    let (pack, sprite) = blue_strip();
    each_gpu(|gpu| {
        for count in [3, 7, 257, 65_536] {
            let mut stage = gpu.renderer(PLAIN, &pack);
            let mut add = |i: usize| {
                let look = stage.renderer.look(Choice::colors("faction", numbered(i))).unwrap();
                sprite.look(look).at((i % 256 * 3) as f32, (i / 256) as f32)
            };
            let sprites: Vec<_> = (0..count).map(&mut add).collect();
            let color = |x, y| Some((y * 768 + x) as usize).filter(|&at| at < count * 3).map_or(Color::CLEAR, distinct);
            stage.assert_shows(&sprites, &palswap::Image::from_fn(768, count.div_ceil(256) as u32, color));
        }
    });
}

#[test]
fn an_old_batch_survives_growth_and_shows_edits() {
    let (pack, sprite) = blue_strip();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let look = stage.renderer.look(faction("red")).unwrap();
        let batch = stage.batch(Camera::new(3, 1), &[sprite.look(look)]);
        assert_same(&stage.show([3, 1], &batch), &strip(&RED));

        let before = stage.renderer.stats().texture_bytes;
        (0..5000).for_each(|i| _ = stage.renderer.look(Choice::colors("faction", numbered(i))).unwrap());
        assert_same(&stage.show([3, 1], &batch), &strip(&RED));
        let grown = stage.renderer.stats();
        assert!(grown.texture_bytes > before);

        stage.renderer.edit_look(look, faction("green")).unwrap();
        assert_same(&stage.show([3, 1], &batch), &strip(&GREEN));
        assert_eq!(stage.renderer.stats().palette_bytes_uploaded - grown.palette_bytes_uploaded, 3 * 4, "one row");
    });
}

#[test]
fn two_views_in_one_submit_keep_their_cameras_and_a_released_look() {
    let (pack, sprite) = blue_strip();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let red = stage.renderer.look(faction("red")).unwrap();
        let world = stage.batch(Camera::new(6, 1), &[sprite.look(red)]);
        stage.renderer.release_look(red).unwrap();
        let green = stage.renderer.look(faction("green")).unwrap();
        let minimap = stage.batch(Camera::new(6, 1).look_at(0.0, 0.0), &[sprite.look(green)]);
        let picture =
            stage.record([6, 1], |pass| [&world, &minimap].iter().for_each(|batch| stage.renderer.render(batch, pass)));
        assert_same(&picture, &strip(&[RED, GREEN].concat()));
    });
}

#[test]
fn a_row_is_not_reused_while_a_dropped_batch_waits_for_its_submit() {
    let (pack, sprite) = blue_strip();
    each_gpu(|gpu| {
        let stage = gpu.renderer(PLAIN, &pack);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, PLAIN, &pack).unwrap();
        // Spare rows, so that the texture is not replaced in the middle.
        (0..100).for_each(|_| _ = renderer.look(Look::default()));
        let picture = stage.record([6, 1], |pass| {
            for (ramp, x) in [("red", 0.0), ("green", 3.0)] {
                let (look, mut batch) = (renderer.look(faction(ramp)).unwrap(), Batch::new(&renderer));
                batch.prepare(&renderer, Camera::new(6, 1), [sprite.look(look).at(x, 0.0)]).unwrap();
                renderer.render(&batch, pass);
                renderer.release_look(look).unwrap();
            }
        });
        assert_same(&picture, &strip(&[RED, GREEN].concat()));
    });
}

#[test]
#[cfg_attr(target_vendor = "apple", ignore = "Metal has no allocator report")]
fn sixty_four_teams_add_only_palette_rows_to_the_allocator_report() {
    let pack = pack_of(&[noise(1, 700, 700, 100)]);
    let gpu = Gpu::open(if cfg!(target_os = "linux") { wgpu::Backends::VULKAN } else { wgpu::Backends::PRIMARY });
    let mut stage = gpu.renderer(PLAIN, &pack);
    let measure = |stage: &Stage<'_>| {
        stage.renderer.stats();
        stage.record([1, 1], |_| ());
        let allocations = gpu
            .device
            .generate_allocator_report()?
            .allocations
            .into_iter()
            .filter(|allocation| allocation.name.starts_with("palswap"));
        Some(
            allocations
                .map(|allocation| (allocation.name, allocation.size))
                .collect::<std::collections::BTreeMap<_, _>>(),
        )
    };
    let mut one = measure(&stage).unwrap();
    assert_eq!(stage.renderer.stats().texture_bytes, Renderer::texture_bytes(&pack));
    (1..64).for_each(|i| _ = stage.renderer.look(Choice::colors("faction", numbered(i))).unwrap());
    let mut many = measure(&stage).unwrap();

    let added = many.remove("palswap palette").unwrap() - one.remove("palswap palette").unwrap();
    assert!(one["palswap atlas"] >= 700 * 700);
    assert!(one.keys().eq(many.keys()));
    assert!(["palswap atlas", "palswap frames"].iter().all(|&name| one[name] == many[name]));
    // Drivers pad a texture to a few lines, or on some cards to 64 KiB.
    let rows = 96 * pack.info().row_entries as u64 * 4;
    assert!(
        added <= rows * 4 + if gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1024 } else { 1 << 17 },
        "{added} bytes"
    );
}

#[test]
fn looks_apply_across_packs_by_name_and_packs_can_be_dropped() {
    let (game, knight) = blue_strip();
    let text = "ranges.faction = { source = 'grey', ramps.grey = ['#808080'], ramps.red = ['#ee0000'] }";
    let addon = try_pack(Palette::from_toml(text).unwrap(), [(strip(&[Color::hex(0x808080)]), options())]).unwrap();
    let flag = Sprite::new(sheet(&addon, 0).frame(0));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &game);
        let [red, green] = ["red", "green"].map(|ramp| stage.renderer.look(faction(ramp)).unwrap());
        let alone = stage.renderer.stats().texture_bytes;
        stage.renderer.load(&addon).unwrap();
        stage.assert_shows(
            &[flag.look(red), flag.look(green).at(1.0, 0.0)],
            &strip(&[0xee0000, 0x808080].map(Color::hex)),
        );

        let batch = stage.batch(Camera::new(1, 1), &[flag]);
        stage.renderer.unload(addon.id());
        assert_eq!(stage.renderer.stats().texture_bytes, alone);
        assert_same(&stage.show([1, 1], &batch), &strip(&[BACKGROUND]));
        stage.assert_shows(&[knight.look(red)], &strip(&RED));
    });
}

#[test]
fn a_scheme_changes_a_prepared_batch() {
    let pack = pack_of(&[strip(&[BLUE[1], OUTLINE, Color::hex(0xff0000)])]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let red = stage.renderer.look(faction("red")).unwrap();
        let batch = stage.batch(Camera::new(4, 1), &[sprite.at(1.0, 0.0), sprite.look(red).crop(0, 0, 1, 1)]);
        let original = stage.show([4, 1], &batch);
        let bytes = stage.renderer.stats().texture_bytes;

        let traded =
            Scheme::default().replace(faction("red"), faction("blue")).replace(faction("blue"), faction("green"));
        stage.renderer.set_scheme(traded.replace_fixed(OUTLINE, Color::BLACK)).unwrap();
        assert_same(&stage.show([4, 1], &batch), &strip(&[BLUE[1], GREEN[1], Color::BLACK, Color::hex(0xff0000)]));
        stage.renderer.set_scheme(Scheme::default().simulate(Deficiency::Protan)).unwrap();
        assert_eq!(stage.show([4, 1], &batch)[(3, 0)], Color::hex(0x6d5f00), "as colorspacious has it");
        stage.renderer.set_scheme(Scheme::default()).unwrap();
        assert_same(&stage.show([4, 1], &batch), &original);
        assert_eq!(stage.renderer.stats().texture_bytes, bytes);
    });
}

#[test]
fn ranges_cycle_with_time_and_looks_fade() {
    let text = "
        ranges.water = { source = 'a', ramps.a = ['#000010', '#000020', '#000040'], cycle = { speed = 2 } }
        ranges.lava = { source = 'a', ramps.a = ['#100000', '#500000'], cycle = { speed = -1, blend = true } }
        ranges.faction = { source = 'a', ramps.a = ['#001000'], ramps.b = ['#805080'] }";
    let colors = |hex: [u32; 6]| strip(&hex.map(Color::hex));
    let pack = try_pack(
        Palette::from_toml(text).unwrap(),
        [(colors([0x10, 0x20, 0x40, 0x100000, 0x500000, 0x1000]), options())],
    )
    .unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let look = stage.renderer.look(Look::default()).unwrap();
        let batch = stage.batch(Camera::new(6, 1), &[Sprite::new(sheet(&pack, 0).frame(0)).look(look)]);
        stage.renderer.set_time(0.75);
        stage.renderer.edit_look(look, Look::fade(Look::default(), faction("b"), 0.25)).unwrap();
        assert_same(&stage.show([6, 1], &batch), &colors([0x20, 0x40, 0x10, 0x400000, 0x200000, 0x202020]));

        let uploaded = stage.renderer.stats().palette_bytes_uploaded;
        stage.renderer.set_time(0.75);
        assert_eq!(stage.renderer.stats().palette_bytes_uploaded, uploaded);
    });
}

#[test]
fn after_a_reload_looks_batches_and_frames_still_mean_the_same() {
    use palswap::convert::Converter;
    let version = |palette: &str, sheets: &[(&str, &[Color])]| {
        let mut converter = Converter::new(Palette::from_toml(palette).unwrap());
        sheets.iter().for_each(|(name, colors)| _ = converter.add_image(*name, strip(colors), options().grid(1, 1)));
        converter.run().unwrap().pack
    };
    each_gpu(|gpu| {
        let mut pack = version(PALETTE, &[("a", &[BLUE[0]]), ("gone", &[OUTLINE]), ("c", &[BLUE[1], BLUE[2]])]);
        let mut stage = gpu.renderer(PLAIN, &pack);
        let [red, green] = ["red", "green"].map(|ramp| stage.renderer.look(faction(ramp)).unwrap());
        let [a, gone, c] = [0, 1, 2].map(|number| sheet(&pack, number));
        let shown = [(a.frame(0), red), (gone.frame(0), red), (c.frame(0), green), (c.frame(1), LookId::default())];
        let sprites: Vec<_> = shown
            .iter()
            .zip(0u8..)
            .map(|(&(frame, look), x)| Sprite::new(frame).look(look).at(x.into(), 0.0))
            .collect();
        let batch = stage.batch(Camera::new(4, 1), &sprites);

        let no_green = PALETTE.replace("ramps.green", "ramps.olive");
        pack.update(version(&no_green, &[("new", &[PALE[0]]), ("c", &[BLUE[2]]), ("a", &[BLUE[1], OUTLINE])]));
        stage.renderer.load(&pack).unwrap();
        let expected = strip(&[RED[1], BACKGROUND, BLUE[2], BACKGROUND]);
        assert_same(&stage.show([4, 1], &batch), &expected);
        stage.assert_shows(&sprites, &expected);
        let added = [Sprite::new(a.frame(1)), Sprite::new(pack.find("new").unwrap().frame(0)).at(1.0, 0.0)];
        stage.assert_shows(&added, &strip(&[OUTLINE, PALE[0]]));
    });
}

#[test]
fn a_renderer_recovers_from_device_loss_with_its_looks() {
    let (pack, sprite) = blue_strip();
    each_gpu(|gpu| {
        let doomed = Gpu::open(gpu.backends);
        let mut stage = doomed.renderer(PLAIN, &pack);
        let red = stage.renderer.look(faction("red")).unwrap();
        let mut batch = stage.batch(Camera::new(3, 1), &[sprite.look(red)]);
        doomed.device.destroy();

        stage.renderer.recover(&gpu.device, &gpu.queue, &pack).unwrap();
        stage.gpu = gpu;
        assert_same(&stage.show([3, 1], &batch), &solid(3, 1, BACKGROUND));
        batch.prepare(&stage.renderer, Camera::new(3, 1), [sprite.look(red)]).unwrap();
        assert_same(&stage.show([3, 1], &batch), &strip(&RED));
    });
}
