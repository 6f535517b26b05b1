use palswap::{
    Choice, Color, Image, Look, Pack, Scheme, Sprite,
    convert::{Compression, Converter, Mask, MaskMode},
    teams,
};

use crate::support::{masks::*, *};

fn entry(mode: &str, rest: &str) -> Folder {
    Folder::with_manifest(&format!(
        "[[sheets]]\nfiles = ['**/*.png']\nmask = {{ range = 'faction', file = '{{stem}}_pc.png', mode = '{mode}' }}\n{rest}"
    ))
}

#[test]
fn each_mode_follows_its_formula_through_a_pack_file() {
    let (art, mask) = (painted(64, 48), noisy_mask(1, 64, 48));
    for (name, mode) in MODES {
        let folder = entry(name, "grid = [32, 24]");
        folder.png("a [1].png", &art).png("a [1]_pc.png", &mask);
        folder.png("b.png", &mirrored(&art, true, false)).png("b_pc.png", &mirrored(&mask, true, true));
        let pack = Pack::from_bytes(&folder.build().unwrap().to_bytes(Compression::Fast).unwrap()).unwrap();
        assert_eq!(pack.info().sheets, 2);
        for (look, team) in [(Look::default(), BLUE[1]), (faction("red").into(), RED[1])] {
            assert_within(&bake(&pack, 0, look.clone()), &masked(&art, &mask, mode, team), 1);
            let expected = masked(&mirrored(&art, true, false), &mirrored(&mask, true, true), mode, team);
            assert_within(&bake(&pack, 1, look), &expected, 1);
        }
    }
}

#[test]
fn a_mask_can_have_every_weight() {
    let (art, mask) =
        (solid(256, 1, Color::WHITE), Image::from_fn(256, 1, |x, _| Color::rgba(255 - x as u8, 0, 0, 255)));
    let pack =
        try_pack(palette(), [(art.clone(), options().mask(Mask::image("faction", mask.clone(), MaskMode::Luma)))]);
    assert_within(&as_drawn(pack), &masked(&art, &mask, MaskMode::Luma, BLUE[1]), 1);
}

#[test]
fn only_the_mask_decides_for_its_range_and_a_sheet_without_one_matches_by_colour() {
    let (folder, art) = (entry("multiply", ""), strip(&[BLUE[0], PALE[0], Color::WHITE]));
    folder.png("a.png", &art).png("a_pc.png", &strip(&[Color::BLACK, Color::BLACK, Color::WHITE])).png("b.png", &art);
    let (pack, look) = (folder.build().unwrap(), [faction("red"), Choice::ramp("skin", "dark")]);
    assert_same(&bake(&pack, 0, look.clone()), &strip(&[BLUE[0], DARK[0], RED[1]]));
    assert_same(&bake(&pack, 1, look), &strip(&[RED[0], DARK[0], Color::WHITE]));

    let pixel = pack.pixel_at(&Sprite::new(sheet(&pack, 0).frame(0)), [2.5, 0.5]).unwrap();
    assert_eq!(pixel.mask.map(|(range, weight)| (range.name(), weight)), Some(("faction", 1.0)));
    assert_eq!(pack.ranges_on(sheet(&pack, 0)).unwrap().len(), 2);
    assert_eq!(pack.shade_weights("faction").unwrap(), [1.0, 1.0, 0.0]);
}

