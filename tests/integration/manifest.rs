use palswap::{Appearance, Baker, Color, Look, Playback};

use crate::support::*;

#[test]
fn every_key_has_its_effect() {
    let folder = Folder::with_manifest(
        r##"
        [ranges.cloth]
        source = "grey"
        key = 1
        ramps.grey = ["#404040", "#808080"]
        ramps.teal = "#20a0a0"
        [fixed]
        colors = ["#101018"]
        [looks.home]
        faction = "green"
        [schemes.mine]
        ramps.faction = { green = "red", red = ["#000001", "#000002", "#000003"] }
        fixed."#101018" = "#ffffff"
        [schemes.safe]
        safe = "faction"
        [[sheets]]
        files = ["units/**/*.png"]
        exclude = ["**/old*"]
        grid = [2, 1]
        pivot = [1, 0.5]
        ranges = ["faction"]
        look = "home"
        animations.hit = { frames = [1, 0], ms = [50, 150], play = "once" }
        "##,
    );
    let art = strip(&[BLUE[0], OUTLINE, PALE[0], BLUE[2]]);
    let pack = folder
        .png("units/a/b/knight.png", &art)
        .png("units/old.png", &solid(1, 1, RED[0]))
        .write("units/._knight.png", "junk")
        .build()
        .unwrap();
    assert_eq!(pack.sheets().map(|(_, sheet)| sheet.name()).collect::<Vec<_>>(), ["units/a/b/knight.png"]);
    assert_same(&bake(&pack, 0, Look::default()), &swapped(&art, &BLUE, &GREEN));
    assert_eq!(pack.palette().range("cloth").unwrap().ramp("teal").unwrap().colors[1], Color::hex(0x20a0a0));
    assert_eq!(pack.frame(sheet(&pack, 0).frame(1)).unwrap().pivot(), [1.0, 0.5]);

    let hit = pack.animation(pack.find_animation(sheet(&pack, 0), "hit").unwrap()).unwrap();
    assert_eq!((hit.playback(), hit.frames().collect()), (Playback::Once, vec![(1, 0.05), (0, 0.15)]));
    let mine = Appearance { scheme: pack.palette().scheme("mine").unwrap().clone(), ..Default::default() };
    assert_same(
        &Baker::new(&pack, mine).unwrap().sheet(sheet(&pack, 0)).unwrap(),
        &strip(&[RED[0], Color::WHITE, PALE[0], RED[2]]),
    );
    assert_eq!(
        pack.palette().scheme("safe").unwrap(),
        &palswap::Scheme::safe(pack.palette().range("faction").unwrap()).unwrap()
    );
}

