use palswap::{Color, Image, Palette, convert::read_palette};

use crate::support::*;

fn read(name: &str, contents: impl AsRef<[u8]>) -> palswap::Result<Vec<Color>> {
    read_palette(Folder::new().write(name, contents).path(name))
}

#[test]
fn every_format_is_known_by_its_content() {
    let colors = [Color::hex(0xff8200), Color::hex(0x0410c3)];
    let triples = [255, 130, 0, 4, 16, 195];
    let swatch = |color: &[u8]| {
        [
            b"\0\x01\0\0\0\x16\0\x01\0\0RGB ",
            &color.iter().flat_map(|&c| (f32::from(c) / 255.0).to_be_bytes()).collect::<Vec<_>>()[..],
            b"\0\0",
        ]
        .concat()
    };
    let files: [Vec<u8>; 9] = [
        "\u{feff}GIMP Palette\r\nName: Test\r\nColumns: 2\r\n#\r\n255 130   0\r\n\r\n  4\t16\t195\t7 seas\r\n".into(),
        b"GIMP Palette\n255 130 0 caf\xe9\n4 16 195".into(),
        "JASC-PAL\r\n0100\r\n2\r\n255 130 0 \r\n4 16 195\r\n".into(),
        "ff8200\r\n#0410C3\r\n".into(),
        "; paint.net\nFFff8200 ; orange\nFF0410c3".into(),
        b"RIFF\x18\0\0\0PAL data\x0c\0\0\0\0\x03\x02\0\xff\x82\0\0\x04\x10\xc3\0".into(),
        [&triples[..], &[0; 762], &[0, 2, 255, 255]].concat(),
        [b"ASEF\0\x01\0\0\0\0\0\x03\xc0\x01\0\0\0\0".to_vec(), swatch(&triples[..3]), swatch(&triples[3..])].concat(),
        encoded(&Image::from_fn(16, 8, |x, _| colors[x as usize / 8]), image::ImageFormat::Png),
    ];
    for (number, file) in files.iter().enumerate() {
        for name in ["a.pal", "a.ase"] {
            assert_eq!(read(name, file), Ok(colors.to_vec()), "file {number}");
        }
    }
    for vga in [triples, triples.map(|channel| channel >> 2)] {
        assert_eq!(read("a.pal", [&vga[..], &[0; 762]].concat()).unwrap()[..2], colors);
    }
}

#[test]
fn alpha_is_read_where_each_format_has_it() {
    let files = [
        ("a.gpl", "GIMP Palette\nChannels: RGBA\n1 2 3 128 Name"),
        ("a.pal", "JASC-PAL\n0100\n1\n1 2 3 128"),
        ("a.hex", "01020380"),
        ("a.txt", "80010203"),
    ];
    for (name, text) in files {
        assert_eq!(read(name, text), Ok(vec![Color::rgba(1, 2, 3, 128)]), "{name}");
    }
}

#[test]
fn a_bad_palette_says_why() {
    assert_fails(read("a.pal", "JASC-PAL\n0100\n0"), &["a.pal", "no colours"]);
    assert_fails(read("a.pal", "JASC-PAL\n0100\n3\n1 2 3"), &["1 of its 3"]);
    assert_fails(read("a.gpl", "GIMP Palette\n1 2 3\n1 2 300"), &["line 3", "1 2 300"]);
    assert_fails(read("a.hex", "ff0000\nred"), &["line 2", "`red`"]);
    assert_fails(read("a.ase", b"ASEF\0\x01\0\0\0\0\0\x09"), &["cut short"]);
    assert_fails(read("a.pal", [0, 1, 2]), &["not a palette"]);
}

#[test]
fn files_give_fixed_colours_ramps_and_whole_ranges() {
    let folder = Folder::new();
    let repeating = [RED[0], RED[0], RED[2]];
    folder.write("master.hex", "101018\nd09070\nffd0b0\n").write(
        "palswap.toml",
        "fixed.file = 'MASTER.hex'\nranges.faction = { file = 'ramps.png', names = ['blue', 'red'], source = 'blue' }\n\
         ranges.skin = { source = 'pale', ramps.pale = { file = 'master.hex', slots = [1, 2] } }",
    );
    for [across, down] in [[1, 1], [8, 8], [4, 9]] {
        folder.png(
            "ramps.png",
            &Image::from_fn(3 * across, 2 * down, |x, y| [BLUE, repeating][(y / down) as usize][(x / across) as usize]),
        );
        let palette = Palette::from_manifest(folder.path("")).unwrap();
        assert_eq!(palette.fixed().unwrap(), [OUTLINE, PALE[0], PALE[1]]);
        assert_eq!(palette.range("skin").unwrap().source().colors, PALE);
        assert_eq!(
            palette.range("faction").unwrap().ramps().iter().map(|ramp| &ramp.colors[..]).collect::<Vec<_>>(),
            [BLUE, repeating]
        );
    }
}

