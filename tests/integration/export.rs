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
