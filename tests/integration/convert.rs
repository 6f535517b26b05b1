use palswap::{
    Choice, Color, Error, Image, Look, Pack, Palette,
    convert::{Compression, Converter},
};

use crate::support::*;

#[test]
fn converting_then_baking_is_the_identity_for_random_art() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sheet = |number| {
            let ([width, height], [columns, rows]) =
                ([0; 2].map(|_| random.u32(1..30)), [0; 2].map(|_| random.u32(1..4)));
            let art =
                noise(seed * 9 + number, width * columns, height * rows, [1, 6, 14, 200, 3000][random.usize(..5)]);
            (art, options().grid(width, height))
        };
        let sheets: Vec<_> = (0..6).map(&mut sheet).collect();
        let bytes = try_pack(palette(), sheets.clone()).unwrap().to_bytes(Compression::Fast).unwrap();
        let pack = Pack::from_bytes(&bytes).unwrap();
        for (number, (art, _)) in sheets.iter().enumerate() {
            assert_same(&bake(&pack, number, Look::default()), art);
            assert_same(&bake(&pack, number, faction("red")), &swapped(art, &BLUE, &RED));
        }
    }
}

#[test]
fn close_colours_stay_distinct() {
    let art = strip(&[0x404040, 0x414040, 0x404140, 0x404041].map(Color::hex));
    assert_same(&bake(&pack_of(std::slice::from_ref(&art)), 0, Look::default()), &art);
}

#[test]
fn shades_keep_their_alpha_and_a_ramps_alpha_multiplies_it() {
    let art = strip(&[1, 64, 128, 254].map(|alpha| BLUE[1].with_alpha(alpha)));
    let pack = pack_of(&[art]);
    assert_same(&bake(&pack, 0, faction("red")), &strip(&[1, 64, 128, 254].map(|alpha| RED[1].with_alpha(alpha))));
    let ghost = Choice::colors("faction", RED.map(|shade| shade.with_alpha(64)));
    assert_same(&bake(&pack, 0, ghost), &strip(&[0, 16, 32, 64].map(|alpha| RED[1].with_alpha(alpha))));

    let (from, to): (Vec<_>, Vec<_>) = (0..8).map(|shade| (distinct(shade * 20), distinct(999 + shade))).unzip();
    let text = format!(
        "ranges.faction = {{ source = 'a', ramps.a = {:?} }}",
        from.iter().map(Color::to_string).collect::<Vec<_>>()
    );
    let art = Image::from_fn(64, 8, |x, y| from[y as usize].with_alpha(x as u8 * 4 + 1));
    let pack = try_pack(Palette::from_toml(&text).unwrap(), [(art.clone(), options())]).unwrap();
    assert_same(&bake(&pack, 0, Choice::colors("faction", to.clone())), &swapped(&art, &from, &to));
}

#[test]
fn a_frame_takes_the_fewest_bits_for_its_colours() {
    for (colors, depth) in [(15, 0), (16, 1), (17, 1), (255, 1), (256, 2), (257, 2), (65_535, 2), (65_536, 2)] {
        let art = Image::from_fn(256, 256, |x, y| {
            Some((y * 256 + x) as usize).filter(|&at| at < colors).map_or(Color::CLEAR, distinct)
        });
        let pack = pack_of(std::slice::from_ref(&art));
        assert_eq!(pack.info().images_by_depth[depth], 1, "{colors}");
        assert_same(&bake(&pack, 0, Look::default()), &art);
    }
    let apart = [0, 1000].map(|first| Image::from_fn(200, 1, |x, _| distinct(first + x as usize)));
    let pack = pack_of(&apart);
    assert_eq!(pack.info().images_by_depth, [0, 2, 0]);
    (0..2).for_each(|number| assert_same(&bake(&pack, number, Look::default()), &apart[number]));
}

