use std::{fs, process::Command};

use palswap::{Renderer, convert::Compression};
use rayon::prelude::*;

use super::{Game, peer};
use crate::support::*;

pub fn run(games: &[Game]) {
    let peers = [
        ("oxipng", "oxipng -o max --strip all --alpha -q IN --out OUT", "--version", "cargo install oxipng"),
        // It would apply a file's gamma, and so change the pixels.
        ("lossless WebP", "cwebp -quiet -lossless -z 9 clean.png -o OUT", "-version", "apt-get install webp"),
        ("lossless JPEG XL", "cjxl clean.png OUT.jxl --quiet -d 0 -e 9", "--version", "apt-get install libjxl-tools"),
    ];
    let peers: Vec<_> = peers
        .into_iter()
        .filter(|(name, line, probe, install)| {
            peer::is_installed(name, &[line.split(' ').next().unwrap(), probe], install)
        })
        .collect();
    for game in games {
        let show = |bytes: u64, ours: u64, what: &str| {
            println!("  {bytes:12} bytes {:8.2}x  {what}", bytes as f64 / ours as f64)
        };
        println!("{}", game.name);
        let textures = Renderer::texture_bytes(&game.pack);
        show(textures, textures, "palswap's textures, for every team");
        show(game.pack.info().rgba_bytes, textures, "RGBA sheets, for one team");
        let [smallest, best, fast] = [Compression::Smallest, Compression::Best, Compression::Fast]
            .map(|compression| game.pack.to_bytes(compression).unwrap().len() as u64);
        show(smallest, smallest, "the --smallest pack, for every team");
        show(best, smallest, "the --best pack");
        show(fast, smallest, "the default pack");
        show(
            game.files.iter().map(|file| fs::metadata(file).unwrap().len()).sum(),
            smallest,
            "the files as they are, for one team",
        );
        for (name, line, ..) in &peers {
            let squeeze = |file: &std::path::PathBuf| {
                let folder = Folder::new();
                folder.png("clean.png", &open(file));
                let mut words = line.split(' ').map(|word| if word == "IN" { file.as_os_str() } else { word.as_ref() });
                peer::run(Command::new(words.next().unwrap()).args(words).current_dir(folder.path("")), "");
                let (size, picture) = if line.contains("OUT.jxl") {
                    peer::run(Command::new("djxl").args(["OUT.jxl", "back.png"]).current_dir(folder.path("")), "");
                    (folder.read("OUT.jxl").len(), folder.read("back.png"))
                } else {
                    (folder.read("OUT").len(), folder.read("OUT"))
                };
                let image = image::load_from_memory(&picture).unwrap().into_rgba8();
                let original = image::open(file).unwrap().into_rgba8();
                let is_exact = image.pixels().zip(original.pixels()).all(|(a, b)| a == b || (a[3], b[3]) == (0, 0));
                (size as u64, is_exact)
            };
            let (sizes, exact): (Vec<u64>, Vec<bool>) = game.files.par_iter().map(squeeze).unzip();
            match exact.iter().filter(|&&exact| !exact).count() {
                0 => show(sizes.iter().sum(), smallest, name),
                changed => {
                    show(sizes.iter().sum(), smallest, &format!("{name} (changed the pixels of {changed} files)"))
                }
            }
        }
    }
}
