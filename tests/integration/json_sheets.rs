use palswap::{Color, Image, Look};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn json_sheets_are_untrimmed_turned_upright_and_named() {
    let art = noise(1, 3, 2, 5);
    let mut packed = padded(&Image::from_fn(2, 3, |x, y| art[(y, 1 - x)]), [1, 0, 3, 0]);
    packed.paste(&art, 3, 1);
    let turned = r#""frame": {"x":1,"y":0,"w":3,"h":2}, "rotated": true, "spriteSourceSize": {"x":2,"y":1,"w":3,"h":2}, "sourceSize": {"w":6,"h":4}, "pivot": {"x":0.5,"y":1}"#;
    let plain = r#""frame": {"x":3,"y":1,"w":3,"h":2}, "duration": 40"#;
    let meta = r#""meta": {"image": "C:\\old\\name.png", "frameTags": [{"name": "back", "from": 0, "to": 1, "direction": "reverse"}]}, "animations": {"spin": ["a.png", "z.png"]}"#;
    let hash = format!(r#"{{"frames": {{"z.png": {{{turned}}}, "a.png": {{{plain}}}}}, {meta}}}"#);
    let array = format!(
        "\u{feff}{{\"frames\": [{{\"filename\": \"z.png\", {turned}}},\r\n{{\"filename\": \"a.png\", {plain}}}], {meta}}}"
    );

    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['s.json']");
    assert_fails(folder.write("s.json", &hash).build(), &["s.json", "image is missing"]);
    let mut expected = padded(&art, [2, 1, 4, 1]);
    expected.paste(&art, 6, 0);
    for json in [&hash, &array] {
        let pack = folder.png("s.png", &packed).write("s.json", json).build().unwrap();
        assert_same(&bake(&pack, 0, Look::default()), &expected);
        assert_eq!(pack.frame(pack.find_frame(sheet(&pack, 0), "z.png").unwrap()).unwrap().pivot(), [3.0, 4.0]);
        assert_eq!([timing(&pack, "back").1, timing(&pack, "spin").1], [[(1, 0.04), (0, 0.1)]; 2]);
    }
    assert_fails(folder.write("s.json", hash.replace(r#""x":3"#, r#""x":4"#)).build(), &["`a.png`", "outside"]);

    assert_fails(folder.write("s.json", hash.replace("reverse", "sideways")).build(), &["sideways"]);

    let mut stray = Image::new(6, 3);
    stray[(1, 2)] = Color::hex(0x495884);
    let folder = Folder::with_manifest("[fixed]\n[[sheets]]\nfiles = ['s.json']");
    assert_fails(folder.png("s.png", &stray).write("s.json", &hash).build(), &["frame 0 at 1,2"]);
}

fn rect([x, y, w, h]: [i32; 4]) -> Value {
    json!({ "x": x, "y": y, "w": w, "h": h })
}

fn frame(packed: [i32; 4], trim: [i32; 4], [w, h]: [i32; 2]) -> Value {
    json!({ "filename": "f", "frame": rect(packed), "spriteSourceSize": rect(trim), "sourceSize": { "w": w, "h": h } })
}

fn with(sheet: impl ToString, image: &Image) -> Folder {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['s.json']");
    folder.write("s.json", sheet.to_string()).png("s.png", image);
    folder
}

#[test]
fn inner_padding_and_grids_are_undone() {
    let art = noise(1, 4, 4, 5);
    let read = |frames: Value, image: &Image| as_drawn(with(json!({ "frames": frames }), image).build());
    let inside = padded(&art, [2; 4]);
    assert_same(&read(json!([frame([0, 0, 8, 8], [0, 0, 4, 4], [4, 4])]), &inside), &art);
    assert_same(&read(json!([frame([0, 0, 8, 8], [3, 1, 4, 4], [8, 8])]), &inside), &padded(&art, [3, 1, 1, 3]));

    let cells = json!([frame([0, 0, 2, 4], [0, 0, 2, 4], [2, 4]), frame([2, 0, 2, 4], [2, 0, 2, 4], [2, 4])]);
    assert_same(&read(cells, &art), &art);
    // "Trim by Grid" rounds up past the canvas.
    assert_same(&read(json!([frame([2, 2, 6, 6], [1, 0, 6, 6], [5, 4])]), &inside), &padded(&art, [1, 0, 0, 0]));
}

#[test]
fn a_hash_can_repeat_a_name() {
    let entry = |x: i32| format!(r#""idle": {{"frame": {}}}"#, rect([x, 0, 1, 1]));
    let sheet =
        format!(r#"{{"frames": {{{}}}, "meta": {{"version": "1", "version": "2"}}}}"#, [2, 0, 1].map(entry).join(","));
    assert_same(&as_drawn(with(sheet, &strip(&RED)).build()), &strip(&[RED[2], RED[0], RED[1]]));
}

#[test]
fn a_polygon_takes_none_of_its_neighbours_pixels() {
    let upper = |x, y| x + y < 5;
    let packed = Image::from_fn(6, 6, |x, y| {
        if upper(x, y) {
            RED[0]
        } else if x + y > 5 {
            GREEN[0]
        } else {
            Color::CLEAR
        }
    });
    let sheet = json!({ "frames": [{ "frame": rect([0, 0, 6, 6]), "verticesUV": [[0, 0], [6, 0], [0, 6]], "triangles": [[0, 1, 2]] }] });
    let expected = Image::from_fn(6, 6, |x, y| if upper(x, y) { RED[0] } else { Color::CLEAR });
    assert_same(&as_drawn(with(sheet, &packed).build()), &expected);
}

#[test]
fn the_image_is_the_one_that_fits() {
    let sheet = |size: Value| json!({ "frames": [{ "frame": rect([0, 0, 3, 1]) }], "meta": { "image": "real.png", "size": size } });
    for (size, beside) in [(json!({ "w": 3, "h": 1 }), 9), (json!({ "w": "3", "h": "1" }), 1), (Value::Null, 2)] {
        let folder = with(sheet(size), &solid(beside, beside, OUTLINE));
        assert_same(&as_drawn(folder.png("real.png", &strip(&RED)).build()), &strip(&RED));
        assert_eq!(folder.warning(), "");
    }
    let folder = with(sheet(json!({ "w": 3, "h": 1 })), &strip(&GREEN));
    assert_mentions(&folder.png("real.png", &strip(&RED)).warning(), &["s.png", "real.png", "fits as well"]);
    assert_mentions(&with(sheet(json!({ "w": 3, "h": 1 })), &solid(5, 5, OUTLINE)).warning(), &["3x1", "s.png is 5x5"]);
    assert_fails(with(sheet(Value::Null), &strip(&[OUTLINE])).build(), &["s.json", "s.png", "outside the 1x1"]);
}

#[test]
fn text_in_another_encoding_is_refused_with_the_cause() {
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let folder = with("", &strip(&RED));
    assert_fails(folder.write("s.json", utf16(r#"{"frames": []}"#)).build(), &["s.json", "save it as UTF-8"]);
    for manifest in [utf16("[[sheets]]"), b"# \xe9quipe".to_vec()] {
        assert_fails(folder.write("palswap.toml", manifest).build(), &["palswap.toml", "save it as UTF-8"]);
    }
}
