use palswap::{
    Baker, Choice, Color, Image, Look,
    convert::{Learned, Variants, learn},
};

use crate::support::{aseprite, *};

const RAMPS: [&str; 3] = ["blue", "red", "green"];

fn copies(art: &Image) -> [Image; 3] {
    [BLUE, RED, GREEN].map(|ramp| swapped(art, &BLUE, &ramp))
}

fn learn_folders(folder: &Folder) -> palswap::Result<Learned> {
    learn(
        "team",
        &Variants::Folders(RAMPS.map(|ramp| (ramp.into(), folder.path(ramp))).into()),
        folder.path("palswap.toml"),
    )
}

/// Learns from one picture's copies, deletes the ones that it says can go, and checks them all.
#[track_caller]
fn assert_reproduces(copies: [Image; 3]) -> Learned {
    let folder = Folder::new();
    RAMPS.iter().zip(&copies).for_each(|(ramp, copy)| _ = folder.png(&format!("{ramp}/unit.png"), copy));
    let before = folder.read("blue/unit.png");
    let learned = learn_folders(&folder).unwrap();
    assert_eq!(folder.read("blue/unit.png"), before);
    RAMPS[usize::from(learned.new_art.is_none())..]
        .iter()
        .for_each(|ramp| std::fs::remove_dir_all(folder.path(ramp)).unwrap());

    let conversion = palswap::convert::Converter::from_manifest(folder.path("")).unwrap().run().unwrap();
    assert_same(&bake(&conversion.pack, 0, Look::default()), &copies[0]);
    RAMPS
        .iter()
        .zip(&copies)
        .for_each(|(ramp, copy)| assert_same(&bake(&conversion.pack, 0, Choice::ramp("team", *ramp)), copy));
    learned
}

#[test]
fn one_colour_table_needs_no_new_art() {
    let learned = assert_reproduces(copies(&noise(1, 40, 40, 10)));
    assert_eq!((learned.shades, learned.new_art), (3, None));
    assert!(learned.bytes_after < learned.bytes_before / 2);
}

#[test]
fn a_colour_with_two_roles_gets_a_stand_in() {
    let learned = assert_reproduces([
        strip(&[BLUE[0]; 3]),
        strip(&[RED[0], RED[1], BLUE[0]]),
        strip(&[GREEN[0], GREEN[1], BLUE[0]]),
    ]);
    assert_eq!(learned.shades, 2);
    assert!(learned.new_art.unwrap().ends_with("team-art"));
}

#[test]
fn anti_aliased_edges_and_differing_silhouettes_are_reproduced() {
    let disc = |team: usize| {
        Image::from_fn(40, 40, |x, y| {
            let cover =
                |radius: f32| ((radius - (x as f32 - 19.7).hypot(y as f32 - 20.2)).clamp(0.0, 1.0) * 255.0) as u8;
            [BLUE, RED, GREEN][team][y as usize % 3]
                .with_alpha(cover(11.0))
                .over(OUTLINE.with_alpha(cover(14.0 + team as f32 * 1.3)))
        })
    };
    let learned = assert_reproduces([0, 1, 2].map(disc));
    assert!(learned.shades > 200 && learned.new_art.is_some(), "{learned:?}");
}

#[test]
fn hundreds_of_shades_are_learned_and_unrelated_art_is_refused() {
    let gradient =
        |team: usize| Image::from_fn(30, 30, |x, y| distinct((y * 30 + x) as usize * (1 + team * 2) + team * 70_000));
    assert_eq!(assert_reproduces([0, 1, 2].map(gradient)).shades, 900);

    let folder = Folder::new();
    RAMPS.iter().zip(0..).for_each(|(ramp, seed)| _ = folder.png(&format!("{ramp}/a.png"), &noise(seed, 200, 200, 50)));
    assert_fails(learn_folders(&folder), &["4096"]);
    assert!(!folder.path("palswap.toml").exists() && !folder.path("team-art").exists());
}

