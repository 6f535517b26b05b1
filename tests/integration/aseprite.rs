//! Files written here from the format's specification. The corpus tests cover real ones.

use palswap::{Color, Look, Playback};

use crate::support::{aseprite::*, *};

#[track_caller]
fn assert_flattens_to(file: Vec<u8>, expected: &[Color]) {
    assert_same(&bake(&convert_file("a.aseprite", file).unwrap(), 0, Look::default()), &strip(expected));
}

#[test]
fn the_transparent_slot_is_solid_only_on_a_background_layer() {
    let colors = [BLUE[0], BLUE[1], BLUE[2], PALE[0], PALE[1], OUTLINE];
    for (flags, behind) in [(VISIBLE, Color::CLEAR), (VISIBLE | BACKGROUND, OUTLINE)] {
        let chunks = vec![
            palette_of(&colors),
            layer(flags, 0, 0, 0, 255),
            layer(VISIBLE, 0, 0, 0, 255),
            cel(0, 0, 3, &[5, 3, 3]),
            cel(1, 0, 3, &[5, 5, 0]),
        ];
        assert_flattens_to(file([3, 1], 8, 1, &[chunks]), &[behind, PALE[0], BLUE[0]]);
    }
}

#[test]
fn indexed_files_can_keep_their_slots() {
    let manifest = "ranges.faction = { source = 'a', slots = [1], ramps.a = ['#101018'], ramps.b = ['#ffffff'] }\n[[sheets]]\nfiles = ['a.ase']\nindexed = true";
    let chunks = vec![palette_of(&[OUTLINE; 2]), layer(VISIBLE, 0, 0, 0, 255), cel(0, 0, 3, &[0, 1, 5])];
    let pack =
        Folder::new().write("palswap.toml", manifest).write("a.ase", file([3, 1], 8, 1, &[chunks])).build().unwrap();
    assert_same(&bake(&pack, 0, faction("b")), &strip(&[OUTLINE, Color::WHITE, Color::CLEAR]));
}

#[test]
fn groups_hide_and_fade_their_layers_and_z_index_reorders() {
    let pixel = |layer, x, color| cel(layer, x, 1, strip(&[color]).bytes());
    let plain = |level| layer(VISIBLE, 0, level, 0, 255);
    let hidden = vec![
        plain(0),
        layer(0, 1, 0, 0, 255),
        plain(1),
        plain(0),
        pixel(0, 0, RED[0]),
        pixel(2, 0, GREEN[0]),
        pixel(3, 1, BLUE[0]),
        pixel(3, -9, OUTLINE),
    ];
    assert_flattens_to(file([2, 1], 32, 1, &[hidden[..7].to_vec()]), &[RED[0], BLUE[0]]);
    assert_flattens_to(file([2, 1], 32, 1, &[hidden]), &[RED[0], Color::CLEAR]);

    let faded = vec![layer(VISIBLE, 1, 0, 0, 128), plain(1), plain(1), pixel(1, 0, RED[0]), pixel(2, 0, GREEN[0])];
    assert_flattens_to(file([1, 1], 32, 3, std::slice::from_ref(&faded)), &[GREEN[0].with_alpha(128)]);
    assert_flattens_to(file([1, 1], 32, 1, &[faded]), &[GREEN[0]]);

    let raised = cel_of(0, 0, 1, 0, &[&words(&[1, 1]), strip(&[RED[0]]).bytes()].concat());
    assert_flattens_to(file([1, 1], 32, 1, &[vec![plain(0), plain(0), raised, pixel(1, 0, GREEN[0])]]), &[RED[0]]);
    let multiplied = vec![
        plain(0),
        layer(VISIBLE, 0, 0, 1, 255),
        pixel(0, 0, Color::hex(0xff8040)),
        pixel(1, 0, Color::hex(0x808080)),
    ];
    assert_flattens_to(file([1, 1], 32, 1, &[multiplied]), &[Color::hex(0x804020)]);
}

