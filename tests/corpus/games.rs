use std::{collections::HashSet, fs, path::Path};

use palswap::{
    Baker, Choice, Color, Image, Pack, Renderer, Sprite,
    convert::{Compression, Converter, Snapper, Variants, learn},
};
use rayon::prelude::*;

use crate::support::{gpu::*, *};

fn build(folder: &Path) -> Pack {
    Pack::from_bytes(
        &Converter::from_manifest(folder).unwrap().run().unwrap().pack.to_bytes(Compression::Fast).unwrap(),
    )
    .unwrap()
}

/// Sheet, range, ramp and the artist's file.
fn expected(game: &Path) -> Vec<[String; 4]> {
    let table = fs::read_to_string(game.join("expected.tsv")).unwrap();
    table.lines().skip(1).map(|row| row.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap()).collect()
}

fn whole_sheet(pack: &Pack, name: &str, look: palswap::LookId) -> Vec<Sprite> {
    let id = pack.find(name).unwrap();
    let frames = pack.sheet(id).unwrap().frames().iter().zip(0..);
    frames
        .map(|(frame, number)| {
            Sprite::new(id.frame(number)).look(look).at(frame.position()[0] as f32, frame.position()[1] as f32)
        })
        .collect()
}

pub fn every_variant_matches_the_artists_file(corpus: &Path) {
    for (game, count) in [("tiny-swords", 36), ("lpc", 732)] {
        let game = corpus.join(game);
        let (pack, rows) = (build(&game), expected(&game));
        assert_eq!(rows.len(), count);
        for [sheet, range, ramp, artist] in &rows {
            let baker = Baker::new(&pack, Choice::ramp(range.clone(), ramp.clone())).unwrap();
            assert_same(&baker.sheet(pack.find(sheet).unwrap()).unwrap(), &open(game.join(artist)));
        }
        each_gpu(|gpu| {
            let mut stage = gpu.renderer(PLAIN, &pack);
            for [sheet, range, ramp, artist] in &rows {
                let look = stage.renderer.look(Choice::ramp(range.clone(), ramp.clone())).unwrap();
                stage.assert_shows(&whole_sheet(&pack, sheet, look), &open(game.join(artist)));
            }
        });
    }
}

pub fn all_of_wesnoth_swaps_losslessly(corpus: &Path) {
    let game = corpus.join("wesnoth");
    let (pack, manifest) =
        (build(&game), toml::from_str::<toml::Table>(&fs::read_to_string(game.join("palswap.toml")).unwrap()).unwrap());
    let [magenta, teal] = ["magenta", "teal"]
        .map(|ramp| manifest["ranges"]["faction"]["ramps"][ramp].clone().try_into::<Vec<Color>>().unwrap());
    let sheets: Vec<_> = pack.sheets().map(|(id, sheet)| (id, sheet.name())).collect();
    assert_eq!(sheets.len(), 5782);
    let right = |name: &str| swapped(&open(game.join(name)), &magenta, &teal);
    let baker = Baker::new(&pack, faction("teal")).unwrap();
    sheets.par_iter().for_each(|&(id, name)| assert_same(&baker.sheet(id).unwrap(), &right(name)));
    each_gpu(|gpu| {
        let mut stage = gpu.renderer(SRGB, &pack);
        let look = stage.renderer.look(faction("teal")).unwrap();
        sheets
            .iter()
            .step_by(7)
            .for_each(|&(_, name)| stage.assert_shows(&whole_sheet(&pack, name, look), &right(name)));
    });
}

pub fn packs_and_textures_meet_their_sizes(corpus: &Path) {
    for (game, textures, download, least) in [
        ("tiny-swords", 950_000, 95_000, 62_000),
        ("lpc", 65_000, 17_000, 14_000),
        ("wesnoth", 15_000_000, 3_450_000, 2_400_000),
    ] {
        let pack = build(&corpus.join(game));
        let sizes = (Renderer::texture_bytes(&pack), pack.to_bytes(Compression::Best).unwrap().len());
        assert!(sizes.0 <= textures && sizes.1 <= download, "{game}: {sizes:?}");
        let smallest = pack.to_bytes(Compression::Smallest).unwrap();
        assert!(smallest.len() <= least, "{game}: {}", smallest.len());
        assert!(Pack::from_bytes(&smallest).unwrap() == pack, "{game}");
    }
}

