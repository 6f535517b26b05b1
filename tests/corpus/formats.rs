use std::{collections::BTreeSet, fs, path::Path};

use palswap::{
    Baker, Color, Image, Look, Pack, Palette,
    convert::{Converter, read_palette},
};
use serde_json::Value;

use crate::{files, support::*};

fn convert(path: &Path) -> palswap::Result<Pack> {
    Ok(Converter::new(Palette::default()).add_file("art", path, options()).run()?.pack)
}

fn frames(pack: &Pack) -> Vec<Image> {
    let baker = Baker::new(pack, Look::default()).unwrap();
    (0..pack.info().frames as u32).map(|frame| baker.frame(sheet(pack, 0).frame(frame)).unwrap()).collect()
}

fn json(path: &Path) -> Value {
    serde_json::from_str(fs::read_to_string(path).unwrap().trim_start_matches('\u{feff}')).unwrap()
}

pub fn every_valid_png_decodes(corpus: &Path) {
    let pngs = files(&corpus.join("formats/pngsuite/png"), &["png"]);
    assert_eq!(pngs.len(), 161);
    for path in pngs {
        let name = path.file_stem().unwrap().to_string_lossy();
        let values: Vec<f64> =
            serde_json::from_value(json(&corpus.join(format!("formats/pngsuite/json/{name}.json")))).unwrap();
        let scale = if name.ends_with("16") { 257.0 } else { 1.0 };
        let actual = &frames(&convert(&path).unwrap())[0];
        let expected = Image::from_bytes(
            actual.width(),
            actual.height(),
            values.iter().map(|value| (value / scale).round() as u8).collect(),
        );
        assert_same(actual, &expected.unwrap());
    }
}

