//! The first ten minutes with a downloaded pack: `init`, `colors`, and `learn` on untidy copies.

use palswap::{
    Choice, Color, Image, Palette, Scheme,
    convert::{Variants, constants, learn, learn_tolerantly},
    teams,
};

use crate::{
    sheets::{frames, tile},
    support::*,
};

/// Mostly outline, as hair is. The middle shade is the commonest of the rest.
fn unit(ramp: [Color; 3]) -> Image {
    Image::from_fn(40, 40, |x, _| {
        [ramp[0], ramp[0], ramp[0], ramp[1], ramp[1], ramp[2], OUTLINE, Color::CLEAR][x as usize % 8]
    })
}

fn by_name(folder: &Folder, ramps: &[&str]) -> Variants {
    let pattern = format!("{}/**/*_{{ramp}}.png", folder.path("").display());
    Variants::Pattern { pattern, ramps: ramps.iter().map(|&ramp| ramp.into()).collect() }
}

#[test]
fn init_reads_grids_keys_sequences_and_atlases_and_names_what_it_leaves_out() {
    let (folder, magenta) = (Folder::new(), Color::hex(0xff00ff));
    let square = |number| Image::from_fn(8, 8, |x, y| tile(number)[(x, y % 6)]);
    let (mut spaced, mut hero) = (Image::new(26, 17), solid(48, 16, magenta));
    (0..6).for_each(|i| spaced.paste(&square(i), i % 3 * 9, i / 3 * 9));
    (0..3).for_each(|i| hero.paste(&tile(i), i * 16 + 3 + i, 5));
    (0..3).for_each(|i| _ = folder.png(&format!("fly{i}.png"), &tile(i)));
    folder.png("spaced.png", &spaced).png("hero.png", &hero).png("page.png", &tile(4)).png("rock.png", &tile(5));
    folder.write("a.atlas", "page.png\nhat\nbounds:0,0,8,6").write("notes.txt", "hello").write("raw.psd", "8BPS");
    let told = folder.run(&["init"]).1;
    assert_mentions(&told, &["left out: notes.txt", "left out: raw.psd"]);

    let pack = folder.build().unwrap();
    assert_eq!(pack.info().sheets, 5);
    assert_eq!(frames(&pack, "spaced.png"), Vec::from_iter((0..6).map(square)));
    assert_eq!(frames(&pack, "hero.png")[2], padded(&tile(2), [5, 5, 3, 5]));
    assert_eq!(
        ["fly.png", "a.atlas", "rock.png"].map(|name| frames(&pack, name)),
        [[0, 1, 2].map(tile).to_vec(), vec![tile(4)], vec![tile(5)]]
    );
    assert!(!folder.text("palswap.toml").lines().any(|line| line.contains("ramps") && line.contains("#ff00ff")));
}

#[test]
fn the_learn_command_that_init_prints_works_on_keyed_sequences() {
    let folder = Folder::new();
    for ((name, ramp), number) in
        [("Blue", BLUE), ("Red", RED)].into_iter().flat_map(|team| [1, 2, 3].map(|number| (team, number)))
    {
        let keyed = map(&unit(ramp), |pixel| if pixel.a == 0 { Color::hex(0xff00ff) } else { pixel });
        folder.png(&format!("art/{name}/walk{number}.png"), &keyed);
    }
    let told = folder.run(&["init", "art"]).1;
    let command = told.lines().find_map(|line| line.trim().strip_prefix("palswap ")).unwrap().replace('\'', "");
    assert_eq!(command, "learn faction blue --pattern art/{ramp}/*.png -o art/palswap.toml");
    folder.run(&Vec::from_iter(command.split(' ')));
    let pack = palswap::convert::Converter::from_manifest(folder.path("art")).unwrap().run().unwrap().pack;
    assert_eq!((pack.info().sheets, pack.info().frames), (1, 3));
    assert_same(
        &palswap::Baker::new(&pack, faction("red")).unwrap().frame(sheet(&pack, 0).frame(2)).unwrap(),
        &unit(RED),
    );
}