fn red_ramp(value: &str, file: impl AsRef<[u8]>) -> palswap::Result<Vec<Color>> {
    let folder = Folder::new();
    folder
        .write("p", file)
        .write("palswap.toml", format!("ranges.a = {{ source = 'red', ramps.red = {{ file = 'p', {value} }} }}"));
    Ok(Palette::from_manifest(folder.path(""))?.ranges()[0].source().colors.clone())
}

#[test]
fn slots_of_a_picture_count_as_an_editor_shows_them() {
    let palette = [Color::CLEAR, OUTLINE, RED[0], RED[1], RED[2]];
    let png = |image: &Image| encoded(image, image::ImageFormat::Png);
    let sprite_rows: [&[u8]; 3] = [&[0, 1, 1, 4, 0], &[1, 3, 2, 2, 1], &[1, 1, 3, 1, 1]];
    let sprite = raw_png([5, 3], 8, 3, &[(b"PLTE", &rgb(&palette)), (b"tRNS", &[0])], &sprite_rows);
    let (column, unused_row) =
        (Image::from_fn(1, 5, |_, y| palette[y as usize]), padded(&strip(&palette), [0, 0, 0, 1]));
    for file in [png(&strip(&palette)), png(&column), png(&unused_row), indexed_png(&palette, &[0, 1, 2, 3, 4]), sprite]
    {
        assert_eq!(red_ramp("slots = [2, 3, 4]", file), Ok(RED.to_vec()));
    }
    // Aseprite fills the last row with slot 0. An optimiser's order of slots is not the swatches'.
    assert_eq!(red_ramp("", indexed_png(&RED, &[0, 1, 2, 0, 0, 0])), Ok(RED.to_vec()));
    assert_eq!(red_ramp("", indexed_png(&[RED[2], RED[0], RED[1]], &[1, 2, 0])), Ok(RED.to_vec()));
    let spaced = strip(&[RED[0], Color::CLEAR, RED[1], Color::CLEAR, RED[2]]);
    assert_eq!(red_ramp("slots = [0, 1, 2]", png(&spaced)), Ok(RED.to_vec()));
}

#[test]
fn a_palette_that_is_stored_back_to_front_is_refused_until_it_is_reversed() {
    let mut colors = [Color::BLACK; 256];
    colors[2..5].copy_from_slice(&RED);
    colors.reverse();
    assert_fails(red_ramp("slots = [2, 3, 4]", rgb(&colors)), &["reverse = true"]);
    assert_eq!(red_ramp("slots = [2, 3, 4], reverse = true", rgb(&colors)), Ok(RED.to_vec()));
}

#[test]
fn ramps_in_columns_are_suggested_and_read() {
    let folder = Folder::new();
    let manifest = |names: &str, more: &str| {
        format!(
            "[ranges.faction]\nsource = 'blue'\nfile = 'p.png'\nnames = [{names}]\n{more}\n[[sheets]]\nfiles = ['a.png']"
        )
    };
    folder
        .png("a.png", &strip(&BLUE))
        .png("p.png", &Image::from_fn(3, 3, |x, y| [BLUE, RED, GREEN][x as usize][y as usize]));
    let names = "'blue', 'red', 'green'";
    assert_mentions(
        &folder.write("palswap.toml", manifest(names, "")).warning(),
        &["p.png", "2 of the source", "columns = true"],
    );
    assert_eq!(folder.write("palswap.toml", manifest(names, "columns = true")).warning(), "");
    assert_same(&bake(&folder.build().unwrap(), 0, faction("green")), &strip(&GREEN));

    folder.png("p.png", &Image::from_fn(2, 3, |x, y| [BLUE, RED][x as usize][y as usize]));
    assert_fails(folder.write("palswap.toml", manifest("'blue', 'red'", "")).build(), &["3 rows", "columns = true"]);
}
