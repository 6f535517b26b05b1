//! The art to measure on.

use std::path::{Path, PathBuf};

use palswap::{Choice, Image, Pack, convert::Converter};

use crate::support::*;

pub struct Game {
    pub name: String,
    pub manifest: PathBuf,
    pub pack: Pack,
    /// The file of each sheet.
    pub files: Vec<PathBuf>,
    _generated: Option<Folder>,
}

/// The manifests given, or else the corpus, or else generated art; and the examples' art, which is tiny.
pub fn find(manifests: &[String]) -> Vec<Game> {
    if !manifests.is_empty() {
        return manifests.iter().map(|manifest| Game::open(manifest, Path::new(manifest), None)).collect();
    }
    let mut games: Vec<_> = match std::env::var_os("PALSWAP_CORPUS") {
        Some(corpus) => {
            ["tiny-swords", "lpc", "wesnoth"].map(|name| Game::open(name, &Path::new(&corpus).join(name), None)).into()
        }
        None => vec![Game::generate("generated", 12, [96, 96], |number| figures(number, [12, 8], 96))],
    };
    games.push(Game::open("examples", &Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/assets"), None));
    games
}

impl Game {
    pub fn open(name: &str, manifest: &Path, generated: Option<Folder>) -> Self {
        let manifest =
            std::path::absolute(if manifest.is_dir() { manifest.join("palswap.toml") } else { manifest.into() })
                .unwrap();
        let pack = Converter::from_manifest(&manifest).unwrap().run().unwrap().pack;
        let files = pack.sheets().map(|(_, sheet)| manifest.with_file_name("").join(sheet.name())).collect();
        Self { name: name.into(), manifest, pack, files, _generated: generated }
    }

    pub fn generate(name: &str, files: u64, grid: [u32; 2], draw: impl Fn(u64) -> Image + Sync) -> Self {
        use rayon::prelude::*;
        let folder = Folder::with_manifest(&format!("[[sheets]]\nfiles = ['**/*.png']\ngrid = {grid:?}"));
        (0..files)
            .into_par_iter()
            .for_each(|number| _ = folder.png(&format!("{}/{number}.png", number / 500), &draw(number)));
        Self::open(name, &folder.path(""), Some(folder))
    }

    /// The teams: the ramps of the first range, but for its source.
    pub fn teams(&self) -> Vec<Choice> {
        let ranges = self.pack.palette().ranges().iter().take(1);
        ranges
            .flat_map(|range| range.choices().filter(|choice| choice.ramp_name() != Some(&range.source().name)))
            .collect()
    }
}

/// A grid of different blobs in patches of colour, with about as much empty space as real sheets have.
pub fn figures(seed: u64, [columns, rows]: [u32; 2], side: u32) -> Image {
    let colors = [&BLUE[..], &PALE, &[OUTLINE], &[0, 40, 80, 120, 160].map(distinct)].concat();
    Image::from_fn(columns * side, rows * side, |x, y| {
        let cell = seed * 100_000 + u64::from(y / side * columns + x / side);
        let [across, down] = [x, y].map(|at| (at % side) as f32 / side as f32 - 0.5);
        if across.hypot(down) > 0.2 + (cell % 7) as f32 * 0.02 {
            return palswap::Color::CLEAR;
        }
        colors[fastrand::Rng::with_seed(cell << 16 | u64::from((y % side / 3) << 8 | ((x % side + y % 3) / 4)))
            .usize(..colors.len())]
    })
}
