//! Everything else that a game or an artist does.

use std::{cell::RefCell, hint::black_box, time::Duration};

use palswap::{
    Batch, Camera, Choice, Color, Deficiency, DrawOrder, Look, Pack, Renderer, Scheme, Sprite,
    convert::{Snapper, Variants, Watcher, learn},
    teams::Search,
};

use super::{
    Game, bare, finish,
    race::{Race, timed},
};
use crate::support::{gpu::*, *};

fn example() -> Pack {
    Pack::from_bytes(include_bytes!("../../../examples/assets/art.pack")).unwrap()
}

fn scattered(pack: &Pack, count: usize) -> Vec<Sprite> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count)
        .map(|_| {
            Sprite::new(sheet(pack, random.usize(..3)).frame(random.u32(..8)))
                .at(random.f32() * 1920.0, random.f32() * 1080.0)
        })
        .collect()
}

pub fn prepare(_: &[Game]) {
    let (gpu, pack) = (super::gpu(), example());
    let [mut renderer, mut with_addon] = [0; 2].map(|_| gpu.renderer(SRGB, &pack).renderer);
    let addon = pack_of(&[strip(&BLUE)]);
    with_addon.load(&addon).unwrap();
    let looks: Vec<_> =
        pack.palette().range("faction").unwrap().choices().map(|team| renderer.look(team).unwrap()).collect();
    for count in [1_000, 1_000_000] {
        let sprites: Vec<_> =
            scattered(&pack, count).iter().zip(looks.iter().cycle()).map(|(sprite, &look)| sprite.look(look)).collect();
        let (bytes, mut copy) = (vec![1u8; count * 48], vec![0u8; count * 48]);
        let (short_bytes, mut short_copy) = (vec![1u8; count * 16], vec![0u8; count * 16]);
        let [mut moving, mut mixed, mut turning, mut pivoted] = [0; 4].map(|_| Batch::new(&renderer));
        // On a device of its own, so that neither contestant crowds the other's staging memory.
        let other = Gpu::open(gpu.backends);
        let buffer = bare::buffer(&other, count * 48);
        let then_finish = |time: Duration| {
            [&gpu, &other].into_iter().for_each(finish);
            time
        };
        let moved = |sprite: &Sprite| sprite.at(sprite.position()[0] + 0.5, sprite.position()[1]);
        let (camera, renderer) = (Camera::new(1920, 1080), &renderer);
        let of_two_packs = |(sprite, place): (&Sprite, usize)| {
            if place % 3 == 0 { sprite.frame(sheet(&addon, 0).frame(0)) } else { *sprite }
        };
        let mixed_sprites: Vec<_> = scattered(&pack, count).iter().zip(0..).map(of_two_packs).collect();
        let mut race = Race::default();
        race.add("a plain copy of 48 bytes for each, a whole instance", || {
            black_box(&mut copy).copy_from_slice(&bytes)
        });
        race.add_timed("Queue::write_buffer of those bytes", || {
            then_finish(timed(|| other.queue.write_buffer(&buffer, 0, &bytes)))
        });
        race.add("a plain copy of 16 bytes for each, all that moving uploads", || {
            black_box(&mut short_copy).copy_from_slice(&short_bytes)
        });
        race.add_timed("Batch::prepare, moving each sprite", || {
            then_finish(timed(|| moving.prepare(renderer, camera, sprites.iter().map(moved)).unwrap()))
        });
        race.add_timed("Batch::prepare, moving each, of two packs", || {
            then_finish(timed(|| mixed.prepare(&with_addon, camera, mixed_sprites.iter().map(moved)).unwrap()))
        });
        race.add_timed("Batch::prepare, turning each too", || {
            let sprites = sprites.iter().map(|sprite| moved(sprite).rotation(sprite.position()[1]));
            then_finish(timed(|| turning.prepare(renderer, camera, sprites).unwrap()))
        });
        race.add_timed("Batch::prepare, turning each about a pivot of its own", || {
            let sprites = sprites.iter().map(|sprite| moved(sprite).rotation(sprite.position()[1]).pivot(3.0, 4.0));
            then_finish(timed(|| pivoted.prepare(renderer, camera, sprites).unwrap()))
        });
        race.run(&format!("{count} sprites"));
    }
}