#[test]
fn a_manifest_as_people_type_it_gives_the_same_pack() {
    let clean = format!("{PALETTE}[[sheets]]\nfiles = [\"units/new/Töwer [1]+.png\"]\n");
    let folder = Folder::new();
    let expected = folder.png("units/new/Töwer [1]+.png", &strip(&BLUE)).write("palswap.toml", &clean).build().unwrap();
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("#80a0f0", "80A0F0").replace("#b03030", " #B03030 "),
        clean.replace('/', "\\"),
        clean.replace('/', "\\\\"),
        clean.replace("\"units/new/Töwer [1]+.png\"", "'.\\UNITS\\New\\TÖWER [1]+.PNG'"),
        clean.replace("[\"units/new/Töwer [1]+.png\"]", "\"**/*.PNG\""),
        clean.replace("Töwer", "T\\u00f6wer"),
    ];
    for text in variants {
        assert_eq!(folder.write("palswap.toml", &text).build().as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn mistakes_point_at_their_line_and_suggest_a_name() {
    let cases: [(&str, &[&str]); 16] = [
        ("gird = [1, 1]", &["palswap.toml:16:1", "did you mean `grid`"]),
        ("grid = [1]", &[":16:", "two numbers"]),
        ("grid = [0, 1]", &[":16:", "from 1 to 16384"]),
        ("ranges = ['factoin']", &[":16:11", "did you mean `faction`"]),
        ("look = 'home'", &[":16:", "no look `home`"]),
        ("animations.a = { frames = [0], play = 'pingpong' }", &["`ping-pong`"]),
        ("animations.a = { from = 0, to = 1 }", &["a.png", "animation `a`", "0 to 0"]),
        ("[looks.a]\nfaction = 'gren'", &[":17:", "did you mean `green`"]),
        ("[fixed]\ncolors = ['#12345']", &[":17:", "`#12345` is not a colour"]),
        (
            "[ranges.a]\nsource = 'x'\nramps.x = ['#111111']\nramps.y = ['#111111', '#222222']",
            &[":19:", "needs 1 colours"],
        ),
        ("[ranges.a]\nsource = 'x'\nramps.x = ['#111111', '#111111']", &[":18:23", "twice"]),
        ("[ranges.a]\nsource = 'x'\nramps.x = ['#11111180']", &[":18:", "opaque"]),
        ("[ranges.a]\nsource = 'x'\nkey = 1\nramps.x = ['#111111']", &[":18:", "from 0 to 0"]),
        ("[[sheets]]\nfiles = ['a.pgn']", &[":17:", "no file matches", "did you mean `a.png`"]),
        ("[[sheets]]\nfiles = ['a.png']\ngrid = [1, 1]", &[":17:", "line 15", "exclude"]),
        ("grid = [1, 1", &[":16:"]),
    ];
    for (rest, message) in cases {
        assert_fails(
            Folder::with_manifest(&format!("[[sheets]]\nfiles = ['*.png']\n{rest}"))
                .png("a.png", &strip(&BLUE))
                .build(),
            message,
        );
    }
    assert_fails(Folder::with_manifest("").build(), &["[[sheets]]"]);
    assert_fails(Folder::new().build(), &["palswap.toml"]);
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_but_not_in_circles() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['art/**/*.png']");
    folder.png("art/a.png", &strip(&BLUE)).png("elsewhere/b.png", &strip(&PALE));
    for (target, link) in [("elsewhere", "art/linked"), ("art", "art/again"), ("art", "elsewhere/back")] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    assert_eq!(
        folder.build().unwrap().sheets().map(|(_, sheet)| sheet.name()).collect::<Vec<_>>(),
        ["art/a.png", "art/linked/b.png"]
    );
}

#[cfg(unix)]
#[test]
fn folders_that_all_link_to_each_other_give_each_file_once() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['**/*.png']");
    for from in 0..9 {
        folder.png(&format!("{from}/a.png"), &strip(&BLUE));
        for to in (0..9).filter(|&to| to != from) {
            std::os::unix::fs::symlink(format!("../{to}"), folder.path(&format!("{from}/to{to}"))).unwrap();
        }
    }
    let names: Vec<_> = folder.build().unwrap().sheets().map(|(_, sheet)| sheet.name().to_owned()).collect();
    assert_eq!(names, Vec::from_iter((0..9).map(|number| format!("{number}/a.png"))));
}

#[test]
fn an_accent_matches_however_it_is_stored() {
    let forms = ["h\u{e9}ros", "he\u{301}ros"];
    for (on_disk, typed) in forms.into_iter().flat_map(|on_disk| forms.map(|typed| (on_disk, typed))) {
        let folder =
            Folder::with_manifest(&format!("[[sheets]]\nfiles = ['{typed}/{typed}*']\nexclude = ['*/{typed}2.png']"));
        folder
            .png(&format!("{on_disk}/{on_disk}.png"), &strip(&BLUE))
            .write(&format!("{on_disk}/{on_disk}2.png"), "junk");
        assert!(folder.build().unwrap().find("h\u{e9}ros/h\u{e9}ros.png").is_ok());
    }
}

#[test]
fn a_limit_is_a_limit_error_in_a_manifest_and_among_several_sheets() {
    let shades: Vec<_> = (0..4097).map(|shade| distinct(shade).to_string()).collect();
    let palette = palswap::Palette::from_toml(&format!("ranges.a = {{ source = 's', ramps.s = {shades:?} }}"));
    assert!(matches!(palette, Err(palswap::Error::Limit(_))), "{palette:?}");
    assert_fails(palette, &["4096"]);

    let (folder, huge) = (Folder::with_manifest("[[sheets]]\nfiles = ['*.png']"), raw_png([60_000, 1], 8, 6, &[], &[]));
    let pack = folder.write("a.png", &huge).write("b.png", &huge).build();
    assert!(matches!(pack, Err(palswap::Error::Limit(_))), "{pack:?}");
}