#[test]
fn duplicates_mirrors_and_hidden_rgb_merge_and_margins_are_trimmed() {
    let art = noise(1, 7, 5, 6);
    let cleaned = map(&art, |pixel| if pixel.a == 0 { Color::CLEAR } else { pixel });
    let images = [
        padded(&art, [3, 1, 9, 2]),
        cleaned,
        mirrored(&art, true, false),
        mirrored(&art, false, true),
        mirrored(&art, true, true),
        Image::new(9, 9),
    ];
    let pack = pack_of(&images);
    assert_eq!((pack.info().frames, pack.info().images), (6, 1));
    assert_eq!(pack.art_bounds(pack.frame(sheet(&pack, 0).frame(0)).unwrap()), Some([3, 1, 7, 5]));
    images.iter().enumerate().for_each(|(number, image)| assert_same(&bake(&pack, number, Look::default()), image));
}

#[test]
fn frames_that_differ_only_in_shape_or_meaning_stay_apart() {
    let (wide, tall) = (solid(3, 2, BLUE[1]), solid(2, 3, BLUE[1]));
    let sheets = [
        (wide.clone(), options(), solid(3, 2, RED[1])),
        (tall, options(), solid(2, 3, RED[1])),
        (solid(3, 2, BLUE[2]), options(), solid(3, 2, RED[2])),
        (solid(3, 2, BLUE[1].with_alpha(9)), options(), solid(3, 2, RED[1].with_alpha(9))),
        (wide.clone(), options().ranges(["skin"]), wide),
    ];
    let pack = try_pack(palette(), sheets.clone().map(|(art, options, _)| (art, options))).unwrap();
    assert_eq!(pack.info().images, 5);
    sheets.iter().enumerate().for_each(|(number, (.., red))| assert_same(&bake(&pack, number, faction("red")), red));
}

#[test]
fn a_mirror_merges_with_an_image_a_thousand_sheets_before_it() {
    let art = noise(1, 9, 5, 6);
    let mut images = vec![art.clone()];
    images.extend((0..1000).map(|number| strip(&[distinct(number)])));
    images.push(mirrored(&art, true, false));
    let pack = pack_of(&images);
    assert_eq!(pack.info().images, 1001);
    images.iter().enumerate().for_each(|(number, image)| assert_same(&bake(&pack, number, Look::default()), image));
}

#[test]
fn many_small_frames_with_different_shades_keep_the_row_short() {
    let mut random = fastrand::Rng::with_seed(1);
    let art = Image::from_fn(400, 300, |_, _| BLUE[random.usize(..3)].with_alpha(random.u8(1..60)));
    let pack = try_pack(palette(), [(art.clone(), options().grid(4, 3))]).unwrap();
    assert!(pack.info().row_entries < 1500, "{:?}", pack.info());
    assert_same(&bake(&pack, 0, faction("red")), &swapped(&art, &BLUE, &RED));
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let mut sheets: Vec<_> =
        (0..40).map(|seed| (noise(seed % 30, 40, 40, 1 + seed as usize % 30 * 9), options().grid(20, 10))).collect();
    sheets.push((noise(1, 2048, 2048, 9), options().grid(64, 64)));
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| try_pack(palette(), sheets.clone()).unwrap().to_bytes(Compression::Fast).unwrap())
    });
    assert!(one == many);
}

fn with_a_stray(fixed: &str) -> Folder {
    let folder = Folder::with_manifest(&format!("{fixed}\n[[sheets]]\nfiles = ['*.png']\ngrid = [8, 8]"));
    let mut art = solid(32, 16, BLUE[1]);
    art[(29, 10)] = Color::hex(0x495884);
    folder.png("knight.png", &art);
    folder
}

#[test]
fn a_closed_palette_names_every_stray_in_every_file() {
    let folder = with_a_stray("[fixed]\ncolors = ['#101018']");
    let mut art = solid(8, 8, OUTLINE.with_alpha(70));
    art.paste(
        &strip(&[Color::hex(0x111122), Color::hex(0x111122).with_alpha(9), Color::hex(0xabcdef).with_alpha(0)]),
        4,
        6,
    );
    assert_fails(
        folder.png("wall.png", &art).build(),
        &[
            "knight.png: 1 colour outside the palette",
            "#495884 on 1 pixel, first in frame 7 at 29,10; nearest is #485884, shade 1 of `faction`",
            "wall.png: 1 colour",
            "#111122 on 2 pixels, first in frame 0 at 4,6; nearest is #101018, a fixed colour",
        ],
    );
}

