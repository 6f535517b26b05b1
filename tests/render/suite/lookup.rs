use palswap::{Camera, Choice, Color, Filter, Image, Look, Palette, Sprite};

use crate::{
    api::{Offscreen, Renderer, wgpu},
    support::{gpu::*, *},
};

#[test]
fn every_index_of_every_depth_is_exact_on_every_kind_of_target() {
    let level = |i: usize| Color::rgba(i as u8, (i * 7 + i / 256) as u8, 255 - i as u8, 255);
    let images =
        [(15, 1), (255, 1), (255, 257)].map(|(width, height)| {
            // The shades take the last indices, and the other colours all the rest.
            Image::from_fn(width, height, |x, y| {
                if y == 0 && x < 3 { BLUE[x as usize] } else { level((y * width + x) as usize) }
            })
        });
    let pack = pack_of(&images);
    assert_eq!(pack.info().images_by_depth, [1, 1, 1]);
    each_gpu(|gpu| {
        for format in FORMATS {
            let mut stage = gpu.renderer(format, &pack);
            let red = stage.renderer.look(faction("red")).unwrap();
            for (number, image) in images.iter().enumerate() {
                stage.assert_shows(
                    &[Sprite::new(sheet(&pack, number).frame(0)).look(red)],
                    &swapped(image, &BLUE, &RED),
                );
            }
        }
    });
}

#[test]
fn random_art_and_palettes_draw_as_the_contract_says() {
    each_gpu(|gpu| {
        for seed in 0..12 {
            let mut random = fastrand::Rng::with_seed(seed);
            let art = noise(seed, random.u32(3..60), random.u32(3..60), [3, 100, 900][seed as usize % 3]);
            let images = [0, 1, 2, 3]
                .map(|flip| padded(&mirrored(&art, flip & 1 == 1, flip & 2 == 2), [0; 4].map(|_| random.u32(..5))));
            let ramp = [0; 3].map(|_| Color::hex(random.u32(..1 << 24)).with_alpha([255, 100][random.usize(..2)]));
            let pack = pack_of(&images);
            assert_eq!(pack.info().images, 1);
            let mut stage = gpu.renderer(FORMATS[seed as usize / 4], &pack);
            let look = stage.renderer.look([Choice::colors("faction", ramp), Choice::ramp("skin", "dark")]).unwrap();
            for (number, image) in images.iter().enumerate() {
                let expected = swapped(&swapped(image, &PALE, &DARK), &BLUE, &ramp);
                stage.assert_shows(&[Sprite::new(sheet(&pack, number).frame(0)).look(look)], &expected);
            }
        }
    });
}

/// A page holds two of these sheets, each of which is wider than a page.
fn half_page(number: u32) -> Image {
    Image::from_fn(4096, 1024, |x, y| {
        distinct(((x * 7 + y * 13 + (x ^ y) % 5 + number * 31) % 300 + number * 300) as usize)
    })
}

#[test]
fn atlases_of_1_2_6_and_12_pages_draw_to_their_last_texel() {
    let images: Vec<_> = (0..23).map(half_page).collect();
    for pages in [1, 2, 6, 12] {
        let images = &images[..pages * 2 - 1];
        let pack = try_pack(Palette::default(), images.iter().map(|image| (image.clone(), options()))).unwrap();
        assert_eq!(Renderer::texture_bytes(&pack).div_ceil(2048 * 2048 * 4), pages as u64);
        each_gpu(|gpu| {
            let stage = gpu.renderer(PLAIN, &pack);
            for (number, image) in images.iter().enumerate() {
                for [left, top] in [[0, 0], [2000, 500], [4096 - 64, 1024 - 64]] {
                    let sprite = Sprite::new(sheet(&pack, number).frame(0)).at(-(left as f32), -(top as f32));
                    stage.assert_shows(&[sprite], &Image::from_fn(64, 64, |x, y| image[(left + x, top + y)]));
                }
            }
        });
    }
}

#[test]
fn a_frame_of_the_largest_size_draws_its_far_end() {
    let image = Image::from_fn(16_384, 3, |x, y| distinct(((x + y * 5) % 11) as usize));
    let pack = pack_of(std::slice::from_ref(&image));
    each_gpu(|gpu| {
        let sprite = Sprite::new(sheet(&pack, 0).frame(0)).at(-16_284.0, 0.0);
        gpu.renderer(PLAIN, &pack).assert_shows(&[sprite], &Image::from_fn(100, 3, |x, y| image[(16_284 + x, y)]));
    });
}

