//! Looks, tints and sprites as values: compared, written, stored and read back.

use std::collections::HashSet;

use palswap::{Baker, Camera, Choice, Color, Look, Packs, Palette, Range, Sprite, Swap, Tint, TintMode};

use crate::support::*;

#[track_caller]
fn assert_survives<T>(value: &T)
where
    T: std::fmt::Debug
        + ToString
        + std::str::FromStr<Err = palswap::Error>
        + PartialEq
        + serde::Serialize
        + serde::de::DeserializeOwned,
{
    assert_eq!(value.to_string().parse::<T>().as_ref(), Ok(value), "{}", value.to_string());
    assert_eq!(&serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), value);
    assert_eq!(&postcard::from_bytes::<T>(&postcard::to_vec(value).unwrap()).unwrap(), value);
}

#[test]
fn looks_read_back_from_text_json_and_binary() {
    let plain = Look::from([Choice::color("skin", DARK[1]), faction("red")]);
    let fade = Look::fade(plain.clone(), Choice::colors("faction", [OUTLINE, Color::WHITE]), 0.25);
    assert_eq!(plain.to_string(), "faction=red,skin=#805030");
    assert_eq!(fade.to_string(), "0.75 (faction=red,skin=#805030) 0.25 (faction=[#101018 #ffffff])");
    let odd = ["", " a", "a,b", "a=b", "#ff0000", "[]", "12\"", "1 (x)", "\"q\"", "é)"]
        .map(|name| Look::from(Choice::ramp(name, name)));
    for look in [Look::default(), plain, fade].iter().chain(&odd) {
        assert_survives(look);
        assert_survives(&Look::fade(look.clone(), faction("green"), 0.1));
    }
    assert_eq!("faction=red (old)".parse(), Ok(Look::from(faction("red (old)"))));
    assert_eq!("faction=6\"gun,skin=dark".parse(), Ok(Look::from([faction("6\"gun"), Choice::ramp("skin", "dark")])));
    for text in ["0.5 (faction=red), 0.5 ()", "0.5 () 0.5 (faction=red"] {
        assert_fails(text.parse::<Look>(), &["is not a fade"]);
    }
    assert_fails("0.5 (faction=red) 0.7 ()".parse::<Look>(), &["add up to 1"]);
}

#[test]
fn equal_looks_hash_alike() {
    let dark = || Choice::ramp("skin", "dark");
    let looks = [
        Look::from([faction("red"), dark()]),
        Look::from([dark(), faction("green"), faction("red")]),
        Look::fade(faction("red"), faction("green"), 0.3).with(dark()).with(faction("red")),
        Look::fade(faction("green"), [dark(), faction("red")], 1.0),
    ];
    assert_eq!(HashSet::from(looks).len(), 1);
}

#[test]
fn tints_read_back_from_text_json_and_binary() {
    assert_eq!(Tint::default().to_string(), "none");
    assert_eq!(
        Tint::new(TintMode::HueShift(90.0)).strength(0.2).except("a,b").to_string(),
        "hue:90,strength=0.200,except=\"a,b\""
    );
    let modes = [TintMode::Modulate, TintMode::Add, TintMode::ModulateAdd, TintMode::Overlay, TintMode::Fill];
    for step in 0..=255u8 {
        let tints = modes
            .map(|mode| mode(RED[1].with_alpha(step)))
            .into_iter()
            .chain([TintMode::HueShift(f32::from(step) * -1.413), TintMode::Desaturate]);
        tints.for_each(|mode| assert_survives(&Tint::new(mode).only("a=b, \"c\"")));
        assert_survives(&Tint::default().strength(f32::from(step) / 255.0));
    }
}