pub fn runtime(_: &[Game]) {
    let (gpu, pack) = (super::gpu(), example());
    let (sprites, mut order) = (scattered(&pack, 100_000), DrawOrder::default());
    let mut race = Race::default();
    race.add("DrawOrder::by_y", || order.by_y(&sprites).len());
    race.add_timed("the standard stable sort, of indices", || {
        let mut keys: Vec<(f32, u32)> = Vec::with_capacity(sprites.len());
        timed(|| {
            keys.extend(sprites.iter().map(|sprite| sprite.position()[1]).zip(0..));
            keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        })
    });
    race.run("ordering 100,000 sprites");

    let walk = pack.find_animation(sheet(&pack, 0), "walk").unwrap();
    let (stage, faction) = (RefCell::new(gpu.renderer(SRGB, &pack)), pack.palette().range("faction").unwrap());
    let mut race = Race::default();
    race.add("Pack::pick", || pack.pick(&sprites, black_box([900.0, 500.0])));
    race.add("Pack::frame_at", || (0..100_000).for_each(|i| _ = black_box(pack.frame_at(walk, f64::from(i) * 0.01))));
    race.add("Pack::nine_slice", || {
        sprites.iter().for_each(|&sprite| _ = black_box(pack.nine_slice(sprite, [4; 4], [90.0, 50.0])))
    });
    race.run("for each of 100,000 sprites");

    let mut tiles = stage.borrow().batch(Camera::new(1, 1), &sprites);
    let looks: Vec<Look> = (0..13_500)
        .map(|i| [faction.choices().nth(i % 8).unwrap(), Choice::ramp("skintone", ["tan", "dark"][i % 2])].into())
        .collect();
    let ids: Vec<_> = looks.iter().map(|look| stage.borrow_mut().renderer.look(look.clone()).unwrap()).collect();
    let uploading = |renderer: &mut Renderer, change: &mut dyn FnMut(&mut Renderer)| {
        timed(|| {
            change(renderer);
            renderer.stats();
            finish(&gpu);
        })
    };
    let (mut seconds, fresh) = (0.0, || Renderer::new(&gpu.device, &gpu.queue, SRGB, &pack).unwrap());
    let mut race = Race::default();
    race.add_timed("a cross-fade of one look", || {
        uploading(&mut stage.borrow_mut().renderer, &mut |renderer| {
            renderer.edit_look(ids[7], Look::fade(looks[0].clone(), looks[1].clone(), 0.5)).unwrap()
        })
    });
    race.add_timed("moving a static batch of 100,000", || {
        uploading(&mut stage.borrow_mut().renderer, &mut |renderer| tiles.set_camera(renderer, Camera::new(9, 9)))
    });
    race.add_timed("creating 13,500 looks", || {
        uploading(&mut fresh(), &mut |renderer| looks.iter().for_each(|look| _ = renderer.look(look.clone()).unwrap()))
    });
    for (name, scheme) in [
        ("switching them to a safe scheme", Scheme::safe(faction).unwrap()),
        ("switching them to a simulation", Scheme::default().simulate(Deficiency::Deutan)),
    ] {
        let (stage, uploading) = (&stage, &uploading);
        race.add_timed(name, move || {
            uploading(&mut stage.borrow_mut().renderer, &mut |renderer| renderer.set_scheme(scheme.clone()).unwrap())
        });
    }
    race.add_timed("a step of colour cycling for them all", || {
        let renderer = &mut stage.borrow_mut().renderer;
        uploading(renderer, &mut |renderer| renderer.set_scheme(Scheme::default()).unwrap());
        seconds += 0.2;
        uploading(renderer, &mut |renderer| renderer.set_time(seconds))
    });
    race.run("palette changes, with their upload");

    let mut race = Race::default();
    for (name, is_generated) in [("named looks", false), ("generated looks", true)] {
        let (mut renderer, mut seconds, uploading) = (fresh(), 0.0, &uploading);
        for i in 0..50_000 {
            let choice = if is_generated {
                Choice::color("faction", distinct(i))
            } else {
                faction.choices().nth(i % 8).unwrap()
            };
            renderer.look(choice).unwrap();
        }
        race.add_timed(name, move || {
            seconds += 0.2;
            uploading(&mut renderer, &mut |renderer| renderer.set_time(seconds))
        });
    }
    race.run("a step of colour cycling for 50,000 looks");

    let mut race = Race::default();
    race.add("Renderer::new", fresh);
    race.add("Renderer::new and a first frame", || {
        gpu.renderer(SRGB, &pack).draw(Camera::new(8, 8), Default::default(), &sprites[..1])
    });
    race.add("Renderer::new and compile_pipelines", || gpu.renderer(SRGB, &pack).renderer.compile_pipelines());
    race.run("start-up");

    let mut race = Race::default();
    race.add("Range::generate", || faction.generate(black_box(Color::hex(0x3c9b4a))));
    race.add("Scheme::safe for 8 teams", || Scheme::safe(faction))
        .add("a search for 8 teams", || Search::new(8).run())
        .add("a search for 32 teams", || Search::new(32).run());
    race.run("teams");
}