#[test]
fn tiles_are_placed_and_flipped() {
    let tiles = zlib(strip(&[Color::CLEAR, Color::CLEAR, RED[0], RED[1]]).bytes());
    let tileset = sized(
        0x2023,
        &[words(&[0, 0, 2, 0, 2, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, tiles.len() as u16, 0]), tiles].concat(),
    );
    let header = words(&[3, 1, 32, 0xffff, 0x1fff, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
    let map = cel_of(0, 0, 0, 3, &[header, zlib(&words(&[1, 0, 0, 0, 1, 0x8000]))].concat());
    assert_flattens_to(
        file([6, 1], 32, 1, &[vec![tileset, layer(VISIBLE, 2, 0, 0, 255), map]]),
        &[RED[0], RED[1], Color::CLEAR, Color::CLEAR, RED[1], RED[0]],
    );
}

#[test]
fn tags_become_animations_and_slices_pivots() {
    let tag = |direction: u8, repeat, name: u8| {
        [&words(&[0, 2])[..], &[direction], &words(&[repeat, 0, 0, 0, 0, 0, 1]), &[name]].concat()
    };
    let tags = sized(0x2018, &[words(&[3, 0, 0, 0, 0]), tag(1, 0, b'r'), tag(2, 0, b'p'), tag(2, 2, b'o')].concat());
    let key = |frame, x| words(&[frame, 0, x, 0, 0, 0, 1, 0, 1, 0, 1, 0, 3, 0]);
    let slice = sized(0x2022, &[words(&[2, 0, 2, 0, 0, 0, 0]), key(0, 0), key(2, 4)].concat());
    let frames = [
        vec![layer(VISIBLE, 0, 0, 0, 255), tags, slice, cel(0, 0, 1, &[90, 200])],
        vec![],
        vec![cel_of(0, 0, 0, 1, &words(&[0]))],
    ];
    let pack = convert_file("a.ase", file([1, 1], 16, 1, &frames)).unwrap();
    let grey = Color::rgba(90, 90, 90, 200);
    assert_same(&bake(&pack, 0, Look::default()), &strip(&[grey, Color::CLEAR, grey]));

    let sheet = pack.sheet(sheet(&pack, 0)).unwrap();
    assert_eq!(
        sheet.frames().iter().map(|frame| frame.pivot()).collect::<Vec<_>>(),
        [[1.0, 3.0], [1.0, 3.0], [5.0, 3.0]]
    );
    let described: Vec<_> = sheet
        .animations()
        .iter()
        .map(|animation| (animation.name(), animation.playback(), animation.frames().collect::<Vec<_>>()))
        .collect();
    let [a, b, c] = [(0, 0.05), (1, 0.1), (2, 0.15)];
    assert_eq!(
        described,
        [
            ("r", Playback::Loop, vec![c, b, a]),
            ("p", Playback::PingPong, vec![a, b, c]),
            ("o", Playback::Once, vec![a, b, c, b, a])
        ]
    );
}

#[test]
fn a_file_whose_length_reads_as_a_brace_is_not_taken_for_json() {
    let mut bytes = file([1, 1], 16, 1, &[vec![layer(VISIBLE, 0, 0, 0, 255), cel(0, 0, 1, &[0, 255])]]);
    bytes[0] = b'{';
    assert_flattens_to(bytes, &[Color::BLACK]);
}

#[test]
fn bombs_and_damage_are_refused() {
    let with = |size, cel| convert_file("bad.ase", file(size, 32, 1, &[vec![layer(VISIBLE, 0, 0, 0, 255), cel]]));
    assert_fails(with([1, 1], cel(0, 0, 1, &vec![0; 1 << 22])), &["bad.ase", "stated size"]);
    assert_fails(with([1, 1], cel_of(0, 0, 0, 2, &words(&[60_000, 60_000]))), &["limit"]);
    assert_fails(with([20_000, 1], cel(0, 0, 1, &[0; 4])), &["16384"]);
    assert_fails(with([1, 1], cel(4, 0, 1, &[0; 4])), &["no layer"]);
    assert_fails(convert_file("bad.ase", file([4000, 4000], 32, 1, &vec![vec![]; 40])), &["limit"]);
}

#[test]
fn hue_and_saturation_are_right_for_colours_with_equal_channels() {
    // By the W3C's SetSat and SetLum, with each channel rounded down.
    let cases =
        [(12, 0xb46464, 0x0000ff, 0x7373c3), (13, 0x808080, 0xff0000, 0x808080), (13, 0x3232c8, 0x78b478, 0x3b3b77)];
    for (mode, below, above, expected) in cases {
        let pixel = |layer, color| cel(layer, 0, 1, strip(&[Color::hex(color)]).bytes());
        let chunks =
            vec![layer(VISIBLE, 0, 0, 0, 255), layer(VISIBLE, 0, 0, mode, 255), pixel(0, below), pixel(1, above)];
        assert_flattens_to(file([1, 1], 32, 1, &[chunks]), &[Color::hex(expected)]);
    }
}

#[test]
fn a_z_index_stays_above_the_background_and_counts_a_composed_group_as_one() {
    let pixel = |layer, z, color| cel_of(layer, 0, z, 0, &[&words(&[1, 1]), strip(&[color]).bytes()].concat());
    let plain = |level| layer(VISIBLE, 0, level, 0, 255);
    let sunk = vec![layer(VISIBLE | BACKGROUND, 0, 0, 0, 255), plain(0), pixel(0, 0, OUTLINE), pixel(1, -5, RED[0])];
    assert_flattens_to(file([1, 1], 32, 1, &[sunk]), &[RED[0]]);

    let group = layer(VISIBLE, 1, 0, 0, 255);
    let lowered = vec![group, plain(1), plain(1), plain(0), pixel(2, 0, GREEN[0]), pixel(3, -1, RED[0])];
    assert_flattens_to(file([1, 1], 32, 3, &[lowered]), &[GREEN[0]]);
}

#[test]
fn a_linked_cel_has_its_own_place_and_a_frame_with_no_duration_the_files() {
    let frames = [
        vec![layer(VISIBLE, 0, 0, 0, 255), cel(0, 0, 1, strip(&[RED[0]]).bytes())],
        vec![cel_of(0, 1, 0, 1, &words(&[0]))],
    ];
    let mut bytes = file([2, 1], 32, 1, &frames);
    (bytes[18], bytes[128 + 8]) = (250, 0);
    assert_eq!(timing(&convert_file("a.ase", &bytes).unwrap(), "default").1, [(0, 0.25), (1, 0.1)]);
    assert_flattens_to(bytes, &[RED[0], Color::CLEAR, Color::CLEAR, RED[0]]);
}

#[test]
fn a_palette_can_have_over_256_colours() {
    let colors: Vec<_> = (0..300).map(distinct).collect();
    let folder = Folder::new();
    folder.write("p.aseprite", file([1, 1], 32, 1, &[vec![palette_of(&colors)]]));
    assert_eq!(palswap::convert::read_palette(folder.path("p.aseprite")), Ok(colors));
}
