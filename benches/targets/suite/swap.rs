use std::{collections::HashMap, hint::black_box, process::Command};

use palswap::{Baker, Color, Image, Swap};

use super::{
    Game,
    peer::{self, Server},
    race::{Race, timed},
};
use crate::support::*;

pub fn run(games: &[Game]) {
    let node = peer::is_installed("Node", &["node", "--version"], "apt-get install nodejs");
    for game in games {
        let Some(team) = game.teams().pop() else { continue };
        let sheets: Vec<Image> = game.files.iter().map(open).collect();
        let largest = || vec![0u8; sheets.iter().map(|sheet| sheet.bytes().len()).max().unwrap()];

        // Past 256 colours its indices wrap, which is wrong but no slower.
        let index = |sheet: &Image| {
            let mut known = HashMap::new();
            let mut number = |pixel: &Color| {
                let next = known.len() as u8;
                *known.entry(if pixel.a == 0 { Color::CLEAR } else { *pixel }).or_insert(next)
            };
            let indices: Vec<u8> = sheet.pixels().iter().map(&mut number).collect();
            let mut table = [Color::CLEAR; 256];
            known.into_iter().for_each(|(color, index)| table[usize::from(index)] = color);
            (indices, table)
        };
        let (indexed, mut ours, mut theirs): (Vec<_>, _, _) =
            (sheets.iter().map(index).collect(), largest(), largest());
        let mut race = Race::default();
        race.add("Baker::sheet_into", || {
            let baker = Baker::new(&game.pack, team.clone()).unwrap();
            for ((id, _), sheet) in game.pack.sheets().zip(&sheets) {
                baker.sheet_into(id, black_box(&mut ours[..sheet.bytes().len()])).unwrap();
            }
        });
        race.add("a table loop over 8-bit indices", || {
            for (indices, table) in &indexed {
                let pixels = bytemuck::cast_slice_mut::<u8, Color>(black_box(&mut theirs));
                pixels.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = table[usize::from(index)]);
            }
        });
        race.run(&format!("{}: indices to RGBA", game.name));

        let original: Vec<u8> = sheets.iter().flat_map(Image::bytes).copied().collect();
        let (mut pixels, folder) = (original.clone(), Folder::new());
        let swap = |pixels: &mut [u8]| Swap::new(game.pack.palette(), team.clone()).unwrap().apply(pixels).unwrap();
        let mut race = Race::default();
        if node {
            let range = game.pack.palette().range(team.range()).unwrap();
            let pairs: Vec<_> = range
                .source()
                .colors
                .iter()
                .zip(&range.ramp(team.ramp_name().unwrap()).unwrap().colors)
                .map(|(&from, &to)| [from, to])
                .collect();
            folder.write("pixels", &original).write("pairs", bytemuck::cast_slice(&pairs));
            let mut server = Server::start(
                Command::new("node")
                    .arg(peer::script("peers/swap.js"))
                    .args(["pixels", "pairs"].map(|name| folder.path(name))),
            );
            ["swap", "save"].iter().for_each(|line| server.ask(line));
            swap(&mut pixels);
            assert!(folder.read("pixels") == pixels, "Node's picture differs");
            race.add_timed("a Map lookup for each pixel, in Node", move || {
                server.ask("reset");
                timed(|| server.ask("swap"))
            });
        }
        race.add_timed("Swap::apply", || {
            pixels.copy_from_slice(&original);
            timed(|| swap(&mut pixels))
        });
        race.run(&format!("{}: RGBA to RGBA, in place", game.name));
    }
}