pub fn aseprite_files_match_their_exports(corpus: &Path) {
    let mut compared = 0;
    for path in files(&corpus.join("formats/aseprite"), &["aseprite"]) {
        let name = path.file_stem().unwrap().to_string_lossy();
        let pack = match convert(&path) {
            // Its one cel claims to be 65,535 pixels a side.
            outcome if name == "cel_overflow" && outcome.is_err() => {
                assert_fails(outcome, &["limit"]);
                continue;
            }
            outcome => outcome.unwrap(),
        };
        let numbered =
            frames(&pack).into_iter().zip(1..).map(|(frame, number)| (format!("{name}_{number:02}.png"), frame));
        for (export, ours) in numbered.chain([(format!("{name}.png"), bake(&pack, 0, Look::default()))]) {
            let export = path.with_file_name(export);
            if export.exists() && name != "tileset" && !name.starts_with("util_") {
                let theirs = with_mended_pixels(open(&export), &ours, &path);
                let same = std::panic::catch_unwind(|| assert_same(&ours, &theirs));
                assert!(same.is_ok(), "in {}", export.display());
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 39);
}

/// The exports are from before Aseprite mended its hue and saturation modes, which went wrong where
/// the colour to saturate has two equal channels. The new formula also rounds some others one
/// level apart. Those pixels are taken from `ours`.
fn with_mended_pixels(export: Image, ours: &Image, source: &Path) -> Image {
    let hidden_layer = match source.file_stem().unwrap().to_str().unwrap() {
        "blend_hue" => 0,
        "blend_saturation" | "blend_saturation_bug" => 1,
        _ => return export,
    };
    let mut bytes = fs::read(source).unwrap();
    let (mut chunk, mut layers) = (128 + 16, Vec::new());
    while layers.len() < 2 {
        if bytes[chunk + 4..][..2] == [0x04, 0x20] {
            layers.push(chunk + 6);
        }
        chunk += u32::from_le_bytes(bytes[chunk..][..4].try_into().unwrap()) as usize;
    }
    bytes[layers[hidden_layer]] &= !1;
    let saturated = bake(&convert_file("a.aseprite", bytes).unwrap(), 0, Look::default());
    Image::from_fn(export.width(), export.height(), |x, y| match saturated[(x, y)] {
        Color { r, g, b, a: 1.. } if r == g || g == b || r == b => ours[(x, y)],
        _ if gap(ours[(x, y)], export[(x, y)]) == 1 => ours[(x, y)],
        _ => export[(x, y)],
    })
}

pub fn the_artists_aseprite_sources_convert(corpus: &Path) {
    let sources = files(&corpus.join("tiny-swords/aseprite"), &["aseprite"]);
    assert_eq!(sources.len(), 29);
    for path in sources {
        let pack = convert(&path).unwrap();
        // A tags chunk, found without the parser: its type, its count, eight zeros and a first frame of 0.
        let bytes = fs::read(&path).unwrap();
        let tags = bytes
            .windows(14)
            .find(|chunk| chunk[..2] == [0x18, 0x20] && chunk[3..12] == [0; 9])
            .map(|chunk| usize::from(chunk[2]));
        assert_eq!(pack.sheet(sheet(&pack, 0)).unwrap().animations().len(), tags.unwrap_or(1), "{}", path.display());
    }
    let warrior = "Factions/Knights/Troops/Warrior/Blue/Warrior_Blue";
    let exported = open(corpus.join(format!("tiny-swords/{warrior}.png")));
    let first = &frames(&convert(&corpus.join(format!("tiny-swords/aseprite/{warrior}.aseprite"))).unwrap())[0];
    assert_same(first, &Image::from_fn(192, 192, |x, y| exported[(x, y)]));
}

pub fn json_sheets_convert(corpus: &Path) {
    let folder = corpus.join("formats/sheets");
    let sheets = files(&folder, &["json"]);
    assert_eq!(sheets.len(), 16);
    for path in sheets {
        let (listed, packed) = (json(&path)["frames"].take(), image::open(path.with_extension("png")).unwrap());
        let listed: Vec<_> =
            listed.as_array().cloned().unwrap_or_else(|| listed.as_object().unwrap().values().cloned().collect());
        let frames = frames(&convert(&path).unwrap_or_else(|error| panic!("{error}")));
        assert_eq!(frames.len(), listed.len());
        for (actual, frame) in frames.iter().zip(listed) {
            let number = |group: &str, key: &str| frame[group][key].as_u64().unwrap() as u32;
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| number("frame", key));
            let art = if frame["rotated"] == true {
                packed.crop_imm(x, y, h, w).rotate270()
            } else {
                packed.crop_imm(x, y, w, h)
            }
            .into_rgba8();
            let mut expected = Image::new(number("sourceSize", "w"), number("sourceSize", "h"));
            expected.paste(
                &Image::from_bytes(art.width(), art.height(), art.into_raw()).unwrap(),
                number("spriteSourceSize", "x"),
                number("spriteSourceSize", "y"),
            );
            assert_same(actual, &expected);
        }
    }
    let [upright, turned] = ["test-trim", "test-trim-rotation"]
        .map(|name| frames(&convert(&folder.join(format!("flixel/{name}.json"))).unwrap()));
    assert_same(&turned[0], &upright[0]);
    // The same art as Aseprite exported it, and as it saved it.
    let same = [
        ("ggez/boonga.json", "ggez/boonga.ase"),
        ("goaseprite/16x16Deliveryman.json", "goaseprite/16x16Deliveryman.aseprite"),
        ("flixel/player.json", "flixel/player.ase"),
    ];
    for (one, other) in same {
        let [one, other] = [one, other].map(|name| convert(&folder.join(name)).unwrap());
        assert_eq!(one.info().frames, other.info().frames);
        frames(&one).iter().zip(frames(&other)).for_each(|(one, other)| assert_same(one, &other));
    }
}

pub fn palette_files_agree(corpus: &Path) {
    let folder = corpus.join("formats/palettes");
    let all = files(&folder, &["pal", "act", "ase", "gpl", "hex", "png", "txt", "psppalette"]);
    for path in all.iter().filter(|path| !path.ends_with("SOURCE.txt") && !path.ends_with("LICENSE.txt")) {
        match path.ends_with("empty.pal") {
            true => assert_fails(read_palette(path), &["no colours"]),
            false => assert!(read_palette(path).unwrap_or_else(|error| panic!("{error}")).len() >= 2),
        }
    }
    let read = |name: &str| read_palette(folder.join(name)).unwrap();
    let twins: [(usize, &[&str]); 5] = [
        (32, &["cyotek/db32.gpl", "cyotek/db32.act", "cyotek/db32.pal"]),
        (42, &["cyotek/creative-commons.gpl", "cyotek/creative-commons.pal"]),
        (
            16,
            &[
                "cyotek/arnev-20-16.pal",
                "colorpalettecodable/riff/arne-v20-16.pal",
                "colorpalettecodable/act/arne-v20-16.act",
            ],
        ),
        (36, &["colorpalettecodable/hex/pear36.hex", "colorpalettecodable/gimp/pear36-sep-rn.gpl"]),
        (256, &["cyotek/atari-800xl-palette.pal", "colorpalettecodable/gimp/atari-800xl-palette.gpl"]),
    ];
    for (count, names) in twins {
        assert_eq!(read(names[0]).len(), count);
        names.iter().for_each(|name| assert_eq!(read(name)[..count], read(names[0]), "{name}"));
    }
    // These two are in different orders, and their own numbers are up to 2 from the other two's.
    let [swatches, paint_net] =
        ["ase", "txt"].map(|kind| BTreeSet::from_iter(read(&format!("cyotek/creative-commons.{kind}"))));
    assert_eq!(swatches, paint_net);
    assert!(
        read("cyotek/creative-commons.gpl").iter().all(|&color| swatches.iter().any(|&swatch| gap(swatch, color) <= 2))
    );
    let counts = [
        ("image/sweetie-16-32x.png", 16),
        ("image/midnight-ablaze-1x.png", 7),
        ("ase/wisteric-17.ase", 17),
        ("ase/zenit-241.ase", 241),
        ("paintnet/lospec500.txt", 42),
    ];
    counts
        .iter()
        .for_each(|(name, count)| assert_eq!(read(&format!("colorpalettecodable/{name}")).len(), *count, "{name}"));
    assert_eq!(read("colorpalettecodable/vga24bit/18-bit sample.pal")[0], Color::hex(0xff5d30));
    assert_eq!(read("openhv/shadow.pal")[2], Color::rgba(0, 0, 0, 170));
}