pub fn generated_ramps_are_near_the_artists(corpus: &Path) {
    let palette = palswap::Palette::from_manifest(corpus.join("lpc")).unwrap();
    for (name, target) in [("cloth", 4.0), ("hair", 4.3)] {
        let range = palette.range(name).unwrap();
        let others = range.ramps().iter().filter(|ramp| *ramp != range.source());
        let gaps: Vec<_> = others
            .flat_map(|ramp| range.generate(ramp.colors[2]).into_iter().zip(&ramp.colors))
            .map(|(ours, &theirs)| oklab_distance(ours, theirs))
            .collect();
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32 * 100.0;
        println!("{name}: {mean:.2}");
        assert!(mean <= target);
    }
}

pub fn learning_reproduces_every_variant(corpus: &Path) {
    let runs: [(&str, &str, &str, &[&str], usize); 6] = [
        ("tiny-swords", "faction", "Factions/**/*{ramp}*.png", &["blue", "red", "purple", "yellow"], 48),
        ("tiny-swords", "faction", "Factions/**/*{ramp}*.png", &["red", "blue", "purple", "yellow"], 48),
        ("lpc", "skintone", "Characters/*/*/{ramp}/*.png", &["porcelain"], 72),
        ("lpc", "skintone", "Characters/*/*/{ramp}/*.png", &["ivory"], 72),
        ("lpc", "cloth", "Characters/Clothing/*/*/*/{ramp}/*.png", &["blue"], 600),
        ("lpc", "hair", "Characters/Hair/*/{ramp}/*.png", &["orange"], 80),
    ];
    for (game, range, pattern, ramps, files) in runs {
        let (game, folder) = (corpus.join(game), Folder::new());
        let variants = Variants::Pattern {
            pattern: format!("{}/{pattern}", game.display()),
            ramps: ramps.iter().map(|&ramp| ramp.into()).collect(),
        };
        let learned = learn(range, &variants, folder.path("palswap.toml")).unwrap();
        assert_eq!(learned.sheets * learned.ramps.len(), files);

        let pack = folder.build().unwrap();
        let cleaned = |image: &Image| map(image, |pixel| if pixel.a == 0 { Color::CLEAR } else { pixel });
        let hash = |ramp: &str, image: &Image| (ramp.to_owned(), crc32fast::hash(cleaned(image).bytes()));
        let bake_all = |ramp: &String| {
            (0..learned.sheets)
                .map(|sheet| hash(ramp, &bake(&pack, sheet, Choice::ramp(range, ramp.clone()))))
                .collect::<Vec<_>>()
        };
        let baked: HashSet<_> = learned.ramps.iter().flat_map(bake_all).collect();
        for [_, _, ramp, artist] in expected(&game).iter().filter(|row| row[1] == range) {
            assert!(baked.contains(&hash(ramp, &open(game.join(artist)))), "{artist}");
        }
    }
}

pub fn snapping_beats_nearest_colour(corpus: &Path) {
    for game in ["tiny-swords", "lpc"] {
        let pack = build(&corpus.join(game));
        let originals: Vec<_> = pack.sheets().map(|(_, sheet)| open(corpus.join(game).join(sheet.name()))).collect();
        let visible = |image: &'_ Image| {
            image.pixels().iter().filter(|pixel| pixel.a != 0).map(|pixel| pixel.with_alpha(255)).collect::<Vec<_>>()
        };
        let colors: Vec<_> = originals
            .iter()
            .flat_map(visible)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(|color| (oklab(color), color))
            .collect();
        let nearest = |pixel: Color| {
            let [l, a, b] = oklab(pixel);
            colors
                .iter()
                .min_by_key(|(lab, _)| ((lab[0] - l).powi(2) + (lab[1] - a).powi(2) + (lab[2] - b).powi(2)).to_bits())
                .unwrap()
                .1
        };
        let snapper = Snapper::new(pack.palette()).with_colors_of(&pack);
        for (degrees, noise) in [(0.0, 6), (10.0, 6), (20.0, 12)] {
            let mut counts = [0; 3];
            for original in &originals {
                let bad = degraded(original, degrees, noise, 1);
                for ((right, snapped), bad) in
                    visible(original).into_iter().zip(visible(&snapper.snap(&bad).image)).zip(visible(&bad))
                {
                    counts = [
                        counts[0] + 1,
                        counts[1] + u32::from(snapped == right),
                        counts[2] + u32::from(nearest(bad) == right),
                    ];
                }
            }
            let [_, ours, plain] = counts.map(|count| f64::from(count) / f64::from(counts[0]) * 100.0);
            println!("{game}, hue {degrees}, noise {noise}: snap {ours:.1}%, nearest {plain:.1}%");
            assert!(ours >= plain);
        }
    }
}
