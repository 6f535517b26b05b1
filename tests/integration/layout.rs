//! The bytes for a GPU, with no device.

use palswap::{
    Camera, Choice, Color, Image, Pack, Palette, Sprite,
    layout::{Change, Limits, Mirror, Sprites, Store, View},
};

use crate::support::*;

fn store_of(pack: &Pack) -> Store {
    let mut store = Store::new(Limits::WEBGL2);
    store.load(pack).unwrap();
    store
}

fn bytes_written(mirror: &mut Mirror, store: &Store) -> usize {
    let mut bytes = 0;
    mirror.update(store, |change| {
        if let Change::Write { rectangle, .. } = change {
            bytes += rectangle.bytes.len();
        }
    });
    bytes
}

fn range(name: &str, colors: impl Iterator<Item = Color>, more: &str) -> String {
    let colors: Vec<_> = colors.map(|color| color.to_string()).collect();
    format!("ranges.{name} = {{ source = 'a', ramps.a = {colors:?} {more} }}\n")
}

#[test]
fn a_look_of_a_thousand_soft_edged_sprites_costs_a_colour_for_each_shade() {
    let mut random = fastrand::Rng::with_seed(1);
    let palette = Palette::from_toml(&range("faction", (0..64).map(distinct), "")).unwrap();
    let mut soft = |_, _| distinct(random.usize(..64)).with_alpha(random.u8(1..));
    let pack =
        try_pack(palette, Vec::from_iter((0..1000).map(|_| (Image::from_fn(12, 12, &mut soft), options())))).unwrap();
    let (mut store, mut mirror) = (store_of(&pack), Mirror::default());
    let looks = Vec::from_iter((0..5000).map(|_| store.look(faction("a")).unwrap()));
    bytes_written(&mut mirror, &store);
    store.edit_look(looks[7], Choice::color("faction", RED[1])).unwrap();
    assert_eq!(bytes_written(&mut mirror, &store), 64 * 4);
}

#[test]
fn a_cycling_step_writes_only_the_shades_that_cycle() {
    let cycle = |number| if number == 0 { ", cycle = { speed = 1 }" } else { "" };
    let ranges = (0..200).map(|number| {
        range(&format!("r{number}"), [0, 1].into_iter().map(|shade| distinct(number * 2 + shade)), cycle(number))
    });
    let art = strip(&Vec::from_iter((0..400).map(distinct)));
    let pack = try_pack(Palette::from_toml(&ranges.collect::<String>()).unwrap(), [(art, options())]).unwrap();
    let (mut store, mut mirror) = (store_of(&pack), Mirror::default());
    (1..1000).for_each(|_| _ = store.look(Choice::color("r0", RED[1])).unwrap());
    bytes_written(&mut mirror, &store);
    store.set_time(0.5);
    assert_eq!(bytes_written(&mut mirror, &store), 0);
    store.set_time(1.0);
    assert_eq!(bytes_written(&mut mirror, &store), 1000 * 2 * 4);
}

#[test]
fn range_names_are_freed_with_their_packs() {
    let mut store = Store::new(Limits::WEBGL2);
    for round in 0..5 {
        let ranges = (0..1000).map(|number| range(&format!("r{round}-{number}"), [distinct(number)].into_iter(), ""));
        let pack =
            try_pack(Palette::from_toml(&ranges.collect::<String>()).unwrap(), [(strip(&BLUE), options())]).unwrap();
        store.load(&pack).unwrap();
        store.unload(pack.id());
    }
    let pack = pack_of(&[strip(&BLUE)]);
    store.load(&pack).unwrap();
    let sprite = Sprite::new(sheet(&pack, 0).frame(0)).tint(&"desaturate,only=r4-1".parse().unwrap());
    assert_fails(Sprites::default().encode(&store, [sprite]), &["the ranges are: faction, skin"]);
}

#[test]
fn a_small_pack_comes_and_goes_without_the_large_one_being_written_again() {
    let (mut store, mut mirror) = (store_of(&pack_of(&[noise(1, 500, 500, 100)])), Mirror::default());
    let mut small = pack_of(&[strip(&BLUE)]);
    store.load(&small).unwrap();
    assert!(bytes_written(&mut mirror, &store) > 250_000);
    small.update(pack_of(&[strip(&PALE)]));
    store.load(&small).unwrap();
    assert!(bytes_written(&mut mirror, &store) < 2000);
    store.unload(small.id());
    assert!(bytes_written(&mut mirror, &store) < 2000);
}

#[test]
fn a_large_map_draws_only_the_groups_near_the_screen() {
    let pack = pack_of(&[solid(32, 32, OUTLINE)]);
    let (store, mut sprites) = (store_of(&pack), Sprites::default());
    let tile = |i: u32| Sprite::new(sheet(&pack, 0).frame(0)).at((i % 1024 * 32) as f32, (i / 1024 * 32) as f32);
    sprites.encode(&store, (0..1024 * 1024).map(tile)).unwrap();
    let mut view = View::new(Camera::new(1920, 1088).look_at(1024.0 + 8.0 * 2048.0, 16_000.0));
    view.cull(&store, &mut sprites);
    // A group in each of 34 rows is on the screen, and those that touch them may be drawn too.
    assert!((34..=38 * 3).contains(&view.draw(&store, &sprites).unwrap().instances.len()));
    view.camera.center = [-1e4, 0.0];
    view.cull(&store, &mut sprites);
    assert_eq!(view.draw(&store, &sprites), None);
    view.camera.zoom = 1.0 / 32.0;
    assert_eq!(view.draw(&store, &sprites).unwrap().instances, 0..16_384);
}
