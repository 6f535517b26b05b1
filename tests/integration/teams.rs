//! Reference values here are from Python's colorspacious 1.1.2.

use palswap::{
    Choice, Color, Deficiency, Image, Pack, Palette, Scheme, Vision,
    teams::{self, Search},
};

use crate::support::*;

fn example() -> Pack {
    Pack::from_bytes(include_bytes!("../../examples/assets/art.pack")).unwrap()
}

fn closest(colors: &[Color]) -> f32 {
    teams::compare(&colors.iter().map(|&color| vec![color]).collect::<Vec<_>>(), &[1.0])[0].distance
}

#[test]
fn generated_ramps_keep_their_key_and_their_order_and_never_go_flat() {
    let pack = example();
    let shuffled = Palette::from_toml("ranges.a = { source = 's', key = 0, ramps.s = ['#c04080', '#200010', '#ffe0f0', '#801050', '#802050', '#f090c0'] }").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let colors: Vec<_> = [0x0000ff, 0xffff00, 0x808080, 0x000000, 0xffffff]
        .into_iter()
        .chain((0..2000).map(|_| random.u32(..1 << 24)))
        .map(Color::hex)
        .collect();
    for range in pack.palette().ranges().iter().chain(shuffled.ranges()) {
        let mut order: Vec<_> = (0..range.source().colors.len()).collect();
        order.sort_by(|&a, &b| oklab(range.source().colors[a])[0].total_cmp(&oklab(range.source().colors[b])[0]));
        for &color in &colors {
            let ramp = range.generate(color);
            assert!(
                order.windows(2).all(|pair| oklab(ramp[pair[0]])[0] < oklab(ramp[pair[1]])[0]),
                "{color}: {ramp:?}"
            );
            // Nothing is darker than black or lighter than white, so those keys alone make room.
            let room = if (0.15..0.97).contains(&oklab(color)[0]) { 0 } else { 24 };
            assert!(gap(ramp[range.key()], color) <= room, "{color}: {ramp:?}");
        }
    }
    let black = pack.palette().range("faction").unwrap().generate(Color::BLACK);
    assert!(
        black[4].r > 48 && black.iter().all(|shade| gap(*shade, Color::rgba(shade.r, shade.r, shade.r, 255)) <= 1),
        "{black:?}"
    );
}

#[test]
fn simulation_matches_the_reference() {
    use Deficiency::*;
    let cases = [
        (0xff0000, Protan, 1.0, 0x6d5f00),
        (0x2ca02c, Protan, 0.35, 0x7a9829),
        (0xff7f0e, Deutan, 1.0, 0xc4ae05),
        (0x3474e0, Deutan, 0.62, 0x0f72df),
        (0xf0bc24, Tritan, 1.0, 0xffaaa1),
        (0x9448d4, Tritan, 0.05, 0x914cd1),
        (0x18aca8, Tritan, 0.5, 0x0aaca9),
        (0x18aca8, Tritan, 0.0, 0x18aca8),
    ];
    for (color, deficiency, severity, seen) in cases {
        assert_eq!(Vision { deficiency, severity }.simulate(Color::hex(color)), Color::hex(seen));
    }
}

#[test]
fn distances_match_the_reference() {
    for (one, other, worst, normal) in [
        (0xff7f0e, 0x2ca02c, 1.601, 46.779),
        (0x3474e0, 0x9448d4, 1.941, 25.637),
        (0, 0xffffff, 100.024, 100.024),
        (0xd83a3c, 0x18aca8, 31.135, 60.706),
    ] {
        let pair = teams::compare(&[vec![Color::hex(one)], vec![Color::hex(other)]], &[1.0])[0];
        assert!((pair.distance - worst).abs() < 0.1 && (pair.normal_distance - normal).abs() < 0.01, "{pair:?}");
    }
}

#[test]
fn shades_count_by_how_many_pixels_use_them() {
    let text = "ranges.faction = { source = 'a', ramps.a = ['#ff7f0e', '#000000'], ramps.b = ['#2ca02c', '#ffffff'] }";
    let compare = |bright: u32| {
        let art = Image::from_fn(100, 1, |x, _| if x < bright { Color::hex(0xff7f0e) } else { Color::BLACK });
        let pack = try_pack(Palette::from_toml(text).unwrap(), [(art, options())]).unwrap();
        teams::compare_ramps(&pack, "faction", &Scheme::default()).unwrap()[0]
    };
    assert_eq!(compare(99).viewer.unwrap().deficiency, Deficiency::Protan);
    assert!((compare(99).distance - (0.99 * 1.601 + 0.01 * 100.024)).abs() < 0.1);
    assert!((compare(50).distance - (1.601 + 100.024) / 2.0).abs() < 0.1);
}

#[test]
fn the_search_meets_its_target_every_time() {
    let found = Search::new(8).run().unwrap();
    assert!(found.distance >= 21.0 && (closest(&found.colors) - found.distance).abs() < 1e-3, "{found:?}");
    assert_eq!(Search::new(8).run().unwrap(), found);
    assert!(Search { viewers: vec![Deficiency::Tritan], ..Search::new(8) }.run().unwrap().distance > found.distance);

    let many = Search::new(32).run().unwrap();
    assert!(many.colors.len() == 32 && many.distance > 5.0 && (closest(&many.colors) - many.distance).abs() < 1e-3);
}

#[test]
fn the_search_keeps_and_avoids_colours() {
    let (kept, grass) = (Color::hex(0x3474e0), Color::hex(0x74ac4c));
    let found = Search { keep: vec![kept], avoid: vec![grass], ..Search::new(5) }.run().unwrap();
    assert_eq!((found.colors.len(), found.colors[0]), (5, kept));
    assert!(closest(&found.colors) > 21.0 && closest(&[&found.colors[1..], &[grass]].concat()) > 21.0, "{found:?}");
    assert_fails(Search { keep: vec![kept; 3], ..Search::new(2) }.run(), &["3 kept"]);
    assert_fails(Search { lightness: 120.0..=130.0, ..Search::new(2) }.run(), &["lightness"]);
    assert_fails(Search::new(129).run(), &["128"]);
}

#[test]
fn a_safe_scheme_parts_teams_and_moves_only_those_it_must() {
    let pack = example();
    let (palette, range) = (pack.palette(), pack.palette().range("faction").unwrap());
    let keys = |teams: &[Choice], scheme: &Scheme| -> Vec<_> {
        teams.iter().map(|team| palette.colors(team, scheme).unwrap()[range.key()]).collect()
    };
    let all: Vec<_> = range.choices().collect();
    let (before, after) = (keys(&all, &Scheme::default()), keys(&all, &Scheme::safe(range).unwrap()));
    assert!(closest(&before) < 3.0 && closest(&after) >= 18.0, "{} {after:?}", closest(&after));
    let moved: f32 = before.iter().zip(&after).map(|(&a, &b)| oklab_distance(a, b)).sum();
    assert!(moved / 8.0 < 0.1, "{moved}");

    assert_eq!(Scheme::safe_teams(range, [faction("blue"), faction("yellow")]).unwrap(), Scheme::default());
    let three = [faction("blue"), faction("purple"), faction("yellow")];
    let scheme = Scheme::safe_teams(range, three.clone()).unwrap();
    assert!((18.0..19.5).contains(&closest(&keys(&three, &scheme))));
    assert_eq!(palette.colors(&three[2], &scheme).unwrap(), range.ramp("yellow").unwrap().colors);
}