#[test]
fn files_pair_whatever_the_ramps_name_does_in_them_and_the_rest_are_named() {
    let folder = Folder::new();
    let names = [
        ["Armored_Blue.png", "Armored_RED.png", "armored_green.png"],
        ["sub/BlueKnight.png", "sub/RedKnight.png", "sub/GreenKnight.png"],
        ["archer_blue.png", "archer_red.png", "archer_grene.png"],
        ["walk1.png", "walk1.png", "walk2.png"],
    ];
    for (names, seed) in names.iter().zip(0..) {
        (0..3).for_each(|team| {
            _ = folder.png(&format!("{}/{}", RAMPS[team], names[team]), &copies(&noise(seed, 9, 9, 3))[team])
        });
    }
    (0..3).for_each(|team| _ = folder.png(&format!("{}/odd.png", RAMPS[team]), &solid(1 + team as u32, 1, OUTLINE)));
    let learned = learn_folders(&folder).unwrap();
    assert_eq!((learned.sheets, learned.shades), (3, 3));
    let unpaired =
        ["blue/odd.png", "blue/walk1.png", "green/odd.png", "green/walk2.png", "red/odd.png", "red/walk1.png"];
    assert_eq!(
        learned.unpaired.into_iter().map(|(path, _)| path).collect::<Vec<_>>(),
        unpaired.map(|name| folder.path(name))
    );
}

#[test]
fn a_pattern_finds_the_copies_and_even_their_names() {
    let folder = Folder::new();
    for (name, copy) in ["Blue", "Dark Red", "Green"].iter().zip(copies(&noise(1, 9, 9, 3))) {
        folder.png(&format!("art/Knight/{name}/Knight_{name}.png"), &copy);
    }
    folder.run(&["learn", "team", "blue", "dark-red", "--pattern", "art/**/*_{ramp}.png", "-o", "two.toml"]);
    assert_mentions(&folder.text("two.toml"), &["ramps.dark-red = [\"#601010\", \"#b03030\", \"#ff9070\"]"]);
    let (_, report) = folder.run(&["learn", "team", "green", "--pattern", "art/*/{ramp}/*.png", "-o", "out/all.toml"]);
    assert_mentions(&report, &["3 ramps", "all 3 paired files", "bytes saved"]);
}

#[test]
fn learning_into_a_manifest_keeps_its_text_and_its_other_ranges() {
    let original = "# My game\n[ranges.skin]   # faces\nsource = 'pale'\nramps.pale = [ '#d09070', '#ffd0b0' ]\nramps.dark = ['#503020','#805030']\n\n\
                    # Everyone\n[[sheets]]\nfiles = ['blue/*.png', 'prop.png'] # so far\ngrid = [3, 1]\nranges = ['skin']\n";
    for two_roles in [false, true] {
        let mut copies = copies(&strip(&[BLUE[0], BLUE[0], PALE[0]]));
        if two_roles {
            copies[1][(1, 0)] = RED[2];
        }
        let folder = Folder::new();
        RAMPS.iter().zip(&copies).for_each(|(ramp, copy)| _ = folder.png(&format!("{ramp}/unit.png"), copy));
        folder.png("prop.png", &copies[0]).write("palswap.toml", original);
        assert_eq!(learn_folders(&folder).unwrap().new_art.is_some(), two_roles);
        let untouched: Vec<_> = original.lines().filter(|line| !line.starts_with("files")).collect();
        assert_mentions(&folder.text("palswap.toml"), &[&untouched[..], &["] # so far"]].concat());

        let pack = folder.build().unwrap();
        let baker = Baker::new(&pack, [Choice::ramp("team", "red"), Choice::ramp("skin", "dark")]).unwrap();
        assert_same(&baker.sheet(pack.find("prop.png").unwrap()).unwrap(), &swapped(&copies[0], &PALE, &DARK));
        assert_same(&baker.sheet(sheet(&pack, 1)).unwrap(), &swapped(&copies[1], &PALE, &DARK));
        assert_eq!(pack.info().sheets, 2);
        assert_fails(learn_folders(&folder), &["already has a range `team`"]);
    }
}

