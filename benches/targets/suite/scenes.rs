//! Frames as games draw them, with default settings, beside a bare pass over only what is in sight.

use palswap::{Baker, Camera, Color, FrameId, Image, Look, Pack, Sprite, wgpu};

use super::{
    Game,
    bare::{self, Bare, SCREEN},
    frame::draw_frame,
    race::Race,
};
use crate::support::{gpu::*, *};

/// The RGBA atlas is a grid of this many cells a side, each of so many pixels.
const CELLS: u32 = 16;
const CELL: u32 = 128;

/// Frames from all over a pack, and the same baked.
struct Art {
    pack: Pack,
    /// Each with its trimmed rectangle in the frame, and in the atlas.
    frames: Vec<(FrameId, [[f32; 4]; 2])>,
    atlas: Image,
}

struct Scene<'a> {
    title: &'a str,
    art: &'a Art,
    zoom: f32,
    places: Vec<[f32; 2]>,
    is_static: bool,
    first_rotation: f32,
}

pub fn run(games: &[Game]) {
    let gpu = super::gpu();
    let game = games.iter().max_by_key(|game| game.pack.info().images).unwrap();
    let ground = Image::from_fn(256, 256, |x, y| distinct(((x * 5 + y * 3 + (x ^ y)) % 11 * 2000) as usize));
    let ground = try_pack(palette(), [(ground, options().grid(32, 32))]).unwrap();
    let (units, tiles, mut random) = (Art::of(&game.pack), Art::of(&ground), fastrand::Rng::with_seed(1));
    println!("units from {}", game.name);

    let mut crowd = |title, count: usize, zoom: f32| {
        let places = (0..count).map(|_| SCREEN.map(|side| random.f32() * (side - 70) as f32 / zoom)).collect();
        Scene { title, art: &units, zoom, places, is_static: false, first_rotation: 0.0 }
    };
    let map = |title, [columns, rows]: [u32; 2], zoom: f32| {
        let places = (0..columns * rows).map(|i| [i % columns, i / columns].map(|cell| cell as f32 * 32.0)).collect();
        Scene { title, art: &tiles, zoom, places, is_static: true, first_rotation: 0.0 }
    };
    let mut standing = crowd("2,000 units on the pixel grid", 2000, 1.0);
    standing.places.iter_mut().for_each(|place| *place = place.map(f32::round));
    for scene in [
        standing,
        crowd("2,000 units between pixels", 2000, 1.0),
        crowd("300 units at zoom 3", 300, 3.0),
        crowd("1,000 units at zoom 1.5", 1000, 1.5),
        crowd("10,000 units at zoom 1/4", 10_000, 0.25),
        Scene { is_static: false, first_rotation: 0.3, ..map("a screen of tiles, with one rotated", [60, 34], 1.0) },
        map("a tile map at zoom 1/4", [240, 135], 0.25),
        map("a map of a million tiles", [1000, 1000], 1.0),
    ] {
        scene.race(&gpu);
    }
}

impl Art {
    fn of(pack: &Pack) -> Self {
        let all = pack
            .sheets()
            .flat_map(|(id, sheet)| sheet.frames().iter().zip(0..).map(move |(frame, i)| (id.frame(i), frame)));
        let small = all.filter(|(_, frame)| frame.size().iter().all(|&side| side <= CELL - 8));
        let drawn: Vec<_> = small.filter_map(|(id, frame)| Some((id, pack.art_bounds(frame)?))).collect();
        let (baker, mut atlas) = (Baker::new(pack, Look::default()).unwrap(), Image::new(CELLS * CELL, CELLS * CELL));
        let place = |(&(id, [x, y, width, height]), cell): (&(FrameId, [u32; 4]), u32)| {
            let [left, top] = [cell % CELLS, cell / CELLS].map(|at| at * CELL + 4);
            atlas.paste(&baker.frame(id).unwrap(), left, top);
            (id, [[x, y, width, height], [left + x, top + y, width, height]].map(|edges| edges.map(|at| at as f32)))
        };
        let chosen = drawn.iter().step_by((drawn.len() / (CELLS * CELLS) as usize).max(1));
        Self { pack: pack.clone(), frames: chosen.zip(0..CELLS * CELLS).map(place).collect(), atlas }
    }
}

impl Scene<'_> {
    fn race(&self, gpu: &Gpu) {
        let (zoom, mut random) = (self.zoom, fastrand::Rng::with_seed(1));
        let (mut sprites, mut quads) = (Vec::new(), Vec::new());
        for &[x, y] in &self.places {
            let (id, [[left, top, width, height], source]) = self.art.frames[random.usize(..self.art.frames.len())];
            let sprite = Sprite::new(id).at(x, y);
            let has_pivot = self.art.pack.frame(id).unwrap().pivot() != [0.0; 2];
            sprites.push(if has_pivot { sprite.pivot(0.0, 0.0) } else { sprite });
            let shown = [x + left, y + top, width, height].map(|at| at * zoom);
            if shown[0] < SCREEN[0] as f32 && shown[1] < SCREEN[1] as f32 {
                quads.extend([shown, source]);
            }
        }
        let camera = Camera::new(SCREEN[0], SCREEN[1]).zoom(zoom);
        let camera = camera.look_at(camera.center[0] / zoom, camera.center[1] / zoom);
        let bare = Bare::sampled(gpu, &self.art.atlas, zoom, quads);
        let stage = Stage { background: Color::BLACK, ..gpu.renderer(SRGB, &self.art.pack) };
        if self.places.iter().flatten().all(|at| at.fract() == 0.0) && zoom == 1.0 {
            assert_within(
                &stage.record(SCREEN, |pass| bare.draw(gpu, pass)),
                &stage.show(SCREEN, &stage.batch(camera, &sprites)),
                1,
            );
        }
        sprites[0] = sprites[0].rotation(self.first_rotation);

        let target = bare::descriptor(SCREEN, SRGB, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let screen = gpu.device.create_texture(&target).create_view(&Default::default());
        let mut batch = stage.batch(camera, &sprites);
        bare.upload(gpu);
        let mut race = Race::default();
        race.add("a bare RGBA pass", || {
            draw_frame(gpu, &screen, None, |pass| if self.is_static { bare.record(pass) } else { bare.draw(gpu, pass) })
        });
        race.add("palswap", || {
            match self.is_static {
                true => batch.set_camera(&stage.renderer, camera),
                false => batch.prepare(&stage.renderer, camera, &sprites).unwrap(),
            }
            draw_frame(gpu, &screen, None, |pass| stage.renderer.render(&batch, pass));
        });
        race.run(self.title);
    }
}
