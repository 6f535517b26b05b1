//! Palettes beside each sheet, shared animations, and layers.

use palswap::{
    Baker, Choice, Color, DrawOrder, Image, Look, Pack, Packs, Playback, Sprite, Tint, TintMode, convert::Compression,
};

use crate::support::{aseprite::*, *};

fn jasc(colors: &[Color]) -> String {
    let lines: String = colors.iter().map(|color| format!("{} {} {}\r\n", color.r, color.g, color.b)).collect();
    format!("JASC-PAL\r\n0100\r\n{}\r\n{lines}", colors.len())
}

fn monsters(pattern: &str, rest: &str) -> Folder {
    let folder = Folder::new();
    let manifest =
        format!("[ranges.coat]\nsource = 'normal'\nbeside = '{pattern}'\n[[sheets]]\nfiles = ['**/*.png']\n{rest}");
    folder.write("palswap.toml", manifest);
    folder
}

fn coat(ramp: &'static str) -> Choice {
    Choice::named("coat", ramp)
}

#[test]
fn one_look_gives_each_sheet_its_own_ramp() {
    let (folder, black) = (monsters("*.pal", "[looks.rare]\ncoat = 'shiny'"), Color::BLACK);
    // Black is a shade, and also fills the end of the palette.
    folder.write("a/normal.pal", jasc(&[black, BLUE[0], BLUE[1], black, black]));
    folder.write("a/shiny.pal", jasc(&[OUTLINE, RED[0], RED[1], Color::WHITE, Color::WHITE]));
    folder.write("b/Normal.pal", jasc(&BLUE)).write("b/Shiny.pal", jasc(&GREEN[..2])).write("b/ghost.pal", jasc(&RED));
    folder.write("c/normal.pal", jasc(&BLUE));
    let art = strip(&[black, BLUE[0], BLUE[1], BLUE[2]]);
    ["a/a.png", "b/b.png", "c/c.png", "d/d.png"].into_iter().for_each(|name| _ = folder.png(name, &art));

    let pack = Pack::from_bytes(&folder.build().unwrap().to_bytes(Compression::Fast).unwrap()).unwrap();
    let shiny = [
        strip(&[OUTLINE, RED[0], RED[1], BLUE[2]]),
        strip(&[black, GREEN[0], GREEN[1], BLUE[2]]),
        art.clone(),
        art.clone(),
    ];
    for (number, expected) in shiny.iter().enumerate() {
        assert_same(&bake(&pack, number, pack.palette().look("rare").unwrap()), expected);
        assert_same(&bake(&pack, number, Look::default()), &art);
    }
    let names = |range: &palswap::Range| Vec::from_iter(range.ramps().iter().map(|ramp| ramp.name.clone()));
    let [of_a, of_b] = [0, 1].map(|number| pack.ranges_on(sheet(&pack, number)).unwrap()[0]);
    assert_eq!(names(of_a), ["normal", "shiny"]);
    assert_eq!(of_b.ramp("ghost").unwrap().colors, RED);
    assert_eq!(names(&pack.palette().ranges()[0]), ["normal", "shiny", "ghost"]);
    assert_same(&bake(&pack, 1, Choice::colors("coat", RED)), &swapped(&art, &BLUE, &RED));
    assert_fails(Baker::new(&pack, Choice::colors("coat", PALE)), &["no sheet's palette has 2 colours"]);
    assert_fails(Baker::new(&pack, coat("shiney")), &["did you mean `shiny`"]);
    folder.run(&["check"]);
    folder.run(&["view", "--png", ".view.png"]);
}

#[test]
fn indexed_art_in_a_placeholder_palette_goes_by_slot_and_a_stem_tells_sheets_apart() {
    let folder = monsters("{stem}_*.pal", "indexed = true\nlook = { coat = 'shiny' }");
    let greys = [0x000000, 0x555555, 0xaaaaaa].map(Color::hex);
    folder.write("orc.png", indexed_png(&greys, &[2, 1, 0])).write("elf.png", indexed_png(&greys, &[0, 1, 2]));
    folder
        .write("orc_normal.pal", jasc(&[OUTLINE; 3]))
        .write("orc_shiny.pal", jasc(&RED))
        .write("elf_normal.pal", jasc(&GREEN));
    assert_eq!(folder.warning(), "");
    let pack = folder.build().unwrap();
    assert_same(&bake(&pack, 0, Look::default()), &strip(&GREEN));
    assert_same(&bake(&pack, 1, Look::default()), &strip(&[RED[2], RED[1], RED[0]]));
    assert_same(&bake(&pack, 1, coat("normal")), &strip(&[OUTLINE; 3]));
}

