//! Sheets as they are downloaded: with gaps, colour keys, loose rectangles, or a file for each frame.

use palswap::{Baker, Color, Image, Look, Pack, Sprite};

use crate::support::*;

const MAGENTA: Color = Color::hex(0xff00ff);

pub fn frames(pack: &Pack, name: &str) -> Vec<Image> {
    let (id, baker) = (pack.find(name).unwrap(), Baker::new(pack, Look::default()).unwrap());
    (0..pack.sheet(id).unwrap().frames().len() as u32).map(|number| baker.frame(id.frame(number)).unwrap()).collect()
}

pub fn tile(number: u32) -> Image {
    Image::from_fn(8, 6, |x, y| distinct((number * 48 + y * 8 + x + 1) as usize * 37))
}

fn with_keys(keys: &str) -> Folder {
    Folder::with_manifest(&format!("[[sheets]]\nfiles = ['*.*']\nexclude = ['*.toml']\n{keys}"))
}

#[test]
fn a_grid_has_a_margin_and_spacing_and_a_misfit_proposes_them() {
    for (margin, spacing, keys) in [
        ([0; 4], [1, 1], "spacing = 1"),
        ([2; 4], [1, 3], "margin = 2\nspacing = [1, 3]"),
        ([0, 0, 2, 2], [2, 2], "margin = [0, 0, 2, 2]\nspacing = 2"),
    ] {
        let mut art = Image::new(margin[0] + 24 + 2 * spacing[0] + margin[2], margin[1] + 12 + spacing[1] + margin[3]);
        (0..6).for_each(|i| {
            art.paste(&tile(i), margin[0] + i % 3 * (8 + spacing[0]), margin[1] + i / 3 * (6 + spacing[1]))
        });
        let pack = with_keys(&format!("grid = [8, 6]\n{keys}")).png("a.png", &art).build().unwrap();
        assert_eq!(frames(&pack, "a.png"), Vec::from_iter((0..6).map(tile)));
        assert_fails(
            with_keys("grid = [8, 6]").png("a.png", &art).build(),
            &Vec::from_iter(keys.lines().chain(["a.png"])),
        );
    }
    assert_fails(with_keys("spacing = 1").png("a.png", &tile(0)).build(), &["`grid`, which is missing"]);
}

#[test]
fn rects_are_named_frames() {
    let art = padded(&tile(0), [3, 2, 0, 0]);
    let pack = with_keys("rects.door = [3, 2, 8, 6]\nrects.knob = [4, 3, 1, 1]").png("a.png", &art).build().unwrap();
    assert_eq!(frames(&pack, "a.png"), [tile(0), strip(&[tile(0)[(1, 1)]])]);
    assert_eq!(pack.find_frame(sheet(&pack, 0), "knob").unwrap().index(), 1);
    assert_fails(with_keys("rects.door = [4, 2, 8, 6]").png("a.png", &art).build(), &["a.png", "`door`", "11x8"]);
}

