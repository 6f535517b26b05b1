//! Tags and slices in Aseprite's JSON, against a model of its exporter.

use palswap::{Pack, Result};
use serde_json::{Value, json};

use crate::support::*;

#[derive(Clone, Debug)]
struct Sprite {
    title: &'static str,
    frames: usize,
    /// Each one's name and frames, in the order that Aseprite keeps them.
    tags: Vec<(&'static str, usize, usize)>,
    empty: Vec<usize>,
}

/// The options of the export dialog that bear on tags.
#[derive(Clone, Copy, Debug, Default)]
struct Options {
    filename: &'static str,
    tagname: &'static str,
    split_layers: bool,
    split_tags: bool,
    /// How many cells each frame is cut into, besides the first.
    further_cells: usize,
    only_tag: Option<usize>,
}

/// One is also a word of a tag.
const LAYERS: [&str; 2] = ["back", "Layer 2"];

/// The JSON, and the frames that each tag has in each layer.
fn export(sprites: &[Sprite], options: Options) -> (Value, Vec<Vec<u32>>) {
    let layers = if options.split_layers { &LAYERS[..] } else { &[""] };
    let (mut frames, mut tags, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for sprite in sprites {
        let items: Vec<Option<usize>> = match options.split_tags && !sprite.tags.is_empty() {
            true => (0..sprite.tags.len()).map(Some).collect(),
            false => vec![options.only_tag],
        };
        let mut played = vec![vec![Vec::new(); layers.len()]; sprite.tags.len()];
        for (item, layer) in items.into_iter().flat_map(|item| (0..layers.len()).map(move |layer| (item, layer))) {
            let (first, last) = item.map_or((0, sprite.frames - 1), |tag| (sprite.tags[tag].1, sprite.tags[tag].2));
            for frame in (first..=last).filter(|frame| !sprite.empty.contains(frame)) {
                let holding =
                    (0..sprite.tags.len()).filter(|&tag| (sprite.tags[tag].1..=sprite.tags[tag].2).contains(&frame));
                let holding: Vec<_> = holding.filter(|&tag| item.is_none_or(|item| item == tag)).collect();
                holding.iter().for_each(|&tag| played[tag][layer].push(frames.len() as u32));
                let (tag, tag_start, _) = holding.last().map_or(("", first, 0), |&inner| sprite.tags[inner]);
                let name = options.filename.replace("{title}", sprite.title).replace("{layer}", layers[layer]);
                let name = name.replace("{tag}", tag).replace("{tagframe}", &(frame - tag_start).to_string());
                let name = name.replace("{frame}", &(frame - first).to_string());
                let name = name.replace("{frame001}", &format!("{:03}", frame - first + 1));
                for cell in 0..=options.further_cells {
                    let [packed, trim] = [0, cell].map(|x| json!({ "x": x, "y": 0, "w": 1, "h": 1 }));
                    frames.push(json!({ "filename": name, "frame": packed, "spriteSourceSize": trim, "sourceSize": { "w": 1, "h": 1 } }));
                }
            }
        }
        for (name, from, to) in &sprite.tags {
            let name = options.tagname.replace("{title}", sprite.title).replace("{tag}", name);
            tags.push(json!({ "name": name, "from": from, "to": to }));
        }
        expected.extend(played.into_iter().flatten().filter(|frames| !frames.is_empty()));
    }
    (
        json!({ "frames": frames, "meta": { "frameTags": tags, "layers": LAYERS.map(|name| json!({ "name": name })) } }),
        expected,
    )
}

fn saved(sheet: &Value, name: &str) -> Folder {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['*.json']");
    folder.png(&format!("{name}.png"), &strip(&[OUTLINE])).write(&format!("{name}.json"), sheet.to_string());
    folder
}

fn read(sheet: &Value) -> Result<Pack> {
    saved(sheet, "s").build()
}

fn animations(pack: &Pack) -> (Vec<&str>, Vec<Vec<u32>>) {
    let animations = pack.sheet(sheet(pack, 0)).unwrap().animations().iter();
    animations.map(|animation| (animation.name(), animation.frames().map(|(frame, _)| frame).collect())).unzip()
}

/// Tags end to end, some with another inside. With `is_untidy`, frames can also be untagged or empty.
fn random_sprite(random: &mut fastrand::Rng, title: &'static str, is_untidy: bool) -> Sprite {
    let mut sprite = Sprite { title, frames: 0, tags: Vec::new(), empty: Vec::new() };
    let mut names = ["idle", "walk", "walk up", "attack1", "attack2", "Hit_Back", "die", "loop"];
    random.shuffle(&mut names);
    for [name, inner] in &names.as_chunks().0[..random.usize(1..=4)] {
        let (from, len) = (sprite.frames + usize::from(is_untidy && random.u8(..4) == 0), random.usize(1..7));
        sprite.tags.push((name, from, from + len - 1));
        if len > 3 && random.u8(..3) == 0 {
            sprite.tags.push((inner, from + 1, from + 2));
        } else if len > 2 && is_untidy && random.bool() {
            sprite.empty.push(from + 1);
        }
        sprite.frames = from + len;
    }
    sprite
}

#[test]
fn each_tag_plays_its_own_frames_with_any_options() {
    let random = &mut fastrand::Rng::with_seed(1);
    let formats = [
        ("{title} {frame}.aseprite", false, false),
        ("{title}_{frame001}", false, false),
        ("{title}_{tag}:{tagframe}", false, false),
        ("{title} {tag} {frame}", false, false),
        ("{title} ({layer}) {frame}.ase", true, false),
        ("{title}-{layer}-{frame}", true, false),
        ("{title} #{tag} {frame}.aseprite", false, true),
        ("{title} ({layer}) #{tag} {frame}.aseprite", true, true),
    ];
    for (filename, split_layers, split_tags) in formats.repeat(150) {
        let tagname = ["{tag}", "{title}_{tag}"][random.usize(..2)];
        let options =
            Options { filename, tagname, split_layers, split_tags, further_cells: random.usize(..2), only_tag: None };
        // Plain tags of several sprites are told apart only by where they start and end.
        let (count, is_named) = (random.usize(1..=4), filename.contains("{tag}") || tagname != "{tag}");
        let titles = ["knight", "big knight", "orc2", "archer"].into_iter().take(count);
        let sprites: Vec<_> = titles.map(|title| random_sprite(random, title, is_named || count == 1)).collect();
        let (sheet, expected) = export(&sprites, options);
        let found = read(&sheet).map(|pack| animations(&pack).1);
        assert_eq!(found, Ok(expected), "{options:?}\n{sprites:?}");
    }
}

fn hero() -> Sprite {
    Sprite { title: "hero", frames: 5, tags: vec![("blink", 0, 2), ("walk", 3, 4)], empty: Vec::new() }
}

const PLAIN: Options = Options {
    filename: "{title} {frame}.aseprite",
    tagname: "{tag}",
    split_layers: false,
    split_tags: false,
    further_cells: 0,
    only_tag: None,
};

#[test]
fn a_name_that_is_taken_gets_its_sprite_or_layer() {
    let (sheet, _) = export(&[hero(), Sprite { title: "orc", ..hero() }], PLAIN);
    assert_eq!(animations(&read(&sheet).unwrap()).0, ["blink", "walk", "blink (orc)", "walk (orc)"]);
    let (sheet, _) = export(&[hero()], Options { filename: "{title} ({layer}) {frame}", split_layers: true, ..PLAIN });
    assert_eq!(animations(&read(&sheet).unwrap()).0, ["blink", "blink (layer 2)", "walk", "walk (layer 2)"]);
}

#[test]
fn tags_with_no_exported_frame_are_left_out() {
    for filename in [PLAIN.filename, "{title} #{tag} {frame}"] {
        for (tag, name) in ["blink", "walk"].into_iter().enumerate() {
            let (sheet, expected) = export(&[hero()], Options { filename, only_tag: Some(tag), ..PLAIN });
            assert_eq!(animations(&read(&sheet).unwrap()), (vec![name], expected));
        }
    }
    let (sheet, expected) = export(&[Sprite { empty: vec![0, 1, 2], ..hero() }], PLAIN);
    assert_eq!(animations(&read(&sheet).unwrap()), (vec!["walk"], expected));
}

#[test]
fn tags_that_an_older_aseprite_renumbered_are_taken_as_they_are() {
    let (mut sheet, _) = export(&[Sprite { empty: vec![1], ..hero() }], PLAIN);
    sheet["meta"] = json!({ "version": "1.2.25-x64", "frameTags": [{ "name": "a", "from": 0, "to": 1 }, { "name": "b", "from": 2, "to": 3 }] });
    assert_eq!(animations(&read(&sheet).unwrap()).1, [[0, 1], [2, 3]]);
    sheet["meta"] =
        json!({ "frameTags": [{ "name": "gone", "from": 0, "to": -1 }, { "name": "b", "from": 0, "to": 3 }] });
    assert_eq!(animations(&read(&sheet).unwrap()), (vec!["b"], vec![vec![0, 1, 2, 3]]));
}

#[test]
fn tags_that_could_be_read_two_ways_are_refused() {
    let (sheet, _) = export(&[Sprite { title: "tree", tags: Vec::new(), ..hero() }, hero()], PLAIN);
    assert_fails(read(&sheet), &["s.json", "`blink` could belong to `tree` or to `hero`", "{tag}"]);
    let even = Sprite { tags: vec![("idle", 0, 1), ("walk", 2, 3)], ..hero() };
    assert_fails(read(&export(&[even], Options { only_tag: Some(1), ..PLAIN }).0), &["`idle` or `walk`"]);
}

#[test]
fn an_empty_first_frame_and_sparse_layers_shift_no_tag() {
    let split = Options { filename: "{title} ({layer}) {frame}.aseprite", split_layers: true, ..PLAIN };
    let advised = Options { filename: "{title} ({layer}) #{tag} {frame}", split_tags: true, ..split };
    for (options, empty) in [(PLAIN, vec![0]), (split, vec![0]), (advised, vec![0, 3])] {
        let (sheet, expected) = export(&[Sprite { empty, ..hero() }], options);
        assert_eq!(animations(&read(&sheet).unwrap()).1, expected, "{options:?}");
    }
    let sparse = sheet_of(&["a (fx) 2", "a (fx) 3", "a (body) 0", "a (body) 1"], &[("idle", 0, 1), ("die", 2, 3)]);
    assert_eq!(animations(&read(&sparse).unwrap()), (vec!["idle", "die"], vec![vec![2, 3], vec![0, 1]]));
}

fn sheet_of(names: &[&str], tags: &[(&str, u32, u32)]) -> Value {
    let frame = |name: &&str| json!({ "filename": name, "frame": { "x": 0, "y": 0, "w": 1, "h": 1 } });
    let tag = |&(name, from, to): &(&str, u32, u32)| json!({ "name": name, "from": from, "to": to });
    json!({ "frames": Value::from_iter(names.iter().map(frame)), "meta": { "frameTags": Value::from_iter(tags.iter().map(tag)) } })
}

#[test]
fn tags_count_the_sheet_where_the_names_cannot_be_aseprites_numbers() {
    let all: [&[&str]; 4] = [
        &["orc20", "orc21", "orc22", "orc23"],
        &["a_0", "a_1", "b_0", "b_1", "icon"],
        &["z", "y", "x", "w"],
        &["a1", "a2", "a3", "a4"],
    ];
    for names in all {
        assert_eq!(
            animations(&read(&sheet_of(names, &[("in", 0, 1), ("out", 2, 3)])).unwrap()).1,
            [[0, 1], [2, 3]],
            "{names:?}"
        );
    }
}

#[test]
fn each_guess_gets_a_warning() {
    let partial = sheet_of(&["hero 0", "hero 1", "hero 2"], &[("idle", 0, 4), ("die", 5, 8)]);
    assert_mentions(&saved(&partial, "s").warning(), &["`die`", "left out"]);
    assert_eq!(animations(&saved(&partial, "hero-die").build().unwrap()).0, ["die"]);
    let two = sheet_of(&["tree 0", "tree 1", "hero 0", "hero 1", "hero 2"], &[("idle", 0, 1)]);
    assert_mentions(&saved(&two, "s").warning(), &["`idle` is taken to be of `tree`"]);
    assert_eq!(saved(&export(&[hero(), Sprite { title: "orc", ..hero() }], PLAIN).0, "s").warning(), "");
}

#[test]
fn each_sprite_has_its_own_pivots() {
    let sprites = [
        Sprite { frames: 3, tags: Vec::new(), empty: vec![1], ..hero() },
        Sprite { title: "orc", frames: 2, tags: Vec::new(), ..hero() },
    ];
    let (mut sheet, _) = export(&sprites, PLAIN);
    let slice = |name: &str, keys: &[(u32, u32)]| {
        let key = |&(frame, x): &(u32, u32)| json!({ "frame": frame, "bounds": { "x": x, "y": 0 }, "pivot": { "x": 0, "y": 0 } });
        json!({ "name": name, "keys": Value::from_iter(keys.iter().map(key)) })
    };
    let cases = [
        (json!([slice("feet", &[(0, 1), (2, 2)]), slice("feet", &[(0, 3)])]), [1.0, 2.0, 3.0, 3.0]),
        (json!([slice("orc feet", &[(0, 3)])]), [0.0, 0.0, 3.0, 3.0]),
        (json!([slice("feet", &[(0, 3)])]), [0.0; 4]),
    ];
    for (slices, expected) in cases {
        sheet["meta"]["slices"] = slices;
        let pack = read(&sheet).unwrap();
        let frames = pack.sheets().flat_map(|(_, sheet)| sheet.frames());
        assert_eq!(Vec::from_iter(frames.map(|frame| frame.pivot()[0])), expected);
    }
}