#[test]
fn palettes_that_are_missing_or_ambiguous_are_named() {
    let folder = monsters("*.pal", "[looks.rare]\ncoat = 'shiney'");
    assert_fails(folder.png("a.png", &strip(&BLUE)).build(), &["no sheet has a file like `*.pal`"]);
    assert_fails(folder.write("shiny.pal", jasc(&RED)).build(), &["shiny.pal", "no source ramp", "`normal`"]);
    assert_fails(folder.write("normal.pal", jasc(&BLUE)).build(), &["look `rare`", "did you mean `shiny`"]);
    let folder = monsters("*.pal", "");
    folder
        .png("a.png", &strip(&BLUE))
        .write("normal.pal", jasc(&[BLUE[0], BLUE[0], BLUE[1]]))
        .write("shiny.pal", jasc(&RED));
    assert_fails(folder.build(), &["a.png", "shade 0", "shade 1", "indexed = true"]);
}

#[test]
fn entries_share_animations_that_name_rows() {
    let sets = "[animations.person]\nup = { row = 0 }\ndown = { row = 2, from = 1, to = 2, ms = 50 }\n";
    let entry = |file: &str, side: u32| {
        format!(
            "[[sheets]]\nfiles = ['{file}']\ngrid = [{side}, 4]\nanimations = ['person', {{ nod = {{ frames = [1] }} }}]\n"
        )
    };
    for (side, columns) in [(4, 3), (2, 6)] {
        let folder = Folder::with_manifest(&(sets.to_owned() + &entry("a.png", side)));
        let pack = folder.png("a.png", &solid(12, 12, OUTLINE)).build().unwrap();
        assert_eq!(timing(&pack, "up"), (Playback::Loop, (0..columns).map(|frame| (frame, 0.1)).collect()));
        assert_eq!(timing(&pack, "down").1, [(2 * columns + 1, 0.05), (2 * columns + 2, 0.05)]);
        assert_eq!(timing(&pack, "nod").1, [(1, 0.1)]);
    }
    let folder = Folder::with_manifest(&(sets.to_owned() + &entry("a.png", 6)));
    assert_fails(folder.png("a.png", &solid(12, 12, OUTLINE)).build(), &["a.png", "`down`", "column 2 of row 2"]);
}

#[test]
fn aseprite_layers_are_chosen_by_name_or_become_sheets() {
    let dot = |layer: u16, x: i16, color: Color| cel(layer, x, 1, &[color.r, color.g, color.b, 255]);
    let layers = [("body", VISIBLE, 0, 0), ("hair", VISIBLE, 1, 0), ("short", VISIBLE, 0, 1), ("long", 0, 0, 1)];
    let mut chunks = Vec::from_iter(layers.map(|(name, flags, kind, level)| named_layer(name, flags, kind, level)));
    chunks.extend([dot(0, 0, RED[0]), dot(2, 1, RED[1]), dot(3, 2, RED[2])]);
    let build = |keys: &str| {
        let folder = Folder::with_manifest(&format!("[[sheets]]\nfiles = ['hero.ase']\n{keys}"));
        folder.write("hero.ase", file([3, 1], 32, 1, std::slice::from_ref(&chunks))).build()
    };
    let clear = Color::CLEAR;
    assert_same(&as_drawn(build("layers = ['body', 'long']")), &strip(&[RED[0], clear, RED[2]]));
    assert_same(&as_drawn(build("layers = 'hair'")), &strip(&[clear, RED[1], clear]));
    assert_fails(build("layers = ['bodyy']"), &["hero.ase", "did you mean `body`"]);

    let pack = build("split_layers = true").unwrap();
    let names = Vec::from_iter(pack.sheets().map(|(_, sheet)| sheet.name()));
    assert_eq!(names, ["hero/body.ase", "hero/hair/short.ase", "hero/hair/long.ase"]);
    assert_same(&bake(&pack, 2, Look::default()), &strip(&[clear, clear, RED[2]]));
}

