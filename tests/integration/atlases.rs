//! Sparrow, libGDX and Phaser atlases, and multipacks. Each page is drawn as its tool's own packer would.

use palswap::{Image, Pack};
use serde_json::json;

use crate::{
    sheets::{frames, tile},
    support::*,
};

/// Tile 0 upright at 1,1, and tile 1 turned at 10,2.
fn page(is_clockwise: bool) -> Image {
    let (mut page, upright) = (Image::new(20, 12), tile(1));
    page.paste(&tile(0), 1, 1);
    page.paste(&Image::from_fn(6, 8, |x, y| upright[if is_clockwise { (y, 5 - x) } else { (7 - y, x) }]), 10, 2);
    page
}

fn build(name: &str, text: &str, page: &Image) -> palswap::Result<Pack> {
    let folder = Folder::with_manifest(&format!("[[sheets]]\nfiles = ['{name}']"));
    folder.write(name, text).png("page.png", page).png("second.png", &tile(2)).build()
}

fn steps(pack: &Pack, name: &str) -> Vec<u32> {
    timing(pack, name).1.into_iter().map(|(frame, _)| frame).collect()
}

#[test]
fn sparrow_xml_has_trims_turns_pivots_and_animations() {
    let xml = r#"<?xml version="1.0"?><!-- by hand --><TextureAtlas imagePath="page.png">
        <SubTexture name="run &amp; go0001" x="1" y="1" width="8" height="6" pivotX="3" pivotY="5"/>
        <SubTexture name="run &amp; go0000" x="10" y="2" width="6" height="8" rotated="true"
            frameX="-1" frameY="-2" frameWidth="12" frameHeight="12"/>
    </TextureAtlas>"#;
    let pack = build("a.xml", &format!("\u{feff}{}", xml.replace('\n', "\r\n")), &page(true)).unwrap();
    assert_eq!(frames(&pack, "a.xml"), [tile(0), padded(&tile(1), [1, 2, 3, 4])]);
    assert_eq!(steps(&pack, "run & go"), [1, 0]);
    assert_eq!(pack.frame(sheet(&pack, 0).frame(1)).unwrap().pivot(), [3.0, 5.0]);
    assert_eq!(steps(&build("a.xml", &xml.replace("go000", "go 2000"), &page(true)).unwrap(), "run & go 2"), [1, 0]);
    assert_fails(build("a.xml", &xml.replace("y=\"2\"", "y=\"two\""), &page(true)), &["a.xml", "line 3", "`y`"]);
    for level in ["<a>", "<a b='/>'>/>", "<a><!-- </a> -->"] {
        assert_fails(build("a.xml", &level.repeat(100_000), &page(true)), &["a.xml", "limit"]);
    }
}

#[test]
fn kenneys_xml_finds_the_png_of_its_own_name_and_has_no_animations() {
    let tiles = ["tile1.png", "tile2.png"]
        .map(|name| format!(r#"<SubTexture name="{name}" x="1" y="1" width="8" height="6"/>"#));
    let xml = format!(r#"<TextureAtlas imagePath="sheet.png">{}</TextureAtlas>"#, tiles.concat());
    let pack = build("page.xml", &xml, &page(true)).unwrap();
    assert_eq!(frames(&pack, "page.xml"), [tile(0), tile(0)]);
    assert_eq!(pack.sheet(sheet(&pack, 0)).unwrap().animations(), []);
}

#[test]
fn both_layouts_of_libgdx_turn_anticlockwise_and_count_from_the_bottom() {
    let old = "\npage.png\nsize: 20,12\nfilter: Nearest,Nearest\nwalk\n  rotate: false\n  xy: 1, 1\n  size: 8, 6\n  orig: 8, 6\n  \
               offset: 0, 0\n  index: 10\nwalk\n  rotate: true\n  xy: 10, 2\n  size: 8, 6\n  orig: 12, 12\n  offset: 1, 4\n  \
               index: 2\n\nsecond.png\nsize: 8,6\nhat\n  xy: 0, 0\n  size: 8, 6\n  index: -1\n";
    let new = "page.png\nsize:20,12\nwalk\nindex:10\nbounds:1,1,8,6\nwalk\nindex:2\nbounds:10,2,8,6\noffsets:1,4,12,12\n\
               rotate:90\n\nsecond.png\nhat\nbounds:0,0,8,6";
    for text in [old, new, &new.replace('\n', "\r\n")] {
        let pack = build("a.atlas", text, &page(false)).unwrap();
        assert_eq!(frames(&pack, "a.atlas"), [tile(0), padded(&tile(1), [1, 2, 3, 4]), tile(2)]);
        assert_eq!(steps(&pack, "walk"), [1, 0]);
        assert_eq!(["walk_2", "hat"].map(|name| pack.find_frame(sheet(&pack, 0), name).unwrap().index()), [1, 2]);
    }
    assert_fails(build("a.atlas", &new.replace("size:20,12", "pma:true"), &page(false)), &["a.atlas", "premultiplied"]);
    assert_fails(build("a.atlas", &new.replace("second", "third"), &page(false)), &["a.atlas", "third.png"]);
}

#[test]
fn phaser_3_pages_are_one_sheet() {
    let frame = |name, x, y, rotated| json!({ "filename": name, "rotated": rotated, "frame": { "x": x, "y": y, "w": 8, "h": 6 } });
    let first = json!({ "image": "page.png", "frames": [frame("a", 1, 1, false), frame("b", 10, 2, true)] });
    let text = json!({ "textures": [first, { "image": "second.png", "frames": [frame("c", 0, 0, false)] }] });
    assert_eq!(frames(&build("a.json", &text.to_string(), &page(true)).unwrap(), "a.json"), [0, 1, 2].map(tile));
}

#[test]
fn a_multipacks_animation_spans_its_pages() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['m-*.json']");
    for number in [0, 1] {
        let meta =
            json!({ "image": format!("m-{number}.png"), "related_multi_packs": [format!("m-{}.json", 1 - number)] });
        let animations = if number == 0 { json!({ "walk": ["w1", "w0"] }) } else { json!({}) };
        let own = json!({ format!("w{number}"): { "frame": { "x": 0, "y": 0, "w": 8, "h": 6 } } });
        let text = json!({ "frames": own, "meta": meta, "animations": animations }).to_string();
        folder.write(&format!("m-{number}.json"), text).png(&format!("m-{number}.png"), &tile(number));
    }
    let pack = folder.build().unwrap();
    assert_eq!((frames(&pack, "m-0.json"), steps(&pack, "walk")), (vec![tile(0), tile(1)], vec![1, 0]));
    assert_eq!(frames(&pack, "m-1.json"), [tile(1)]);
}