/// Four pixels in slots 0 to 3, of which 0 and 3 are magenta and 1 and 2 the same blue.
fn indexed_files() -> [(&'static str, Vec<u8>); 4] {
    let palette = [MAGENTA, BLUE[1], BLUE[1], MAGENTA];
    let mut bmp = [
        &b"BM"[..],
        &[0; 8],
        &[70, 0, 0, 0, 40, 0, 0, 0, 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 4, 0],
        &[0; 16],
        &[4, 0, 0, 0, 0, 0, 0, 0],
    ]
    .concat();
    bmp.extend(palette.iter().flat_map(|color| [color.b, color.g, color.r, 0]).chain([0x01, 0x23, 0, 0]));
    // Three-bit codes: clear, 0, 1, clear, 2, 3, end.
    let codes =
        [4u32, 0, 1, 4, 2, 3, 5].iter().zip(0..).map(|(code, place)| code << (3 * place)).sum::<u32>().to_le_bytes();
    let gif =
        [b"GIF89a\x04\0\x01\0\x81\0\0", &rgb(&palette)[..], b",\0\0\0\0\x04\0\x01\0\0\x02\x03", &codes[..3], b"\0;"]
            .concat();
    let mut pcx =
        [&[10, 5, 1, 8, 0, 0, 0, 0, 3, 0, 0, 0][..], &[0; 53], &[1, 4, 0], &[0; 60], &[0, 1, 2, 3, 12], &rgb(&palette)]
            .concat();
    pcx.extend([0; 768 - 12]);
    [("a.png", indexed_png(&palette, &[0, 1, 2, 3])), ("a.bmp", bmp), ("a.gif", gif), ("a.pcx", pcx)]
}

#[test]
fn a_colour_key_or_a_slot_is_clear_and_indexed_formats_keep_their_slots() {
    let by_slot = "[ranges.t]\nsource = 'a'\nslots = [2]\nramps.a = ['#485884']\nramps.b = ['#00ff00']\n\
                   [[sheets]]\nfiles = ['a.*']\nindexed = true\ntransparent = 3\nlook = { t = 'b' }";
    for (name, bytes) in indexed_files() {
        let shown = |folder: Folder| frames(&folder.write(name, &bytes).build().unwrap(), name).remove(0);
        assert_eq!(
            shown(with_keys("transparent = '#ff00ff'")).pixels(),
            [Color::CLEAR, BLUE[1], BLUE[1], Color::CLEAR],
            "{name}"
        );
        assert_eq!(shown(with_keys("transparent = 0")).pixels(), [Color::CLEAR, BLUE[1], BLUE[1], MAGENTA], "{name}");
        let folder = Folder::new();
        folder.write("palswap.toml", by_slot);
        assert_eq!(shown(folder).pixels(), [MAGENTA, BLUE[1], Color::hex(0x00ff00), Color::CLEAR], "{name}");
        assert_mentions(&with_keys("").write(name, &bytes).warning(), &[name, "transparent = \"#ff00ff\""]);
    }
    assert_fails(with_keys("transparent = 0").png("a.png", &tile(0)).build(), &["a.png", "indexed"]);
}

#[test]
fn keyed_pixels_are_trimmed_and_unpicked_in_every_row_of_frames() {
    let art = Image::from_fn(4, 12, |x, y| if (x, y % 4) == (1, 2) { OUTLINE } else { MAGENTA });
    let pack = with_keys("grid = [4, 4]\ntransparent = '#ff00ff'").png("a.png", &art).build().unwrap();
    let last = sheet(&pack, 0).frame(2);
    assert_eq!(pack.art_bounds(pack.frame(last).unwrap()), Some([1, 2, 1, 1]));
    assert_eq!([[0.5, 0.5], [1.5, 2.5]].map(|point| pack.pick([Sprite::new(last)], point)), [None, Some(0)]);
}

#[test]
fn numbered_files_are_one_sheet_in_numeric_order() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['**/*.png']\nsequence = true");
    for number in [10, 2, 1] {
        folder
            .png(&format!("k/walk_{number}.png"), &tile(number))
            .png(&format!("k/run/{number:03}.png"), &tile(number + 1));
    }
    let pack = folder.png("k/idle.png", &tile(0)).build().unwrap();
    assert_eq!(Vec::from_iter(pack.sheets().map(|(_, sheet)| sheet.name())), ["k/idle.png", "k/run.png", "k/walk.png"]);
    assert_eq!(
        (frames(&pack, "k/walk.png"), frames(&pack, "k/run.png")),
        ([1, 2, 10].map(tile).into(), [2, 3, 11].map(tile).into())
    );
    assert_eq!(pack.frame_at(pack.find_animation(sheet(&pack, 2), "default").unwrap(), 0.25).index(), 2);
    assert_fails(folder.write("k/walk_2.png", "no").build(), &["k/walk_2.png"]);
    assert_fails(
        with_keys("animations.a = { from = 0, to = 1 }").png("a1.png", &tile(0)).build(),
        &["sequence = true"],
    );
}

#[test]
fn a_pixelorama_palette_has_its_colours_by_index() {
    let folder = Folder::new();
    folder.write(
        "p.json",
        r#"{"colors": [{"color": "(0, 0.5019, 1, 1)", "index": 3}, {"color": "1,0,0,1", "index": 0}]}"#,
    );
    assert_eq!(palswap::convert::read_palette(folder.path("p.json")).unwrap(), [0xff0000, 0x0080ff].map(Color::hex));
    folder.write("p.json", r#"{"colors": [{"color": "red", "index": 0}]}"#);
    assert_fails(palswap::convert::read_palette(folder.path("p.json")), &["p.json", "`red`"]);
}

#[test]
fn only_near_spellings_are_suggested_and_indexed_art_has_no_near_colours() {
    assert_fails(palette().range("facton").map(drop), &["did you mean `faction`"]);
    assert_fails(palette().range("hair").map(drop), &["`hair`, only `faction`, `skin"]);
    let near = indexed_png(&[Color { r: BLUE[1].r + 1, ..BLUE[1] }], &[0]);
    assert_eq!(
        ["", "indexed = true"].map(|keys| with_keys(keys).write("a.png", &near).warning().is_empty()),
        [false, true]
    );
}
