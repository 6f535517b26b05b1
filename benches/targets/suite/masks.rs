//! Masked art, beside the same sprites with one team baked in.

use palswap::{Baker, Camera, FrameId, Look, Pack, Sprite, wgpu};

use super::{
    Game,
    bare::{self, SCREEN},
    frame::draw_frame,
    race::Race,
};
use crate::support::{gpu::*, *};

pub fn run(games: &[Game]) {
    let gpu = super::gpu();
    let painted = Game::open("examples/painted", "examples/painted".as_ref(), None);
    let target = bare::descriptor(SCREEN, SRGB, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let screen = gpu.device.create_texture(&target).create_view(&Default::default());
    for game in games.iter().chain([&painted]) {
        let masked = masked_frames(&game.pack);
        if masked.is_empty() {
            continue;
        }
        let baker = Baker::new(&game.pack, Look::default()).unwrap();
        let baked = masked.iter().map(|&id| (baker.frame(id).unwrap(), options().ranges([""; 0])));
        let plain_pack = try_pack(palette(), baked).unwrap();
        let plain: Vec<_> = plain_pack.sheets().map(|(id, _)| id.frame(0)).collect();

        for (count, zoom) in [(1000, 1.0), (500, 1.5), (5000, 0.25)] {
            let camera = Camera::new(SCREEN[0], SCREEN[1]).zoom(zoom).look_at(0.0, 0.0);
            let mut race = Race::default();
            for (name, pack, frames) in [("unmasked", &plain_pack, &plain), ("masked", &game.pack, &masked)] {
                let mut random = fastrand::Rng::with_seed(1);
                let scatter = |&frame: &FrameId| {
                    let [x, y] = SCREEN.map(|side| (random.f32() - 0.52) * side as f32 / zoom);
                    Sprite::new(frame).pivot(0.0, 0.0).at(x, y)
                };
                let sprites: Vec<_> = frames.iter().cycle().take(count).map(scatter).collect();
                let (stage, gpu, screen) = (gpu.renderer(SRGB, pack), &gpu, &screen);
                let mut batch = stage.batch(camera, &sprites);
                race.add(name, move || {
                    batch.prepare(&stage.renderer, camera, &sprites).unwrap();
                    draw_frame(gpu, screen, None, |pass| stage.renderer.render(&batch, pass));
                });
            }
            race.run(&format!("{}: {count} sprites at zoom {zoom}", game.name));
        }
    }
}

/// Up to 256, from all over the pack.
fn masked_frames(pack: &Pack) -> Vec<FrameId> {
    let all = pack
        .sheets()
        .flat_map(|(id, sheet)| sheet.frames().iter().zip(0..).map(move |(frame, i)| (id.frame(i), frame)));
    let masked: Vec<_> = all.filter(|(_, frame)| frame.is_masked()).map(|(id, _)| id).collect();
    masked.iter().copied().step_by(masked.len().div_ceil(256).max(1)).collect()
}