#[test]
fn an_open_palette_passes_a_near_shade_through_with_one_short_warning() {
    let folder = with_a_stray("");
    (0..50).for_each(|number| {
        _ = folder.png(&format!("more{number}.png"), &solid(8, 8, Color::hex(0x485885 + number % 3)))
    });
    let conversion = Converter::from_manifest(folder.path("")).unwrap().run().unwrap();
    assert_eq!(bake(&conversion.pack, 0, faction("red"))[(29, 10)], Color::hex(0x495884));
    assert_mentions(&conversion.near_shades[0].to_string(), &["knight.png", "frame 7 at 29,10", "#485884"]);
    let warning = conversion.warning().unwrap();
    assert_mentions(&warning, &["51 files", "#485885", "16 other files"]);
    assert!(warning.lines().count() <= 5);

    let far = Converter::new(palette()).add_image("far", strip(&[Color::hex(0x4c5884)]), options()).run();
    assert_eq!(far.unwrap().warning(), None);
}

#[test]
fn a_shade_that_premultiplying_moved_is_suggested() {
    let text = "fixed.colors = ['#983a3e']\nranges.faction = { source = 'red', ramps.red = ['#9a3939'] }";
    let art = strip(&[Color::hex(0x993a3a).with_alpha(128)]);
    assert_fails(
        try_pack(Palette::from_toml(text).unwrap(), [(art, options())]),
        &["#993a3a", "nearest is #9a3939, shade 0 of `faction`"],
    );
}

#[test]
fn a_shade_stays_fixed_on_a_sheet_that_its_range_does_not_apply_to() {
    let closed = Palette::from_toml(&format!("{PALETTE}\n[fixed]\ncolors = []")).unwrap();
    let art = strip(&[BLUE[1], PALE[0]]);
    let pack = try_pack(closed, [(art.clone(), options().ranges([""; 0])), (art.clone(), options().ranges(["skin"]))])
        .unwrap();
    let look = [faction("red"), Choice::ramp("skin", "dark")];
    assert_same(&bake(&pack, 0, look.clone()), &art);
    assert_same(&bake(&pack, 1, look), &strip(&[BLUE[1], DARK[0]]));
}

#[test]
fn two_claims_on_a_colour_are_an_error_that_says_how_to_settle_it() {
    let palette =
        Palette::from_toml(&format!("{PALETTE}\n[ranges.hair]\nsource = 'a'\nramps.a = ['#485884']")).unwrap();
    assert_fails(
        try_pack(palette.clone(), [(strip(&BLUE), options())]),
        &["#485884", "`faction`", "`hair`", "ranges = ["],
    );
    assert!(try_pack(palette, [(strip(&BLUE), options().ranges(["hair"]))]).is_ok());
}

#[test]
fn art_past_a_limit_is_refused_by_name() {
    let cases = [
        (Image::new(16_385, 1), options(), "16384"),
        (Image::from_fn(257, 256, |x, y| distinct((y * 257 + x) as usize)), options(), "65536"),
        (
            Image::from_fn(257, 256, |x, y| if x == 9 { Color::CLEAR } else { distinct((y * 257 + x) as usize) }),
            options(),
            "65536",
        ),
        (Image::new(1000, 1000), options().grid(1, 1), "250000"),
        (Image::new(1, 1), options().pivot(f32::NAN, 0.0), "16383"),
    ];
    for (image, options, limit) in cases {
        let outcome = try_pack(palette(), [(image, options)]);
        assert!(matches!(outcome, Err(Error::Limit(_))));
        assert_fails(outcome, &["0: ", limit]);
    }
    assert_fails(try_pack(palette(), [(Image::new(10, 8), options().grid(4, 4))]), &["10x8", "4x4"]);
    assert_fails(try_pack(palette(), [(Image::new(10, 8), options().grid(0, 4))]), &["0x4"]);
    assert_fails(try_pack(palette(), [(Image::new(0, 8), options())]), &["no pixels"]);
}
