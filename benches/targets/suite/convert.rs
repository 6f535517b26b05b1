use std::{collections::BTreeSet, process::Command};

use palswap::{
    Color, Image,
    convert::{Compression, Converter},
};
use rayon::prelude::*;

use super::{Game, peer, race::Race};
use crate::support::*;

pub fn run(games: &[Game]) {
    let pillow =
        peer::is_installed("Pillow with NumPy", &["python3", "-c", "import PIL, numpy"], "pip install pillow numpy");
    let magick = peer::is_installed("ImageMagick", &["mogrify", "-version"], "apt-get install imagemagick");
    for game in games {
        let folder = Folder::new();
        let mut race = against_the_floor(game, &folder);
        race.add("the API, to bytes in memory", || {
            Converter::from_manifest(&game.manifest).unwrap().run().unwrap().pack.to_bytes(Compression::Fast)
        });
        if pillow {
            let list = Vec::from_iter(game.files.iter().map(|file| file.to_string_lossy())).join("\t");
            let mut python =
                peer::Server::start(Command::new("python3").arg(peer::script("peers/pillow.py")).arg(folder.path("")));
            let mut convert = move || python.ask(&list);
            convert();
            check_pillow(game, &folder);
            race.add("Pillow with NumPy", convert);
        }
        let remap = || {
            game.files.par_iter().enumerate().for_each(|(number, file)| {
                let options =
                    ["-dither", "None", "-remap", "colors.png", "-quality", "10", &format!("magick-{number}.png")];
                peer::run(Command::new("convert").arg(file).args(options).current_dir(folder.path("")), "");
            });
        };
        if let Some(colors) = magick.then(|| one_palette(game)).flatten() {
            folder.png("colors.png", &strip(&colors));
            remap();
            let is_exact = |(number, file)| {
                open(folder.path(&format!("magick-{number}.png")))
                    .pixels()
                    .iter()
                    .zip(open(file).pixels())
                    .all(|(a, b)| a == b || (a.a, b.a) == (0, 0))
            };
            race.add(
                if game.files.iter().enumerate().all(is_exact) {
                    "ImageMagick -remap"
                } else {
                    "ImageMagick -remap (not exact)"
                },
                remap,
            );
        }
        race.run(&game.name);
        peak_memory(game, &folder);
    }
}

pub fn against_the_floor<'a>(game: &'a Game, folder: &'a Folder) -> Race<'a> {
    let decode = |file| {
        let mut reader = image::ImageReader::open(file).unwrap();
        reader.no_limits();
        drop(std::hint::black_box(reader.decode().unwrap().into_rgba8()));
    };
    let mut race = Race::default();
    race.add("floor: only decoding, on all threads", move || game.files.par_iter().for_each(decode));
    race.add("palswap build, the whole process", || {
        folder.run(&["build", &game.manifest.to_string_lossy(), "-o", "a.pack"])
    });
    race
}

pub fn peak_memory(game: &Game, folder: &Folder) {
    if peer::is_installed("peak memory", &["/usr/bin/time", "--version"], "apt-get install time") {
        let mut command = Command::new("/usr/bin/time");
        command
            .args(["-f", "%M", "-o", "peak", env!("CARGO_BIN_EXE_palswap"), "build", "-o", "a.pack"])
            .arg(&game.manifest);
        peer::run(command.current_dir(folder.path("")), "");
        println!("  {:10.1} MB at its peak", folder.text("peak").trim().parse::<f64>().unwrap() * 1024.0 / 1e6);
    }
}

fn check_pillow(game: &Game, folder: &Folder) {
    game.files.par_iter().enumerate().for_each(|(number, file)| {
        let (indices, palette) =
            (image::open(folder.path(&format!("{number}.png"))).unwrap(), folder.read(&format!("{number}.rgba")));
        let (scale, indices) = (if indices.color() == image::ColorType::L8 { 257 } else { 1 }, indices.into_luma16());
        let color = |x, y| bytemuck::cast_slice::<u8, Color>(&palette)[usize::from(indices[(x, y)][0] / scale)];
        assert_same(&Image::from_fn(indices.width(), indices.height(), color), &open(file));
    });
}

/// The game's colours, if one classic palette holds them.
fn one_palette(game: &Game) -> Option<Vec<Color>> {
    let mut colors = BTreeSet::from([Color::CLEAR]);
    for file in &game.files {
        colors.extend(open(file).pixels().iter().filter(|pixel| pixel.a != 0));
        if colors.len() > 256 {
            return None;
        }
    }
    Some(colors.into_iter().collect())
}