#[test]
fn ramps_are_discovered_in_file_names_and_the_key_is_no_outline() {
    let folder = Folder::new();
    for (name, [_, middle, light]) in [("blue", BLUE), ("red", RED), ("dark_green", GREEN)] {
        let art = unit([middle.over(Color::BLACK).with_alpha(60).over(Color::BLACK), middle, light]);
        ["a", "b", "c"].iter().for_each(|kind| _ = folder.png(&format!("{kind}_{name}.png"), &art));
    }
    folder.png("a_shadow.png", &tile(0));
    assert_eq!(
        learn("team", &by_name(&folder, &["blue"]), folder.path("")).unwrap().ramps,
        ["blue", "dark-green", "red"]
    );
    let palette = Palette::from_manifest(folder.path("")).unwrap();
    assert_eq!(palette.ranges()[0].source().colors[palette.ranges()[0].key()], BLUE[1]);
}

#[test]
fn teams_can_be_the_rows_or_columns_of_one_sheet() {
    for (flag, [across, down]) in [("--rows", [0, 41]), ("--columns", [40, 0])] {
        let (folder, mut art) = (Folder::new(), Image::new(40 + 3 * across, 40 + 3 * down));
        for (part, number) in [solid(40, 40, OUTLINE), unit(BLUE), unit(RED), unit(GREEN)].iter().zip(0..) {
            art.paste(part, number * across, number * down);
        }
        folder.png("all.png", &art);
        assert_mentions(
            &folder.refuse(&["learn", "faction", "a", "b", "c", flag, "all.png", "-o", "palswap.toml"]),
            &["all.png", "not 3 equal"],
        );
        let told =
            folder.run(&["learn", "faction", "-", "blue", "red", "green", flag, "all.png", "-o", "palswap.toml"]).1;
        assert_mentions(&told, &["keep it: all.png"]);
        assert_same(&bake(&folder.build().unwrap(), 0, faction("green")), &unit(GREEN));
    }
}

#[test]
fn tolerance_keeps_the_real_shades_and_reports_each_pixel_that_it_changes() {
    let (folder, [mut blue, mut red, mut green]) = (Folder::new(), [BLUE, RED, GREEN].map(unit));
    // A wrong shade, a pixel that was not recoloured, a stray dot, and a slip in the reference.
    (red[(3, 1)], green[(5, 2)], red[(7, 3)], blue[(0, 4)]) = (RED[2], BLUE[2], OUTLINE, Color::hex(0x213061));
    folder.png("u_blue.png", &blue).png("u_red.png", &red).png("u_green.png", &green);
    let variants = by_name(&folder, &["blue", "red", "green"]);
    let exact = learn("faction", &variants, folder.path("exact.toml")).unwrap();
    assert_eq!((exact.shades, exact.changes.len()), (7, 0));

    let learned = learn_tolerantly("faction", &variants, folder.path("")).unwrap();
    let changes = Vec::from_iter(learned.changes.iter().map(|change| (change.position, change.to)));
    assert_eq!(
        (learned.shades, changes),
        (3, vec![([0, 4], BLUE[0]), ([3, 1], RED[1]), ([7, 3], Color::CLEAR), ([5, 2], GREEN[2])])
    );
    assert_mentions(&folder.text("faction-changes.tsv"), &["u_red.png\t3\t1\t#ff9070\t#b03030\n"]);
    for (name, ramp) in [("blue", BLUE), ("red", RED), ("green", GREEN)] {
        assert_same(&bake(&folder.build().unwrap(), 0, faction(name)), &unit(ramp));
    }
}

