//! Palettes beside each sheet, layers and outlines.

use palswap::{Baker, Camera, Color, DrawOrder, Image, Look, Renderer, Sprite, wgpu};

use super::{
    Game,
    bare::{self, SCREEN},
    frame::draw_frame,
    games::figures,
    race::Race,
};
use crate::support::{aseprite, gpu::*, *};

pub fn run(_: &[Game]) {
    own_palettes();
    layered_files();
    crowds();
}

/// Each has a sheet of 16 colours, and two palettes. With `beside` they are one range, and otherwise a range each.
fn monsters(count: usize, beside: bool) -> Folder {
    let (folder, mut manifest) = (Folder::new(), String::new());
    for number in 0..count {
        let colors = |first: usize| (first..first + 15).map(|shade| distinct(number * 37 + shade * 4099));
        let (shades, shape) = (Vec::from_iter(colors(0)), figures(number as u64, [2, 1], 64));
        let art = Image::from_fn(128, 64, |x, y| shades[(x / 3 + y / 5) as usize % 15].with_alpha(shape[(x, y)].a));
        folder.png(&format!("{number}/sheet.png"), &art);
        for (name, first) in [("normal", 0), ("shiny", 20)] {
            folder.write(
                &format!("{number}/{name}.hex"),
                String::from_iter(colors(first).map(|color| format!("{color}\n"))),
            );
        }
        manifest += &format!(
            "[ranges.c{number}]\nsource = 'normal'\nramps.normal.file = '{number}/normal.hex'\nramps.shiny.file = '{number}/shiny.hex'\n\
             [[sheets]]\nfiles = ['{number}/sheet.png']\ngrid = [64, 64]\nranges = ['c{number}']\n"
        );
    }
    let short = "[ranges.coat]\nsource = 'normal'\nbeside = '*.hex'\n[[sheets]]\nfiles = ['*/*.png']\ngrid = [64, 64]";
    folder.write("palswap.toml", if beside { short } else { &manifest }).run(&["build", "-o", "a.pack"]);
    folder
}

fn own_palettes() {
    for (title, beside) in [("with `beside`", true), ("with a range each", false)] {
        let [few, many] = [200, 2000].map(|count| monsters(count, beside));
        for line in ["build -o b.pack", "export a.pack -o .out", "export a.pack -o .pages --atlas"] {
            let arguments = Vec::from_iter(line.split(' '));
            let mut race = Race::default();
            race.add("200 characters", || few.run(&arguments)).add("2,000", || many.run(&arguments));
            race.run(&format!("{line}, {title}"));
        }
        println!("  texture bytes: {:?}", [few, many].map(|folder| Renderer::texture_bytes(&folder.build().unwrap())));
    }
}

fn layered_files() {
    let layers = (0..8).map(|layer| aseprite::named_layer(&layer.to_string(), aseprite::VISIBLE, 0, 0));
    let cel = |layer: u16| {
        let body = [aseprite::words(&[512, 256]), zlib(figures(layer.into(), [8, 4], 64).bytes())].concat();
        aseprite::cel_of(layer, 0, 0, 2, &body)
    };
    let file = aseprite::file([512, 256], 32, 1, &[layers.chain((0..8).map(cel)).collect()]);
    let mut race = Race::default();
    for (name, keys) in [
        ("flattened", ""),
        ("with shared animations by row", "animations = 'all'\n[animations.all]\nup.row = 0\ndown.row = 1"),
        ("two layers chosen", "layers = ['1', '2']"),
        ("split into sheets", "split_layers = true"),
    ] {
        let folder = Folder::with_manifest(&format!("[[sheets]]\nfiles = ['a.ase']\ngrid = [64, 64]\n{keys}"));
        folder.write("a.ase", &file);
        race.add(name, move || folder.build().unwrap());
    }
    race.run("converting an Aseprite file of 8 layers");
}

fn crowds() {
    let (gpu, pack) = (super::gpu(), Game::open("creator", "examples/creator".as_ref(), None).pack);
    let layers =
        ["body.png", "clothes/tunic.png", "hair/long.png"].map(|name| Sprite::new(pack.find(name).unwrap().frame(0)));
    let mut random = fastrand::Rng::with_seed(1);
    let people: Vec<_> = (0..5000)
        .map(|_| SCREEN.map(|side| random.f32() * side as f32))
        .map(|[x, y]| layers.map(|layer| layer.at(x, y)))
        .collect();

    let target = bare::descriptor(SCREEN, SRGB, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let screen = gpu.device.create_texture(&target).create_view(&Default::default());
    let (stage, camera) = (gpu.renderer(SRGB, &pack), Camera::new(SCREEN[0], SCREEN[1]));
    let mut race = Race::default();
    for (name, outlined) in [("no outlines", 0), ("one outlined", 1), ("all outlined", people.len())] {
        let outlines = people[..outlined].iter().flat_map(|person| Sprite::outline_stack(person, Color::WHITE));
        let sprites: Vec<_> = outlines.chain(people[outlined..].as_flattened().iter().copied()).collect();
        let (mut batch, stage, gpu, screen) = (stage.batch(camera, &sprites), &stage, &gpu, &screen);
        race.add(name, move || {
            batch.prepare(&stage.renderer, camera, &sprites).unwrap();
            draw_frame(gpu, screen, None, |pass| stage.renderer.render(&batch, pass));
        });
    }
    race.run("a frame of 5,000 people in three layers");

    let (plain, baker) = (people.as_flattened(), Baker::new(&pack, Look::default()).unwrap());
    let grounded: Vec<_> = plain.iter().map(|sprite| sprite.sort_y(sprite.position()[1] + 4.0)).collect();
    let [mut first, mut second] = [0; 2].map(|_| DrawOrder::default());
    let mut race = Race::default();
    race.add("ordering them by position", || first.by_y(plain).len()).add("by sort_y", || second.by_y(&grounded).len());
    race.add("a portrait of 128x128 on the CPU", || {
        baker.draw(&mut Image::new(128, 128), layers.map(|layer| layer.pivot(0.0, 0.0).scale(8.0, 8.0))).unwrap()
    });
    race.run("on the CPU");
}