pub fn commands(games: &[Game]) {
    for game in games {
        let (folder, manifest, teams) = (Folder::new(), game.manifest.to_string_lossy(), game.teams());
        folder.run(&["build", &manifest, "-o", "a.pack"]);
        let mut copies = vec![("source".to_owned(), folder.path("source"))];
        folder.run(&["bake", "a.pack", "-o", "source"]);
        for team in teams.iter().take(3) {
            let ramp = team.ramp_name().unwrap();
            folder.run(&["bake", "a.pack", "-o", ramp, "--set", &format!("{}={ramp}", team.range())]);
            copies.push((ramp.into(), folder.path(ramp)));
        }
        let (variants, bad) = (Variants::Folders(copies), degraded(&open(&game.files[0]), 10.0, 6, 1));

        let folder = &folder;
        let mut race = Race::default();
        for line in [
            "build MANIFEST -o b.pack",
            "build MANIFEST -o b.pack --best",
            "check MANIFEST",
            "info a.pack",
            "bake a.pack -o baked",
            "bake a.pack -o baked --gpu",
            "export a.pack -o exported",
            "export a.pack -o pages --atlas",
        ] {
            let arguments: Vec<_> =
                line.split(' ').map(|word| if word == "MANIFEST" { &manifest } else { word }).collect();
            race.add(line, move || folder.run(&arguments));
        }
        race.add("learn, from 4 copies", || learn("team", &variants, Folder::new().path("palswap.toml")).unwrap());
        race.add("snap, of the first sheet", || {
            Snapper::new(game.pack.palette()).with_colors_of(&game.pack).snap(&bad)
        });

        let watcher =
            Watcher::new(folder.write("palswap.toml", "[[sheets]]\nfiles = ['source/**/*.png']").path("")).unwrap();
        let (mut saves, mut pack) = (0, watcher.wait(Duration::MAX).unwrap().unwrap().pack);
        race.add("reload, from a save to an updated pack", move || {
            saves += 1;
            folder.png("source/saved.png", &strip(&[distinct(saves)]));
            // A save that stalls half-way gives an error first.
            let mut outcomes = std::iter::from_fn(|| watcher.wait(Duration::from_secs(60)));
            pack.update(outcomes.find_map(Result::ok).unwrap().pack);
        });
        race.run(&game.name);
    }
}
