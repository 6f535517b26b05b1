use palswap::{
    Color, Image, Pack, Playback,
    convert::{Mask, MaskMode},
};
use serde_json::{Value, json};

use crate::{shaders::assert_passes, support::*};

/// An export, read as `docs/export.md` describes it.
struct Exported {
    folder: Folder,
    atlas: Value,
    palette: Value,
    cells: Image,
}

fn number(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

fn entry_of(cell: Color) -> u32 {
    u32::from_le_bytes([cell.r, cell.g, cell.b, 0])
}

impl Exported {
    fn of(pack: &Pack) -> Self {
        let folder = Folder::new();
        palswap::export_atlas(pack, folder.path("")).unwrap();
        let [atlas, palette] =
            ["atlas.json", "atlas-palette.json"].map(|name| serde_json::from_str(&folder.text(name)).unwrap());
        Self { cells: open(folder.path("atlas-palette.png")), folder, atlas, palette }
    }

    fn color(&self, entry: u32, row: u32) -> Color {
        let [fixed, shades, rows] = [0, 1, 2].map(|place| number(&self.palette["layout"][place]));
        let cell = |cell: u32| self.cells.pixels()[cell as usize];
        if entry < fixed + shades {
            let first = if entry < fixed { entry * 2 } else { rows + (row * shades + entry - fixed) * 2 };
            return cell(first).with_alpha(cell(first + 1).r);
        }
        let [under, team, color, details] =
            [0, 1, 2, 3].map(|part| cell(fixed * 2 + (entry - fixed - shades) * 4 + part));
        let (under, mask) = (self.color(entry_of(under), row), strip(&[color.with_alpha(details.r)]));
        let mode = masks::MODES[usize::from(details.g)].1;
        masks::masked(&strip(&[under.with_alpha(255)]), &mask, mode, self.color(entry_of(team), row))[(0, 0)]
            .with_alpha(under.a)
    }

    /// With all its parts.
    fn frame(&self, name: &str, row: &str) -> Image {
        let row = self.palette["rows"].as_array().unwrap().iter().position(|name| name == row).unwrap() as u32;
        let mut picture = None;
        for texture in self.atlas["textures"].as_array().unwrap() {
            let page = open(self.folder.path(texture["image"].as_str().unwrap()));
            assert!(page.width().max(page.height()) <= 4096 && page.pixels().iter().all(|pixel| pixel.a == 255));
            let is_part = |frame: &&Value| frame["filename"].as_str().unwrap().split('#').next() == Some(name);
            for frame in texture["frames"].as_array().unwrap().iter().filter(is_part) {
                let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| number(&frame["frame"][key]));
                let part = Image::from_fn(w, h, |across, down| self.color(entry_of(page[(x + across, y + down)]), row));
                let [width, height] = ["w", "h"].map(|key| number(&frame["sourceSize"][key]));
                let [left, top] = ["x", "y"].map(|key| number(&frame["spriteSourceSize"][key]));
                picture.get_or_insert_with(|| Image::new(width, height)).paste(&part, left, top);
            }
        }
        picture.unwrap()
    }
}

#[test]
fn every_kind_of_frame_comes_back_in_every_ramp() {
    let art = padded(&noise(1, 20, 12, 30), [1, 2, 3, 4]);
    let images = [
        art.clone(),
        mirrored(&art, true, false),
        padded(&art, [5, 0, 0, 0]),
        Image::new(3, 3),
        noise(2, 9000, 3, 5000),
    ];
    let exported = Exported::of(&pack_of(&images));
    for (sheet, image) in images.iter().enumerate() {
        assert_same(&exported.frame(&format!("{sheet}/0"), "default"), image);
        assert_same(&exported.frame(&format!("{sheet}/0"), "faction=red"), &swapped(image, &BLUE, &RED));
    }
    let frames = &exported.atlas["textures"][0]["frames"];
    assert_eq!(frames[0]["frame"], frames[2]["frame"]);
}

#[test]
fn masks_come_back_too() {
    let (art, first, second) = (masks::painted(30, 20), masks::noisy_mask(1, 30, 20), masks::noisy_mask(2, 30, 20));
    let both = options().mask(Mask::image("faction", first.clone(), MaskMode::Luma));
    let pack = try_pack(palette(), [(art.clone(), both.mask(Mask::image("faction", second.clone(), MaskMode::Layer)))]);
    let expected =
        masks::masked(&masks::masked(&art, &first, MaskMode::Luma, RED[1]), &second, MaskMode::Layer, RED[1]);
    assert_within(&Exported::of(&pack.unwrap()).frame("0/0", "faction=red"), &expected, 2);
}

#[test]
fn the_json_has_pivots_animations_and_what_composes_a_look() {
    let steps = [(0, 0.1), (1, 0.25), (2, 0.1)];
    let walking =
        options().grid(2, 1).pivot(0.5, 1.0).look(faction("green")).animation("go", Playback::PingPong, steps);
    let exported = Exported::of(&try_pack(palette(), [(solid(6, 1, BLUE[2].with_alpha(9)), walking)]).unwrap());
    let page: Value = serde_json::from_str(&exported.folder.text("atlas-0.json")).unwrap();
    assert_eq!(page["frames"]["0/1"]["anchor"], json!({ "x": 0.25, "y": 1.0 }));
    assert_eq!(page["animations"]["0/go"], json!(["0/0", "0/1", "0/2", "0/1"]));
    assert_eq!(exported.atlas["anims"][0]["frames"][3], json!({ "frame": "0/1", "duration": 250.0 }));
    assert_eq!(exported.palette["shades"], json!([{ "range": 0, "shade": 2, "alpha": 9, "default": "green" }]));
    assert_eq!(exported.palette["ranges"][0]["ramps"]["red"][2], json!(RED[2].to_string()));

    let main = "void main() { gl_FragColor = palswap_color(vec3(0.0), 1.0); }";
    let shader = format!("#version 100\nprecision highp float;\n{}{main}", exported.folder.text("palswap.glsl"));
    assert_passes("glslangValidator", exported.folder.write("check.frag", shader).path("check.frag"));
}

#[test]
fn the_frames_of_a_large_atlas_are_baked_in_rows() {
    let (folder, art) = (Folder::with_manifest("[[sheets]]\nfiles = ['a.xml']"), noise(1, 1500, 12, 9));
    let frame = |n: u32| format!(r#"<SubTexture name="{n}" x="0" y="{}" width="1500" height="{}"/>"#, n * 3, 2 + n % 2);
    folder
        .png("a.png", &art)
        .write("a.xml", format!("<TextureAtlas>{}</TextureAtlas>", String::from_iter((0..4).map(frame))));
    let pack = folder.build().unwrap();
    let baked = bake(&pack, 0, palswap::Look::default());
    assert_eq!((baked.width(), baked.height()), (3000, 5));
    for (frame, n) in pack.sheet(sheet(&pack, 0)).unwrap().frames().iter().zip(0..) {
        let ([left, top], [width, height]) = (frame.position(), frame.size());
        assert_same(
            &Image::from_fn(width, height, |x, y| baked[(left + x, top + y)]),
            &Image::from_fn(width, height, |x, y| art[(x, n * 3 + y)]),
        );
    }
}