#[test]
fn the_stand_in_is_no_team_and_generated_skins_leave_the_eyes_alone() {
    let text = "[ranges.skin]\nsource = 'stand-in'\nkey = 0\nramps.stand-in = ['#e4a47c', '#fcfcfc']\nramps.a = ['#e4a47c', '#ffffff']\n\
                ramps.b = ['#965b38', '#ffffff']\nramps.c = ['#603429', '#ffffff']\nramps.d = ['#2e1f1c', '#faece7']";
    let pack = try_pack(Palette::from_toml(text).unwrap(), [(tile(0), options())]).unwrap();
    let range = &pack.palette().ranges()[0];
    assert_eq!(Vec::from_iter(range.choices()), ["a", "b", "c", "d"].map(|ramp| Choice::ramp("skin", ramp)));
    assert_mentions(&constants(&pack, "a.pack"), &["COUNT: usize = 4", "STAND_IN"]);
    let pairs = teams::compare_ramps(&pack, "skin", &Scheme::default()).unwrap();
    assert!(pairs.len() == 6 && pairs.iter().flat_map(|pair| pair.teams).all(|team| (1..=4).contains(&team)));
    assert_eq!(range.generate(Color::hex(0x40a040)), [Color::hex(0x40a040), Color::WHITE]);
}

#[test]
fn colors_lists_ramps_with_counts_and_swatches() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['a.png']");
    folder.png("a.png", &strip(&[RED[1], BLUE[2], RED[0], RED[1], BLUE[0], RED[2], Color::CLEAR]));
    let listed = folder.run(&["colors", "a.png"]).0;
    assert_mentions(
        &listed,
        &["[\"#601010\", \"#b03030\", \"#ff9070\"]\n", "[\"#203060\", \"#80a0f0\"]\n", "#b03030          2 pixels"],
    );
    let painted =
        outcome(folder.command(&["colors"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap(), &[0])
            .0;
    assert_mentions(&painted, &["\"#80a0f0\"]    # the range `faction`", "\x1b[48;2;176;48;48m"]);

    let pack = folder.build().unwrap();
    let pixel = pack.pixel_at(&palswap::Sprite::new(sheet(&pack, 0).frame(0)), [1.5, 0.5]).unwrap();
    assert_eq!((pixel.color, pixel.shade.map(|(range, shade)| (range.name(), shade))), (BLUE[2], Some(("faction", 2))));
}

#[test]
fn learning_sees_through_a_colour_key_and_refuses_to_break_a_sheet_up() {
    let keyed = |image: &Image| map(image, |pixel| if pixel.a == 0 { Color::hex(0xff00ff) } else { pixel });
    let (folder, mut red) = (Folder::new(), unit(RED));
    red[(7, 3)] = OUTLINE;
    folder.write("palswap.toml", "[[sheets]]\nfiles = ['*.png']\ntransparent = '#ff00ff'");
    folder.png("u_blue.png", &keyed(&unit(BLUE))).png("u_red.png", &keyed(&red));
    learn("faction", &by_name(&folder, &["blue", "red"]), folder.path("")).unwrap();
    assert_eq!(["blue", "red"].map(|team| bake(&folder.build().unwrap(), 0, faction(team))), [unit(BLUE), red]);

    let folder = Folder::new();
    folder.write("palswap.toml", "[[sheets]]\nfiles = ['*/*.png']\nsequence = true");
    folder.png("blue/w1.png", &unit(BLUE)).png("blue/w2.png", &unit(BLUE)).png("red/w1.png", &unit(RED));
    let arguments = ["learn", "faction", "blue=blue", "red=red", "-o", "palswap.toml"];
    assert_mentions(&folder.refuse(&arguments), &["w2.png", "sequence"]);

    let mut rows = padded(&unit(BLUE), [0, 0, 0, 40]);
    rows.paste(&unit(RED), 0, 40);
    folder.png("all.png", &rows).write("palswap.toml", "[[sheets]]\nfiles = ['all.png']\nrects.a = [0, 0, 4, 4]");
    let arguments = ["learn", "faction", "blue", "red", "--rows", "all.png", "-o", "palswap.toml"];
    assert_mentions(&folder.refuse(&arguments), &["all.png", "would change"]);
}

#[test]
fn snapping_leaves_a_colour_key_alone() {
    let (palette, magenta) = (Palette::from_toml("fixed.colors = ['#101018']").unwrap(), Color::hex(0xff00ff));
    let snapped = palswap::convert::Snapper::new(&palette).snap(&strip(&[magenta, Color::hex(0x121212), magenta]));
    assert_eq!(snapped.image, strip(&[magenta, OUTLINE, magenta]));
}
