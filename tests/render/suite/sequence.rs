//! Random use of a renderer, against the CPU.

use fastrand::Rng;
use palswap::{Appearance, Baker, Camera, Choice, Color, Image, Look, LookId, Pack, Palette, Sprite};

use crate::{
    api::Batch,
    support::{gpu::*, *},
};

const SIDE: u32 = 6;
const WATER: [Color; 3] = [Color::hex(0x10), Color::hex(0x20), Color::hex(0x40)];

/// Sheets of square frames. Some packs have a range that cycles, and some lack a ramp.
fn random_pack(random: &mut Rng) -> Pack {
    let water = "\n[ranges.water]\nsource = 'a'\nramps.a = ['#000010', '#000020', '#000040']\ncycle = { speed = 3 }";
    let text = [PALETTE.into(), PALETTE.replace("green", "olive"), PALETTE.to_owned() + water];
    let palette = Palette::from_toml(&text[random.usize(..3)]).unwrap();
    let sheets = (0..random.usize(1..4)).map(|_| {
        let art = noise(random.u64(..), SIDE * random.u32(1..4), SIDE, random.usize(1..30));
        let is_wet = random.bool();
        let wet = |color: Color| {
            if is_wet && random.u8(..6) == 0 { WATER[random.usize(..3)].with_alpha(color.a) } else { color }
        };
        (map(&art, wet), options().grid(SIDE, SIDE))
    });
    try_pack(palette, sheets.collect::<Vec<_>>()).unwrap()
}

fn random_look(random: &mut Rng) -> Look {
    match random.u8(..4) {
        0 => faction("green").into(),
        1 => [faction("red"), Choice::ramp("skin", "dark")].into(),
        2 => Choice::color("faction", Color::hex(random.u32(..1 << 24))).into(),
        _ => Look::fade(faction("red"), Look::default(), random.f32()),
    }
}

/// What the renderer should hold.
struct Model {
    /// Each with the number of times that it has been unloaded, and whether it is loaded.
    packs: Vec<(Pack, usize, bool)>,
    /// Each with whether it is live.
    looks: Vec<(LookId, Look, bool)>,
    seconds: f64,
}

struct Placed {
    sprite: Sprite,
    pack: usize,
    unloads: usize,
    look: usize,
}

impl Model {
    fn random_sprites(&self, random: &mut Rng) -> Vec<Placed> {
        let place = |column: u32| {
            let pack = random.choice(Vec::from_iter((0..self.packs.len()).filter(|&pack| self.packs[pack].2)))?;
            let look = random.choice(Vec::from_iter((0..self.looks.len()).filter(|&look| self.looks[look].2)))?;
            let (id, sheet) = random.choice(Vec::from_iter(self.packs[pack].0.sheets()))?;
            let sprite = Sprite::new(id.frame(random.u32(..sheet.frames().len() as u32))).look(self.looks[look].0);
            Some(Placed { sprite: sprite.at((column * SIDE) as f32, 0.0), pack, unloads: self.packs[pack].1, look })
        };
        (0..8).filter_map(place).collect()
    }

    fn picture(&self, sprites: &[Placed], mut canvas: Canvas) -> Image {
        for placed in sprites.iter().filter(|placed| self.packs[placed.pack].1 == placed.unloads) {
            let appearance = Appearance { seconds: self.seconds, ..self.looks[placed.look].1.clone().into() };
            let baker = Baker::new(&self.packs[placed.pack].0, appearance).unwrap();
            // An update can have removed the frame.
            if let Ok(image) = baker.frame(placed.sprite.get_frame()) {
                canvas.draw(&image, placed.sprite.position()[0] as i32, 0);
            }
        }
        canvas.image()
    }
}

#[test]
fn any_sequence_of_calls_matches_the_cpu() {
    each_gpu(|gpu| {
        for seed in 0..4 {
            let (random, camera) = (&mut Rng::with_seed(seed), Camera::new(8 * SIDE, SIDE));
            // It stays loaded, so that every look has its ramps. A large one leaves room to add packs in place.
            let side = [1, 200][seed as usize % 2];
            let mut stage = gpu.renderer(PLAIN, &pack_of(&[noise(seed, side, side, 20)]));
            let packs = (0..4).map(|_| (random_pack(random), 0, false)).collect();
            let mut model = Model { packs, looks: vec![(LookId::default(), Look::default(), true)], seconds: 0.0 };
            let mut batches = [0; 3].map(|_| (Batch::new(&stage.renderer), Vec::new()));
            for _ in 0..300 {
                let (renderer, look) = (&mut stage.renderer, random.usize(..model.looks.len()));
                let ((pack, unloads, is_loaded), is_own) =
                    (&mut model.packs[random.usize(..4)], look > 0 && model.looks[look].2);
                match random.u8(..10) {
                    action @ 0..=2 => {
                        if action == 0 {
                            pack.update(random_pack(random));
                        }
                        renderer.load(pack).unwrap();
                        *is_loaded = true;
                    }
                    3 => {
                        renderer.unload(pack.id());
                        (*unloads, *is_loaded) = (*unloads + 1, false);
                    }
                    4 if is_own => {
                        model.looks[look].1 = random_look(random);
                        renderer.edit_look(model.looks[look].0, model.looks[look].1.clone()).unwrap();
                    }
                    5 if is_own => {
                        model.looks[look].2 = false;
                        renderer.release_look(model.looks[look].0).unwrap();
                    }
                    4..=6 => {
                        let look = random_look(random);
                        model.looks.push((renderer.look(look.clone()).unwrap(), look, true));
                    }
                    7 => {
                        model.seconds = random.f64();
                        renderer.set_time(model.seconds);
                    }
                    _ => {
                        let (batch, sprites) = &mut batches[random.usize(..3)];
                        *sprites = model.random_sprites(random);
                        batch.prepare(renderer, camera, sprites.iter().map(|placed| placed.sprite)).unwrap();
                    }
                }
                // Changes must also be right when they pile up.
                for (batch, sprites) in batches.iter().filter(|_| random.u8(..3) == 0) {
                    assert_within(
                        &stage.show(camera.size, batch),
                        &model.picture(sprites, stage.canvas(camera.size)),
                        1,
                    );
                }
            }
        }
    });
}
