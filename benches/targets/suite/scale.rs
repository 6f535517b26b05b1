//! The converter on inputs that are unlike the corpus.

use std::collections::BTreeSet;

use palswap::Image;

use super::{
    Game,
    convert::{against_the_floor, peak_memory},
    games::figures,
};
use crate::support::*;

pub fn run(games: &[Game]) {
    let measure = |game: Game| {
        let folder = Folder::new();
        against_the_floor(&game, &folder).run(&game.name);
        peak_memory(&game, &folder);
    };
    measure(Game::generate("one file of 16x16", 1, [16, 16], |seed| figures(seed, [1, 1], 16)));
    measure(Game::generate("one sheet of 16,384 pixels a side", 1, [128, 128], |seed| figures(seed, [128, 128], 128)));
    measure(Game::generate("50,000 files of 16x16", 50_000, [16, 16], |seed| figures(seed, [1, 1], 16)));
    measure(Game::generate("noise: 200 files of 256x256, with 5,000 colours each", 200, [256, 256], |seed| {
        noise(seed, 256, 256, 5000)
    }));
    let indexed =
        Game::generate("12 sheets of 1152x768, as 4-bit PNGs", 12, [96, 96], |seed| figures(seed, [12, 8], 96));
    indexed.files.iter().for_each(|file| std::fs::write(file, four_bit_png(&open(file))).unwrap());
    measure(indexed);

    // Each copy has one pixel of its own, so that none of them merge.
    let Some(largest) = games.iter().max_by_key(|game| game.pack.info().rgba_bytes) else { return };
    let copies = |count: usize| {
        use rayon::prelude::*;
        let folder = Folder::new();
        let palette =
            std::fs::read_to_string(&largest.manifest).unwrap().split("[[sheets]]").next().unwrap().to_owned();
        largest.files.par_iter().enumerate().for_each(|(number, file)| {
            let mut image: Image = open(file);
            for copy in 0..count {
                let middle = (image.width() / 2, image.height() / 2);
                image[middle] = distinct(copy);
                folder.png(&format!("{copy}/{number}.png"), &image);
            }
        });
        folder.write("palswap.toml", palette + "[[sheets]]\nfiles = ['**/*.png']");
        folder
    };
    let (once, ten_times) = (copies(1), copies(10));
    let mut race = super::race::Race::default();
    race.add("once", || once.run(&["build", "-o", "a.pack"]))
        .add("ten times", || ten_times.run(&["build", "-o", "a.pack"]));
    race.run(&format!("palswap build of {}", largest.name));
}

/// What a PNG optimiser makes of art with 16 colours or fewer. Its width must be even.
fn four_bit_png(image: &Image) -> Vec<u8> {
    let colors = Vec::from_iter(BTreeSet::from_iter(image.pixels()));
    let index = |pixel| colors.binary_search(&pixel).unwrap() as u8;
    let samples: Vec<_> =
        image.pixels().as_chunks().0.iter().map(|[left, right]| index(left) << 4 | index(right)).collect();
    let rgb: Vec<_> = colors.iter().flat_map(|color| [color.r, color.g, color.b]).collect();
    let alphas: Vec<_> = colors.iter().map(|color| color.a).collect();
    let rows: Vec<_> = samples.chunks(image.width() as usize / 2).collect();
    raw_png([image.width(), image.height()], 4, 3, &[(b"PLTE", &rgb), (b"tRNS", &alphas)], &rows)
}
