use palswap::{Color, Image, Palette};
use serde_json::{Value, json};

use crate::{shaders::assert_passes, support::*};

/// What another engine would do with the files.
fn rebuilt(folder: &Folder, sheet: usize, row: Option<&str>) -> Image {
    let all: Value = serde_json::from_str(&folder.text("palswap.json")).unwrap();
    let sheet = &all["sheets"][sheet];
    let number = |key: &str| sheet[key].as_u64().unwrap() as u32;
    let row = row.map_or(number("default_row"), |row| {
        all["rows"].as_array().unwrap().iter().position(|name| name == row).unwrap() as u32
    });
    let (indices, palette) = (
        image::open(folder.path(sheet["indices"].as_str().unwrap())).unwrap().into_luma16(),
        open(folder.path(sheet["palette"].as_str().unwrap())),
    );
    Image::from_fn(indices.width(), indices.height(), |x, y| {
        let index = u32::from(indices[(x, y)][0]) * number("max_index") / 65_535;
        palette[(index % 2048, row * number("lines_per_row") + index / 2048)]
    })
}

#[test]
fn a_small_pack_exports_one_master_palette_in_manifest_order() {
    let palette = Palette::from_toml(&format!(
        "{PALETTE}[fixed]\ncolors = ['#ffffff', '#101018']\n[looks.home]\nfaction = 'green'"
    ))
    .unwrap();
    let art = strip(&[Color::CLEAR, BLUE[1], OUTLINE, BLUE[1].with_alpha(9)]);
    let at_home =
        options().grid(2, 1).look(faction("green")).animation("a\"b", palswap::Playback::PingPong, [(1, 0.25)]);
    let folder = Folder::new();
    palswap::export(&try_pack(palette, [(art.clone(), at_home), (art.clone(), options())]).unwrap(), folder.path(""))
        .unwrap();

    assert_eq!(open(folder.path("indices/0.png")).pixels(), [0, 0x020202, 0x070707, 0x080808].map(Color::hex));
    assert_eq!(
        open(folder.path("palette.png")).pixels()[..8],
        [&[Color::CLEAR], &BLUE[..], &PALE, &[Color::WHITE, OUTLINE]].concat()
    );
    assert_same(&rebuilt(&folder, 0, None), &swapped(&art, &BLUE, &GREEN));
    assert_same(&rebuilt(&folder, 1, None), &art);
    assert_same(&rebuilt(&folder, 1, Some("home")), &swapped(&art, &BLUE, &GREEN));

    let sheet = &serde_json::from_str::<Value>(&folder.text("palswap.json")).unwrap()["sheets"][0];
    assert_eq!(sheet["frames"][1]["position"], json!([2, 0]));
    assert_eq!(sheet["animations"], json!([{ "name": "a\"b", "play": "ping-pong", "frames": [1], "ms": [250.0] }]));

    assert_mentions(&folder.text("lookup.frag"), &["#version 300 es"]);
    assert_passes("glslangValidator", folder.path("lookup.frag"));
    assert_passes("spirv-val", folder.path("lookup.spv"));
    assert_mentions(&folder.text("lookup.hlsl"), &["palswap_fragment", "register(t2)"]);
    assert_mentions(&folder.text("lookup.metal"), &["palswap_fragment", "[[texture(1)]]"]);
}

#[test]
fn a_large_pack_exports_a_palette_for_each_sheet() {
    let images = [
        padded(&noise(1, 20, 20, 100), [1, 2, 3, 4]),
        noise(2, 120, 90, 5000),
        mirrored(&noise(1, 20, 20, 100), true, false),
    ];
    let folder = Folder::new();
    palswap::export(&pack_of(&images), folder.path("")).unwrap();
    assert_eq!(
        [0, 1].map(|sheet| image::open(folder.path(&format!("indices/{sheet}.png"))).unwrap().color()),
        [image::ColorType::L8, image::ColorType::L16]
    );
    for (sheet, image) in images.iter().enumerate() {
        assert_same(&rebuilt(&folder, sheet, None), image);
        assert_same(&rebuilt(&folder, sheet, Some("faction=red")), &swapped(image, &BLUE, &RED));
    }
}

#[test]
fn masked_art_and_a_sheet_of_more_colours_than_two_bytes_hold_export() {
    use palswap::convert::{Mask, MaskMode};
    let (art, mask) = (masks::painted(30, 20), masks::noisy_mask(1, 30, 20));
    let many = Image::from_fn(400, 200, |x, y| distinct((y * 400 + x) as usize));
    let with_mask = options().mask(Mask::image("faction", mask.clone(), MaskMode::Luma));
    let folder = Folder::new();
    palswap::export(
        &try_pack(palette(), [(art.clone(), with_mask), (many.clone(), options().grid(200, 200))]).unwrap(),
        folder.path(""),
    )
    .unwrap();
    assert_within(&rebuilt(&folder, 0, Some("faction=red")), &masks::masked(&art, &mask, MaskMode::Luma, RED[1]), 1);

    let colors = open(folder.path("palettes/1.png"));
    let color = |index: Color| colors.pixels()[u32::from_be_bytes([0, index.r, index.g, index.b]) as usize];
    assert_same(&map(&open(folder.path("indices/1.png")), color), &many);
}

#[test]
fn with_hundreds_of_ranges_a_sheets_palette_has_only_its_own_rows() {
    let range = |n: usize| {
        format!("[ranges.r{n}]\nsource = 'a'\nramps.a = ['{}']\nramps.b = ['{}']\n", distinct(n * 9), distinct(n))
    };
    let palette = Palette::from_toml(&String::from_iter((0..300).map(range))).unwrap();
    let folder = Folder::new();
    palswap::export(&try_pack(palette, [(strip(&[distinct(7 * 9)]), options())]).unwrap(), folder.path("")).unwrap();
    let all: Value = serde_json::from_str(&folder.text("palswap.json")).unwrap();
    assert_eq!(all["sheets"][0]["rows"], json!({ "source": 0, "r7=a": 1, "r7=b": 2 }));
    let colors = open(folder.path("palettes/0.png"));
    assert_eq!((colors.height(), colors[(1, 2)]), (3, distinct(7)));
}