#[test]
fn after_init_the_copies_leave_the_pack_and_other_art_does_not_swap() {
    for two_roles in [false, true] {
        let (folder, mut copies) = (Folder::new(), copies(&strip(&[BLUE[0], BLUE[0]])));
        copies[1][(1, 0)] = RED[usize::from(two_roles)];
        for (ramp, copy) in RAMPS.iter().zip(&copies) {
            folder
                .png(&format!("{ramp}/unit.png"), copy)
                .write(&format!("{ramp}/preview.jpg"), encoded(copy, image::ImageFormat::Jpeg));
        }
        folder.png("water.png", &copies[0]).run(&["init"]);
        assert_mentions(&learn_folders(&folder).unwrap().unpaired[0].1, &["JPEG is lossy"]);
        let kept = folder.build().unwrap();
        RAMPS[usize::from(!two_roles)..].iter().for_each(|ramp| std::fs::remove_dir_all(folder.path(ramp)).unwrap());
        assert_eq!((folder.build().unwrap(), kept.info().sheets), (kept.clone(), 2));
        assert_same(&bake(&kept, 0, Choice::ramp("team", "red")), &copies[0]);
        assert_same(&bake(&kept, 1, Choice::ramp("team", "red")), &copies[1]);
    }
}

#[test]
fn new_art_keeps_the_frames_and_timing_of_gifs_and_json_sheets() {
    let folder = Folder::new();
    for (ramp, colors) in RAMPS.iter().zip([[BLUE[0]; 2], [RED[0], RED[1]], [GREEN[0]; 2]]) {
        let mut gif =
            gif::Encoder::new(Vec::new(), 1, 1, &colors.map(|color| [color.r, color.g, color.b]).concat()).unwrap();
        (0..2).for_each(|i| {
            gif.write_frame(&gif::Frame { delay: 5 + u16::from(i), ..gif::Frame::from_indexed_pixels(1, 1, [i], None) })
                .unwrap()
        });
        folder
            .write(&format!("{ramp}/a.gif"), gif.into_inner().unwrap())
            .png(&format!("{ramp}/b.png"), &strip(&colors));
        folder.write(&format!("{ramp}/b.json"), r#"{"frames": {"axe": {"frame": {"x":1,"y":0,"w":1,"h":1}}}}"#);
    }
    assert!(learn_folders(&folder).unwrap().new_art.is_some());
    let pack = folder.build().unwrap();
    let animation = pack.find_animation(pack.find("team-art/a.json").unwrap(), "default").unwrap();
    assert_eq!(pack.animation(animation).unwrap().frames().collect::<Vec<_>>(), [(0, 0.05), (1, 0.06)]);
    let axe = pack.find_frame(pack.find("team-art/b.json").unwrap(), "axe").unwrap();
    assert_same(&Baker::new(&pack, Choice::ramp("team", "red")).unwrap().frame(axe).unwrap(), &strip(&[RED[1]]));
}

#[test]
fn identical_copies_are_an_error() {
    let folder = Folder::new();
    RAMPS.iter().for_each(|ramp| _ = folder.png(&format!("{ramp}/a.png"), &strip(&[Color::WHITE])));
    assert_fails(learn_folders(&folder), &["all the same"]);
}

/// One picture in each ramp. With `two_roles` it needs new art.
fn folder_of_copies(two_roles: bool) -> Folder {
    let (folder, mut copies) = (Folder::new(), copies(&strip(&[BLUE[0], BLUE[0]])));
    copies[1][(1, 0)] = RED[usize::from(two_roles)];
    RAMPS.iter().zip(&copies).for_each(|(ramp, copy)| _ = folder.png(&format!("{ramp}/unit.png"), copy));
    folder
}

fn kept(folder: &Folder, learned: &Learned) -> Vec<String> {
    let name =
        |(path, _): &(std::path::PathBuf, _)| path.strip_prefix(folder.path("")).unwrap().to_string_lossy().into();
    learned.unpaired.iter().map(name).collect()
}

#[test]
fn other_sheets_build_as_before_however_the_manifest_is_written() {
    let skin = "{ source = 'pale', ramps = { pale = ['#d09070', '#ffd0b0'], dark = ['#503020', '#805030'] } }";
    let manifests = [
        format!(
            "ranges.skin = {skin}\n# Mine\n[sheets]\nfiles = ['art/tiles.png']\ngrid = [1, 1]\n[sheets.animations]\na = {{ frames = [1] }}"
        ),
        format!("ranges.skin = {skin}\n# Mine\n[[sheets]]\nfiles = [\"art\\tiles.png\"]\ngrid = [1, 1]"),
        format!("\u{feff}ranges.skin = {skin}\r\n# Mine\r\n[[sheets]]\r\nfiles = \".\\art\\*.png\"\r\nranges = 'skin'"),
        format!(
            "ranges = {{ skin = {skin} }}\n# Mine\nsheets = [{{ files = '**/*.png', exclude = 'x', pivot = [1, 0] }}]"
        ),
        format!("ranges.skin = {skin}\n# Mine\nsheets = {{ files = ['red/*', 'art/*'] }}"),
        format!("# Mine\nsheets.files = ['*/*.png']\nsheets.grid = [1, 1]\nranges.skin = {skin}"),
    ];
    for (manifest, two_roles) in manifests.iter().flat_map(|manifest| [(manifest, false), (manifest, true)]) {
        let (folder, tiles) = (folder_of_copies(two_roles), strip(&[PALE[0], BLUE[0]]));
        let before = folder.png("art/tiles.png", &tiles).write("palswap.toml", manifest).build().unwrap();
        let learned = learn_folders(&folder).unwrap_or_else(|error| panic!("{error}\n{manifest}"));
        assert_eq!(learned.removable.len(), 2 + usize::from(two_roles));
        learned.removable.iter().for_each(|copies| std::fs::remove_dir_all(copies).unwrap());

        let after = folder.build().unwrap();
        let [old, new] = [&before, &after].map(|pack| pack.sheet(pack.find("art/tiles.png").unwrap()).unwrap());
        let outline =
            |sheet: &palswap::Sheet| Vec::from_iter(sheet.frames().iter().map(|frame| (frame.size(), frame.pivot())));
        assert_eq!((outline(old), old.animations(), after.info().sheets), (outline(new), new.animations(), 2));
        let baker = Baker::new(&after, [Choice::ramp("team", "red"), Choice::ramp("skin", "dark")]).unwrap();
        assert_same(&baker.sheet(after.find("art/tiles.png").unwrap()).unwrap(), &strip(&[DARK[0], BLUE[0]]));
        assert_mentions(&folder.text("palswap.toml"), &["# Mine"]);
    }
}

#[test]
fn a_folder_can_go_only_if_everything_in_it_is_reproduced() {
    let folder = folder_of_copies(false);
    let others = ["red/.wip/new.png", "red/boss.tif", "red/unit.json", "red/unit.psd"];
    others.iter().for_each(|name| _ = folder.write(name, "{}"));
    let learned = learn_folders(&folder).unwrap();
    assert_eq!(
        (kept(&folder, &learned), learned.removable),
        (others.map(String::from).into(), vec![folder.path("green")])
    );

    let (_, report) = folder.run(&["learn", "team", "blue", "--pattern", "{ramp}/*.png", "-o", "other.toml"]);
    assert_mentions(&report, &["keep it: red/unit.psd", "everything in green is reproduced"]);
    assert!(!report.contains("everything in red"));
}

#[test]
fn a_copy_that_the_manifest_still_needs_is_kept() {
    let manifests = [
        "[[sheets]]\nfiles = ['blue/*']\n[[sheets]]\nfiles = ['red/*']\npivot = [1, 1]",
        "ranges.a = { source = 'a', ramps.a = { file = 'red/unit.png', slots = [0] } }",
    ];
    for manifest in manifests {
        let folder = folder_of_copies(false);
        let learned = learn_folders(folder.write("palswap.toml", manifest)).unwrap();
        assert_eq!(
            (kept(&folder, &learned), learned.removable),
            (vec!["red/unit.png".into()], vec![folder.path("green")])
        );
        assert_eq!(folder.build().unwrap().info().sheets, 1 + usize::from(manifest.contains("pivot")));
    }
}

#[test]
fn the_references_json_sheet_is_kept_even_if_the_copies_have_none() {
    for two_roles in [false, true] {
        let folder = folder_of_copies(two_roles);
        let json = r#"{"frames": {"axe": {"frame": {"x":1,"y":0,"w":1,"h":1}}}, "meta": {"image": "unit.png"}}"#;
        let learned = learn_folders(folder.write("blue/tools.json", json)).unwrap();
        learned.removable.iter().for_each(|copies| std::fs::remove_dir_all(copies).unwrap());
        let pack = folder.build().unwrap();
        let axe = pack.find_frame(sheet(&pack, 0), "axe").unwrap();
        let red = Baker::new(&pack, Choice::ramp("team", "red")).unwrap().frame(axe).unwrap();
        assert_same(&red, &strip(&[RED[usize::from(two_roles)]]));
    }
}

#[test]
fn new_art_keeps_every_pivot_and_copies_with_their_own_are_named() {
    let folder = Folder::new();
    let colors = [[BLUE[0]; 3], RED, GREEN];
    for ((ramp, colors), last_pivot) in RAMPS.iter().zip(colors).zip([3, 3, 4]) {
        let mut frames = colors.map(|color| vec![aseprite::cel(0, 0, 1, strip(&[color]).bytes())]);
        frames[0].splice(
            ..0,
            [aseprite::layer(aseprite::VISIBLE, 0, 0, 0, 255), aseprite::pivots(&[(0, 1), (1, 2), (2, last_pivot)])],
        );
        let mut file = aseprite::file([1, 1], 32, 1, &frames);
        file[128 + 8] += u8::from(last_pivot == 4);
        folder.write(&format!("{ramp}/a.aseprite"), file);
    }
    let learned = learn_folders(&folder).unwrap();
    assert_eq!(kept(&folder, &learned), ["green/a.aseprite"]);
    assert_mentions(&learned.unpaired[0].1, &["pivots", "durations"]);
    assert_eq!(learned.removable, ["blue", "red"].map(|ramp| folder.path(ramp)));

    let pack = folder.build().unwrap();
    let pivots: Vec<_> = pack.sheet(sheet(&pack, 0)).unwrap().frames().iter().map(|frame| frame.pivot()[0]).collect();
    assert_eq!((pivots, timing(&pack, "default").1), (vec![1.0, 2.0, 3.0], vec![(0, 0.05), (1, 0.1), (2, 0.15)]));
}

#[test]
fn no_folder_goes_with_the_manifest_or_its_own_json_data_and_the_rest_builds_without_it() {
    let folder = folder_of_copies(false);
    let variants = Variants::Folders(RAMPS.map(|ramp| (ramp.into(), folder.path(ramp))).into());
    assert_eq!(learn("team", &variants, folder.path("red/palswap.toml")).unwrap().removable, [folder.path("green")]);

    let folder = folder_of_copies(false);
    for (ramp, hitbox) in RAMPS.iter().zip([1, 1, 2]) {
        let json = format!(
            r#"{{"frames": {{"{ramp} 0": {{"frame": {{"x":0,"y":0,"w":2,"h":1}}}}}}, "meta": {{"hitbox": {hitbox}}}}}"#
        );
        folder.write(&format!("{ramp}/unit.json"), json);
    }
    folder.write("palswap.toml", "[[sheets]]\nfiles = ['blue/*.json', 'red/*.json', 'ui.png']\nexclude = ['red/*']");
    assert_eq!(learn_folders(folder.png("ui.png", &strip(&PALE))).unwrap().removable, [folder.path("red")]);
    std::fs::remove_dir_all(folder.path("red")).unwrap();
    assert_eq!(folder.build().unwrap().info().sheets, 2);
}
