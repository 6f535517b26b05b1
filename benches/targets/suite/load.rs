use palswap::{Pack, convert::Compression};

use super::{Game, bare, finish, race::Race};
use crate::support::{gpu::SRGB, *};

pub fn run(games: &[Game]) {
    let (gpu, empty) = (super::gpu(), pack_of(&[]));
    for game in games {
        let pngs: Vec<_> = game.files.iter().map(|file| std::fs::read(file).unwrap()).collect();
        let mut race = Race::default();
        for (name, compression) in [
            ("the default pack", Compression::Fast),
            ("the --best pack", Compression::Best),
            ("the --smallest pack", Compression::Smallest),
        ] {
            let (bytes, mut renderer, gpu) =
                (game.pack.to_bytes(compression).unwrap(), gpu.renderer(SRGB, &empty).renderer, &gpu);
            renderer.unload(empty.id());
            race.add(name, move || {
                renderer.load(&Pack::from_bytes(&bytes).unwrap()).unwrap();
                renderer.stats();
                finish(gpu);
            });
        }
        race.add("decoding and uploading one team's files", || {
            let upload = |png: &Vec<u8>| {
                let image = image::load_from_memory(png).unwrap().into_rgba8();
                // A sheet that is wider than the device allows is uploaded in its width's worth of rows.
                let pixels = image.width() * image.height();
                let size = if image.width().max(image.height()) <= 2048 {
                    image.dimensions().into()
                } else {
                    [2048, (pixels / 2048).min(2048)]
                };
                bare::texture(&gpu, size, SRGB, &image.as_raw()[..(size[0] * size[1] * 4) as usize])
            };
            let textures: Vec<_> = pngs.iter().map(upload).collect();
            finish(&gpu);
            textures
        });
        race.run(&format!("{}: bytes to textures", game.name));
    }
}
