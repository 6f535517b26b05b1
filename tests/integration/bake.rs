use palswap::{Appearance, Baker, Choice, Color, Image, Look, Palette, Scheme, Swap, Tint, TintMode};

use crate::support::*;

fn swap(palette: &Palette, appearance: impl Into<Appearance>, art: &Image) -> palswap::Result<Image> {
    let mut bytes = art.bytes().to_vec();
    Swap::new(palette, appearance)?.apply(&mut bytes)?;
    Image::from_bytes(art.width(), art.height(), bytes)
}

#[test]
fn a_frame_bakes_at_its_untrimmed_size_and_a_sheet_into_a_dirty_buffer() {
    let frames = [padded(&noise(1, 3, 2, 4), [1, 2, 1, 1]), padded(&noise(2, 2, 4, 4), [3, 0, 0, 1])];
    let mut art = Image::new(10, 5);
    (0..2).for_each(|i| art.paste(&frames[i], i as u32 * 5, 0));
    let pack = try_pack(palette(), [(art.clone(), options().grid(5, 5))]).unwrap();
    let baker = Baker::new(&pack, faction("green")).unwrap();
    assert_same(&baker.frame(sheet(&pack, 0).frame(1)).unwrap(), &swapped(&frames[1], &BLUE, &GREEN));

    let mut buffer = vec![0xaa; 200];
    baker.sheet_into(sheet(&pack, 0), &mut buffer).unwrap();
    assert_same(&Image::from_bytes(10, 5, buffer).unwrap(), &swapped(&art, &BLUE, &GREEN));
    assert_fails(baker.sheet_into(sheet(&pack, 0), &mut [0; 4]), &["200 bytes"]);
    assert_fails(baker.frame(sheet(&pack, 0).frame(2)), &["no frame 2"]);
    assert_fails(baker.sheet(sheet(&pack_of(&frames), 0)), &["another pack"]);
    assert_fails(Baker::new(&pack, Choice::ramp("factoin", "red")), &["did you mean `faction`"]);
}

#[test]
fn the_swap_in_place_changes_shades_and_nothing_else() {
    let art = padded(&noise(3, 37, 21, 50), [40, 0, 0, 3]);
    let result = swap(&palette(), [faction("red"), Choice::ramp("skin", "dark")], &art).unwrap();
    assert_eq!(result, swapped(&swapped(&art, &BLUE, &RED), &PALE, &DARK));
    assert_fails(Swap::new(&palette(), Look::default()).unwrap().apply(&mut [0; 5]), &["5 bytes"]);
}

#[test]
fn both_cpu_swaps_honour_schemes_and_tints() {
    let art = strip(&[BLUE[0], OUTLINE.with_alpha(100), PALE[1], Color::WHITE]);
    let appearance = Appearance {
        scheme: Scheme::default()
            .replace(faction("red"), faction("green"))
            .replace_fixed(OUTLINE, Color::hex(0x404040)),
        tint: Tint::new(TintMode::Modulate(Color::hex(0xff00ff))).except("skin"),
        ..faction("red").into()
    };
    let expected = strip(&[Color::hex(0x100020), Color::hex(0x400040).with_alpha(100), PALE[1], Color::hex(0xff00ff)]);
    assert_same(&swap(&palette(), appearance.clone(), &art).unwrap(), &expected);
    let pack = pack_of(&[art]);
    assert_same(&Baker::new(&pack, appearance).unwrap().sheet(sheet(&pack, 0)).unwrap(), &expected);
}

#[test]
fn a_colour_of_two_ranges_goes_to_the_one_that_the_look_names() {
    let palette = Palette::from_toml(&format!(
        "{PALETTE}\n[ranges.hair]\nsource = 'a'\nramps.a = ['#485884']\nramps.b = ['#123456']"
    ))
    .unwrap();
    let art = strip(&[BLUE[1]]);
    assert_same(&swap(&palette, Choice::ramp("hair", "b"), &art).unwrap(), &strip(&[Color::hex(0x123456)]));
    assert_same(&swap(&palette, faction("red"), &art).unwrap(), &strip(&[RED[1]]));
    assert_fails(
        swap(&palette, [faction("red"), Choice::ramp("hair", "b")], &art),
        &["#485884", "`faction`", "`hair`"],
    );
}

#[test]
fn tints_and_looks_parse_from_text_and_data() {
    #[derive(serde::Deserialize)]
    struct Weapon {
        tint: Tint,
        looks: [Look; 2],
    }
    let json = r##"{ "tint": "overlay: #FF8000, strength=0.5, only=energy", "looks": ["faction=red,skin=#805030", { "faction": "red", "skin": "#805030" }] }"##;
    let weapon: Weapon = serde_json::from_str(json).unwrap();
    assert_eq!(weapon.tint, Tint::new(TintMode::Overlay(Color::hex(0xff8000))).strength(0.5).only("energy"));
    assert_eq!(weapon.looks, [0; 2].map(|_| Look::from([faction("red"), Choice::color("skin", DARK[1])])));

    assert_fails("overlya:#ff0000".parse::<Tint>(), &["did you mean `overlay`"]);
    assert_fails("fill:red".parse::<Tint>(), &["`red` is not a colour"]);
    assert_fails("fill:#ff0000,strength=2".parse::<Tint>(), &["from 0 to 1"]);
    assert_fails("faction".parse::<Look>(), &["RANGE=RAMP"]);
    assert_fails("#+12345".parse::<Color>(), &["not a colour"]);
}