#[test]
fn a_fade_in_many_small_steps_moves_and_stays_opaque() {
    let pack = pack_of(&[strip(&BLUE)]);
    let eased = (0..20_000).fold(Look::default(), |look, _| Look::fade(look, faction("red"), 5e-5));
    let share = 1.0 - (-1.0f64).exp();
    let mix = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    let expected = [0, 1, 2]
        .map(|i| Color::rgba(mix(BLUE[i].r, RED[i].r), mix(BLUE[i].g, RED[i].g), mix(BLUE[i].b, RED[i].b), 255));
    assert_within(&bake(&pack, 0, eased), &strip(&expected), 1);

    let wandering =
        (0..2000).fold(Look::default(), |look, i| Look::fade(look, Choice::color("faction", distinct(i)), 0.02));
    assert!(bake(&pack, 0, wandering).pixels().iter().all(|pixel| pixel.a == 255));
}

#[test]
fn the_cpu_falls_back_as_the_gpu_does_and_still_catches_slips() {
    let pack = pack_of(&[strip(&[BLUE[0], PALE[0]])]);
    let for_others = [Choice::ramp("hair", "black"), Choice::ramp("skin", "olive"), faction("red")];
    assert_same(&bake(&pack, 0, for_others.clone()), &strip(&[RED[0], PALE[0]]));
    for slip in [faction("rde"), faction("Red"), faction("gren"), faction("red2"), Choice::ramp("skins", "dark")] {
        assert_fails(Baker::new(&pack, slip.clone()), &["did you mean"]);
        assert_fails(Swap::new(pack.palette(), slip), &["did you mean"]);
    }
    let text = "ranges.skins = { source = 'dark', ramps.dark = ['#000001'] }";
    let packs = Packs::from_iter([
        pack.clone(),
        try_pack(Palette::from_toml(text).unwrap(), [(strip(&BLUE), options())]).unwrap(),
    ]);
    assert!(packs.baker(pack.id(), Choice::ramp("skins", "dark")).is_ok());
    assert_fails(pack.palette().check_look(&faction("purple").into()), &["no ramp `purple`"]);
    assert_fails(packs.baker(pack.id(), for_others), &["no range `hair`"]);
}

#[test]
fn a_deserialised_palette_is_checked() {
    let good = serde_json::to_value(palette()).unwrap();
    assert_eq!(serde_json::from_value::<Palette>(good.clone()).unwrap(), palette());
    for (place, value) in [("/source", 9.into()), ("/key", 3.into()), ("/ramps/1/colors", serde_json::json!([]))] {
        let mut bad = good.clone();
        *bad["ranges"][0].pointer_mut(place).unwrap() = value;
        assert_mentions(
            &serde_json::from_value::<Range>(bad["ranges"][0].clone()).unwrap_err().to_string(),
            &["`faction`"],
        );
        assert!(serde_json::from_value::<Palette>(bad).is_err());
    }
}

#[test]
fn a_sprite_and_a_camera_give_back_what_they_were_given() {
    let frame = sheet(&pack_of(&[strip(&BLUE)]), 0).frame(0);
    let plain = Sprite::new(frame);
    assert_eq!((plain.get_pivot(), plain.get_crop(), plain.get_tint()), (None, None, None));
    let sprite = plain.pivot(1.0, 2.0).scale(3.0, 4.0).flip_y(true).crop(1, 2, 3, 4).layer(-5).opacity(0.2).depth(1.0);
    let sprite =
        sprite.rotation(std::f32::consts::PI).additive(true).tint(&Tint::new(TintMode::Fill(OUTLINE)).strength(0.4));
    assert_eq!((sprite.get_frame(), sprite.get_pivot(), sprite.get_scale()), (frame, Some([1.0, 2.0]), [3.0, 4.0]));
    assert_eq!((sprite.get_flip(), sprite.get_crop(), sprite.get_layer()), ([false, true], Some([1, 2, 3, 4]), -5));
    assert_eq!((sprite.get_opacity(), sprite.get_depth(), sprite.get_rotation()), (0.2, 1.0, std::f32::consts::PI));
    assert_eq!((sprite.get_additive(), sprite.get_tint()), (true, Some((TintMode::Fill(OUTLINE), 0.4))));
    let turned = Camera::new(0, 0).rotation(std::f32::consts::FRAC_PI_2).to_screen([0.0, 10.0]);
    assert_eq!(turned.map(f32::round), [10.0, 0.0]);
}
