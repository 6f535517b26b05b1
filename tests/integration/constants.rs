use std::process::Command;

use palswap::{
    Palette, Playback,
    convert::{Converter, constants},
};

use crate::support::*;

/// Enough of palswap for rustc to check the generated source against, and to print what it holds.
const STAND_IN: &str = r#"
    #![allow(dead_code)]
    #![deny(warnings)]
    extern crate self as palswap;
    pub struct Pack;
    impl Pack { pub fn from_bytes(_: &[u8]) -> Result<Self, ()> { Ok(Self) } }
    #[derive(Clone, Copy)] pub struct PackId;
    impl PackId { pub const fn new(_: u32) -> Self { Self } }
    pub struct SheetId(u32);
    impl SheetId { pub const fn new(_: PackId, index: u32) -> Self { Self(index) } }
    pub struct AnimationId;
    impl AnimationId { pub const fn new(_: SheetId, _: u32) -> Self { Self } }
    pub struct Choice(&'static str, &'static str);
    impl Choice { pub const fn named(range: &'static str, ramp: &'static str) -> Self { Self(range, ramp) } }
    mod art { include!("art.rs"); }
    fn main() {
        let (_, _) = (art::animations::KNIGHT_WALK, art::looks::_1ST);
        print!("{} {} {} {} {}", art::KNIGHT.0, art::ELF_WALK.0, art::_2ND_GENERAL.0, art::r#type::A_B_C.1, art::r#type::RANGE);
    }"#;

#[test]
fn any_names_give_source_that_compiles_and_keeps_them_as_text() {
    let text = r##"
        ranges.type = { source = 'all', ramps = { all = ['#111111'], 'a"b\c' = ['#222222'], 'x y' = ['#333333'], 'x-y' = ['#444444'], '' = ['#555555'] } }
        ranges.self = { source = 'a', ramps.a = ['#666666'] }
        ranges.looks = { source = 'a', ramps.a = ['#777777'] }
        ranges."*/ }\n" = { source = 'a', ramps.a = ['#888888'] }
        looks.1st = { type = 'x y' }
        schemes."a\"b" = {}"##;
    let mut converter = Converter::new(Palette::from_toml(text).unwrap());
    for name in [
        "units/Knight.png",
        "orc/walk.png",
        "elf/walk.png",
        "2nd Général.png",
        "a+b.png",
        "a-b.png",
        "pack id.png",
        "\"; fn x() {}\n.png",
        "../..",
        "騎士.png",
    ] {
        converter.add_image(name, strip(&[OUTLINE]), options().animation("walk", Playback::Loop, [(0, 0.1)]));
    }
    let folder = Folder::new();
    folder
        .write("art.rs", constants(&converter.run().unwrap().pack, "art.pack"))
        .write("art.pack", "")
        .write("main.rs", STAND_IN);
    outcome(
        Command::new("rustc").args(["--edition=2021", "main.rs"]).current_dir(folder.path("")).output().unwrap(),
        &[0],
    );
    assert_eq!(outcome(Command::new(folder.path("main")).output().unwrap(), &[0]).0, "0 2 3 a\"b\\c type");
}