#[test]
fn the_cpu_draws_layers_with_their_looks_flips_and_tints() {
    let pack = pack_of(&[strip(&BLUE), strip(&[BLUE[0], Color::CLEAR, Color::CLEAR])]);
    let [body, hat] = [0, 1].map(|number| Sprite::new(sheet(&pack, number).frame(0)));
    let (red, green, white) = (faction("red").into(), faction("green").into(), Tint::new(TintMode::Fill(Color::WHITE)));
    let mut image = Image::new(3, 1);
    let layers = [(body, &red), (hat.flip_x(true), &green), (hat.tint(&white), &green)];
    Packs::from_iter([pack]).draw(&mut image, layers).unwrap();
    assert_same(&image, &strip(&[Color::WHITE, RED[1], GREEN[0]]));
}

#[test]
fn view_stacks_sheets() {
    let (folder, hat) = (Folder::with_manifest("[[sheets]]\nfiles = ['*.png']"), Color::hex(0x123456));
    folder.png("head.png", &solid(4, 4, OUTLINE)).png("hat.png", &padded(&solid(4, 1, hat), [0, 0, 0, 3]));
    folder.run(&["view", "--stack", "head.png,hat.png", "--png", "out/view.png"]);
    let picture = open(folder.path("out/view.png"));
    let count = |color: Color| picture.pixels().iter().filter(|&&pixel| pixel == color).count();
    assert_eq!((count(hat), count(OUTLINE)), (4, 12));
}

#[test]
fn a_jumping_unit_sorts_by_the_ground_under_it() {
    let sprite = Sprite::new(sheet(&pack_of(&[strip(&BLUE)]), 0).frame(0));
    let sprites = [sprite.at(0.0, 10.0), sprite.sort_y(10.0).at(0.0, -50.0), sprite.at(0.0, 5.0), sprite.at(0.0, 11.0)];
    assert_eq!(DrawOrder::default().by_y(&sprites).indices(), [2, 0, 1, 3]);
}

#[test]
fn a_palette_belongs_to_the_sheet_or_sequence_with_the_longest_stem() {
    let (folder, art) = (monsters("{stem}_*.pal", "sequence = true"), strip(&BLUE));
    ["bat.png", "bat_king_1.png", "bat_king_2.png"].into_iter().for_each(|name| _ = folder.png(name, &art));
    folder.write("bat_king_normal.pal", jasc(&BLUE)).write("bat_king_shiny.pal", jasc(&RED));
    let pack = folder.build().unwrap();
    assert_same(&bake(&pack, 0, coat("shiny")), &art);
    assert_same(&bake(&pack, 1, coat("shiny")), &strip(&[RED, RED].concat()));
}

#[test]
fn a_slot_that_the_art_lacks_is_not_the_key_shade_and_a_name_prefers_lower_case() {
    let (folder, magenta) = (monsters("*.pal", ""), Color::hex(0xff00ff));
    for (name, shiny) in [("a", "Shiny"), ("b", "shiny")] {
        folder.png(&format!("{name}/a.png"), &strip(&BLUE[1..2])).write(&format!("{name}/{shiny}.pal"), jasc(&GREEN));
        folder.write(&format!("{name}/normal.pal"), jasc(&[magenta, BLUE[1]]));
    }
    let pack = folder.build().unwrap();
    assert_same(&bake(&pack, 0, Choice::color("coat", RED[1])), &strip(&RED[1..2]));
    assert_same(&bake(&pack, 0, coat("shiny")), &strip(&GREEN[1..2]));
}

#[test]
fn learn_adds_a_range_to_such_a_manifest_and_snap_says_that_it_cannot() {
    let folder = monsters("*.pal", "");
    folder.png("a/a.png", &strip(&GREEN)).write("a/normal.pal", jasc(&GREEN)).write("a/shiny.pal", jasc(&RED));
    folder.png("blue/flag.png", &strip(&BLUE)).png("red/flag.png", &strip(&RED));
    folder.run(&["learn", "team", "blue=blue", "red=red", "-o", "palswap.toml"]);
    let pack = folder.build().unwrap();
    assert_same(&bake(&pack, 0, coat("shiny")), &strip(&RED));

    let snapper = palswap::convert::Snapper::new(pack.palette());
    let snapped = snapper.snap_files(&[folder.path("a")], &folder.path("out"), &folder.path("report"));
    assert_fails(snapped, &["`coat`", "--ranges"]);
}