#[test]
fn sequences_and_atlases_take_masks() {
    let (art, mask) = (painted(16, 12), noisy_mask(2, 16, 12));
    let folder = entry("luma", "sequence = true");
    folder.png("walk_1.png", &art).png("walk_2.png", &art).png("walk_2_pc.png", &mask);
    let (mut expected, red) = (padded(&art, [0, 0, 16, 0]), masked(&art, &mask, MaskMode::Luma, RED[1]));
    expected.paste(&red, 16, 0);
    assert_within(&bake(&folder.build().unwrap(), 0, faction("red")), &expected, 1);

    let folder = Folder::with_manifest(
        "[[sheets]]\nfiles = ['a.xml']\nmask = { range = 'faction', file = 'masks/{stem}.png', mode = 'luma' }",
    );
    folder.write("a.xml", r#"<TextureAtlas><SubTexture name="a" x="4" y="3" width="8" height="6"/></TextureAtlas>"#);
    folder.png("a.png", &art).png("masks/a.png", &mask);
    assert_within(
        &bake(&folder.build().unwrap(), 0, faction("red")),
        &Image::from_fn(8, 6, |x, y| red[(x + 4, y + 3)]),
        1,
    );
}

#[test]
fn a_bad_mask_is_an_error_that_names_both_files() {
    let folder = entry("luma", "");
    assert_fails(folder.png("hut.png", &painted(8, 8)).build(), &["no sheet has a mask", "{stem}_pc.png", "hut.png"]);
    assert_fails(folder.png("hut_pc.png", &painted(8, 9)).build(), &["hut.png", "hut_pc.png", "8x9", "8x8"]);
    assert_fails(folder.write("hut_pc.png", "\u{89}PNG").build(), &["hut.png", "hut_pc.png"]);
    for (mask, cause) in [
        ("{ range = 'faction', file = 'a.png' }", "`mode` is missing"),
        ("{ range = 'faction', file = 'a.png', mode = 'lume' }", "did you mean `luma`"),
        ("{ range = 'faction', like = '#808080' }", "too grey"),
        ("{ range = 'fraction', like = '#0000ff' }", "did you mean `faction`"),
    ] {
        assert_fails(Folder::with_manifest(&format!("[[sheets]]\nfiles = ['*.png']\nmask = {mask}")).build(), &[cause]);
    }
}

#[test]
fn like_keeps_the_shading_and_the_rest_and_gives_the_source_back() {
    let blues = [0x101c40, 0x203878, 0x3454b0, 0x6884d8].map(Color::hex);
    let others = [0x808080, 0xa06030, 0x40a040, 0xffffff].map(Color::hex);
    let art = strip(&[blues, others].concat());
    let pack = try_pack(palette(), [(art.clone(), options().mask(Mask::like("faction", blues[2])))]).unwrap();
    assert_same(&bake(&pack, 0, Look::default()), &art);
    assert_within(&bake(&pack, 0, Look::fade(faction("blue"), faction("red"), 0.01)), &art, 12);
    assert!(gap(bake(&pack, 0, faction("red"))[(2, 0)], RED[1]) <= 1);
    for team in [0x000000, 0xffffff, 0xffe000].map(Color::hex) {
        let shown = bake(&pack, 0, Choice::colors("faction", [team; 3]));
        assert_eq!(shown.pixels()[4..], others);
        assert!(shown.pixels()[..4].windows(2).all(|pair| oklab(pair[1])[0] > oklab(pair[0])[0] + 0.02), "{team}");
        assert!(oklab_distance(shown[(2, 0)], team) < 0.2);
    }
}

#[test]
fn teams_are_harder_to_tell_apart_on_dark_masked_art() {
    let distance = |grey: u32| {
        let mask = Mask::image("faction", solid(2, 2, Color::WHITE), MaskMode::Luma);
        let pack = try_pack(palette(), [(solid(2, 2, Color::hex(grey)), options().mask(mask))]).unwrap();
        teams::compare_ramps(&pack, "faction", &Scheme::default()).unwrap()[0].distance
    };
    let keys = [BLUE, RED, GREEN].map(|ramp| vec![ramp[1]]);
    assert!((distance(0xffffff) - teams::compare(&keys, &[1.0])[0].distance).abs() < 0.01);
    assert!(distance(0x404040) < distance(0xffffff) * 0.7);
}

#[test]
fn init_finds_masks_check_marks_them_and_a_build_depends_on_them() {
    let (folder, art, mask) = (Folder::new(), solid(2, 1, Color::hex(0x808080)), strip(&[Color::WHITE, Color::BLACK]));
    folder.png("hut.png", &art).png("hut_pc.png", &mask).png("rock.png", &art).run(&["init"]);
    let pack = folder.build().unwrap();
    assert_eq!(Vec::from_iter(pack.sheets().map(|(_, sheet)| sheet.name())), ["hut.png", "rock.png"]);
    assert_within(&bake(&pack, 0, Choice::color("team", RED[1])), &masked(&art, &mask, MaskMode::Luma, RED[1]), 1);

    folder.run(&["check", "--mark", "marks"]);
    let marked = open(folder.path("marks/hut.png"));
    assert!(marked[(0, 0)] == Color::hex(0xff00ff) && marked[(1, 0)].r == marked[(1, 0)].g);
    assert!(Converter::from_manifest(folder.path("")).unwrap().inputs().any(|path| path.ends_with("hut_pc.png")));
}

#[test]
fn init_takes_jpeg_art_with_a_mask_and_no_opaque_mask_for_a_layer() {
    let (folder, grey, mask) = (Folder::new(), Color::hex(0x808080), strip(&[Color::WHITE, Color::BLACK]));
    image::RgbImage::from_pixel(2, 1, image::Rgb([128; 3])).save(folder.path("tank.jpg")).unwrap();
    folder.png("tank_team.png", &mask).run(&["init"]);
    let drawn = bake(&folder.build().unwrap(), 0, Choice::color("team", RED[1]));
    assert_within(&drawn, &masked(&solid(2, 1, grey), &mask, MaskMode::Luma, RED[1]), 1);
}

#[test]
fn an_excluded_sheets_mask_is_no_sheet_and_no_sheet_is_its_own_mask() {
    let (folder, art) = (Folder::new(), solid(2, 1, Color::WHITE));
    ["a.png", "a_pc.png", "b.png", "b_pc.png"].into_iter().for_each(|name| _ = folder.png(name, &art));
    let manifest = |file: &str| {
        format!(
            "[ranges.team]\nsource = 'red'\nramps.red = '#ff0000'\n[[sheets]]\nfiles = ['*.png']\nexclude = ['b.png']\n\
             mask = {{ range = 'team', file = '{file}', mode = 'luma' }}"
        )
    };
    assert_eq!(folder.write("palswap.toml", manifest("{stem}_pc.png")).build().unwrap().sheets().count(), 1);
    assert_fails(folder.write("palswap.toml", manifest("{stem}.png")).build(), &["a.png its own mask"]);
}