#[test]
fn ten_thousand_mixed_sprites_are_one_draw_in_the_order_given() {
    let opaque = |image: Image| map(&image, |pixel| if pixel.a == 0 { pixel } else { pixel.with_alpha(255) });
    let small = [opaque(noise(1, 8, 8, 4)), opaque(noise(2, 9, 7, 40))];
    // The big sheets put the second small one on another page than the first.
    let pack = pack_of(&[small[0].clone(), half_page(0), half_page(1), half_page(2), small[1].clone()]);
    let fill = "fill:#ff00ff,only=skin".parse().unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(SRGB, &pack);
        let looks = ["blue", "red", "green"].map(|ramp| stage.renderer.look(faction(ramp)).unwrap());
        let (mut random, mut canvas, mut sprites) = (fastrand::Rng::with_seed(1), stage.canvas([300, 300]), Vec::new());
        for i in 0..10_000 {
            let [x, y] = [0; 2].map(|_| random.i32(-4..300));
            let mut sprite = Sprite::new(sheet(&pack, i % 2 * 4).frame(0)).at(x as f32, y as f32).look(looks[i % 3]);
            let mut image = swapped(&small[i % 2], &BLUE, &[BLUE, RED, GREEN][i % 3]);
            if i % 5 == 0 {
                (sprite, image) = (sprite.tint(&fill), swapped(&image, &PALE, &[Color::hex(0xff00ff); 2]));
            }
            sprites.push(sprite);
            canvas.draw(&image, x, y);
        }
        assert_same(&stage.draw(Camera::new(300, 300), Filter::Crisp, &sprites), &canvas.image());
        assert_eq!(stage.renderer.stats().draw_calls, 1);
    });
}

#[test]
fn a_sheet_shows_its_own_look_until_the_sprite_overrides_it() {
    let art = strip(&[BLUE[1], PALE[0]]);
    let home = Look::from([faction("green"), Choice::ramp("skin", "dark")]);
    let pack = try_pack(palette(), [(art.clone(), options().look(home)), (art, options())]).unwrap();
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let red = stage.renderer.look(faction("red")).unwrap();
        let [at_home, plain] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
        let sprites = [at_home, plain.at(2.0, 0.0), at_home.look(red).at(4.0, 0.0), plain.look(red).at(6.0, 0.0)];
        stage.assert_shows(&sprites, &strip(&[GREEN[1], DARK[0], BLUE[1], PALE[0], RED[1], DARK[0], RED[1], PALE[0]]));
    });
}

#[test]
fn offscreen_gives_straight_alpha() {
    let art = strip(&[BLUE[2], Color::hex(0xff8000).with_alpha(128), Color::CLEAR]);
    let pack = pack_of(std::slice::from_ref(&art));
    each_gpu(|gpu| {
        let stage = gpu.renderer(Offscreen::FORMAT, &pack);
        let batch = stage.batch(Camera::new(3, 1), &[Sprite::new(sheet(&pack, 0).frame(0))]);
        let offscreen = Offscreen { device: gpu.device.clone(), queue: gpu.queue.clone() };
        assert_within(
            &offscreen.render([3, 1], Color::CLEAR, |pass| stage.renderer.render(&batch, pass)).unwrap(),
            &art,
            1,
        );
    });
}

#[test]
fn a_shader_of_the_users_own_gets_the_same_colours() {
    const OWN: &str = "
        struct Out {
            @builtin(position) position: vec4f,
            @location(0) @interpolate(flat, either) texels: vec4u,
            @location(1) @interpolate(flat, either) entries: vec4u,
            @location(2) @interpolate(flat, either) art: vec4f,
        }
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> Out {
            let frame = palswap_frame(SLOT, ROW);
            let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 4.0 - 1.0;
            return Out(vec4f(corner, 0.0, 1.0), frame.image.texels, frame.image.entries, vec4f(frame.art_min, frame.art_max));
        }
        @fragment fn fragment(in: Out) -> @location(0) vec4f {
            return palswap_lookup(PalswapImage(in.texels, in.entries), in.art, in.position.xy);
        }";
    let art = noise(4, 20, 10, 30);
    let pack = pack_of(&[noise(5, 3, 3, 2), art.clone()]);
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(PLAIN, &pack);
        let red = stage.renderer.look(faction("red")).unwrap();
        let [slot, row] = stage.renderer.address(sheet(&pack, 1).frame(0), red).unwrap();
        let source = format!("{}const SLOT = {slot}u; const ROW = {row}u;{OWN}", palswap::LOOKUP_WGSL);
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(stage.renderer.bind_group_layout())],
            ..Default::default()
        };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(PLAIN.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let picture = stage.record([20, 10], |pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &stage.renderer.bind_group(pack.id()).unwrap(), &[]);
            pass.draw(0..3, 0..1);
        });
        assert_same(&picture, &swapped(&art, &BLUE, &RED));
    });
}
