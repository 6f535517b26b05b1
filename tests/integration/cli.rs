use palswap::{Color, Image};
use serde_json::Value;

use crate::support::{gpu::each_gpu, *};

fn built() -> (Folder, Image) {
    let (folder, art) = (
        Folder::with_manifest("[[sheets]]\nfiles = ['units/*.png']\ngrid = [10, 6]\npivot = [5, 5]"),
        noise(1, 2100, 12, 300),
    );
    folder.png("units/knight.png", &art).run(&["build", "-o", "out/a.pack"]);
    (folder, art)
}

#[test]
fn build_and_bake_agree_on_the_cpu_and_each_gpu() {
    let (folder, art) = built();
    let red = swapped(&art, &BLUE, &RED);
    folder.run(&["bake", "out/a.pack", "-o", "cpu", "--set", "faction=red"]);
    assert_same(&open(folder.path("cpu/units/knight.png")), &red);

    let mut canvas = gpu::Canvas::new([2100, 12], gpu::PLAIN, Color::hex(0x336699));
    canvas.draw(&map(&red, |pixel| Color { g: 0, ..pixel }), 0, 0);
    let arguments = [
        "bake",
        "out/a.pack",
        "-o",
        "cpu",
        "--set",
        "faction=red",
        "--tint",
        "modulate:#ff00ff",
        "--background",
        "#336699",
    ];
    folder.run(&arguments);
    assert_within(&open(folder.path("cpu/units/knight.png")), &canvas.image(), 1);
    each_gpu(|gpu| {
        std::fs::remove_dir_all(folder.path("cpu")).unwrap();
        let backend = gpu.device.adapter_info().backend.to_str();
        outcome(folder.command(&arguments).arg("--gpu").env("WGPU_BACKEND", backend).output().unwrap(), &[0]);
        assert_within(&open(folder.path("cpu/units/knight.png")), &canvas.image(), 1);
        let clear = ["bake", "out/a.pack", "-o", "clear", "--set", "faction=red", "--gpu"];
        outcome(folder.command(&clear).env("WGPU_BACKEND", backend).output().unwrap(), &[0]);
        assert_same(&open(folder.path("clear/units/knight.png")), &red);
    });
    assert_mentions(
        &outcome(folder.command(&arguments).arg("--gpu").env("WGPU_BACKEND", "noop").output().unwrap(), &[1]).1,
        &["apt-get install"],
    );
    let unmatched = folder.command(&arguments).arg("--gpu").env("WGPU_ADAPTER_NAME", "abacus").output().unwrap();
    assert_mentions(&outcome(unmatched, &[1]).1, &["WGPU_ADAPTER_NAME is `abacus`"]);
}

#[test]
fn bake_refuses_any_name_that_its_pack_lacks() {
    let refusal = built().0.refuse(&["bake", "out/a.pack", "-o", "cpu", "--set", "faction=purple"]);
    assert_mentions(&refusal, &["no ramp `purple`"]);
}

#[test]
fn info_gives_what_the_renderer_allocates() {
    let (folder, _) = built();
    let info: Value = serde_json::from_str(&folder.run(&["info", "out/a.pack", "--json"]).0).unwrap();
    assert_eq!((&info["frames"], &info["pack_bytes"]), (&420.into(), &folder.read("out/a.pack").len().into()));
    let pack = folder.build().unwrap();
    each_gpu(|gpu| assert_eq!(info["texture_bytes"], gpu.renderer(gpu::PLAIN, &pack).renderer.stats().texture_bytes));
}

#[test]
fn failures_leave_packs_manifests_and_art_as_they_were() {
    let (folder, _) = built();
    let files = ["out/a.pack", "palswap.toml", "units/knight.png"];
    let before = files.map(|name| folder.read(name));
    assert_mentions(
        &folder.refuse(&["bake", "out/a.pack", "-o", ".", "--set", "faction=red"]),
        &["knight.png", "not replaced"],
    );
    assert_mentions(&folder.refuse(&["build", "-o", "palswap.toml"]), &["not replaced"]);
    assert_mentions(&folder.refuse(&["build", "-o", "b.pack", "--constants", "palswap.toml"]), &["not replaced"]);
    assert_mentions(&folder.refuse(&["init"]), &["not replaced"]);
    if cfg!(unix) {
        // A limit on file size stops the write half way, as a full disk or a kill does.
        assert!(!folder.run_within("-f 1", "build --best -o out/a.pack").status.success());
    }
    assert_mentions(&folder.write("units/bad.png", "junk").refuse(&["build", "-o", "out/a.pack"]), &["bad.png"]);
    assert!(files.map(|name| folder.read(name)) == before);
}

#[test]
fn sheet_names_cannot_lead_out_of_the_output_folder() {
    let folder = Folder::new();
    folder
        .png("up.png", &strip(&BLUE))
        .write("game/palswap.toml", "[[sheets]]\nfiles = ['../up.png']")
        .run(&["build", "game", "-o", "a.pack"]);
    folder.run(&["bake", "a.pack", "-o", "out"]);
    assert_same(&open(folder.path("out/_/up.png")), &strip(&BLUE));

    let paths = palswap::convert::png_paths("out", ["/etc/a.ase", "C:\\b", "..\\..\\c.png", ".. /d", ""]).unwrap();
    assert_eq!(
        paths,
        ["out/etc/a.png", "out/C_/b.png", "out/_/_/c.png", "out/_/d.png", "out/_.png"].map(std::path::PathBuf::from)
    );
    assert_fails(palswap::convert::png_paths("out", ["a.png", "A.gif"]), &["a.png and A.gif"]);
}

#[test]
fn check_names_confusable_teams_and_marks_strays() {
    let folder = Folder::new();
    let manifest = "ranges.faction = { source = 'orange', ramps = { orange = ['#ff7f0e'], green = ['#2ca02c'], navy = ['#1030c0'] } }\nschemes.safe.safe = 'faction'\n[[sheets]]\nfiles = ['a.png']";
    folder.write("palswap.toml", manifest).png("a.png", &strip(&[0xff7f0e, 0xff7f0f].map(Color::hex)));
    assert_mentions(
        &folder.run(&["check", "--mark", "marks"]).0,
        &["confusable: orange and green: 1.6 apart for protan", "#ff7f0f"],
    );
    assert_eq!(
        open(folder.path("marks/a.png"))
            .pixels()
            .iter()
            .map(|&pixel| pixel == Color::hex(0xff00ff))
            .collect::<Vec<_>>(),
        [false, true]
    );

    let report: Value = serde_json::from_str(&folder.run(&["check", "--json"]).0).unwrap();
    assert_eq!(report["confusable"].as_array().unwrap().len(), 1);
    assert_eq!(report["confusable"][0]["viewer"]["deficiency"], "protan");
    assert_eq!(report["near_shades"][0]["strays"][0]["position"], serde_json::json!([1, 0]));
    assert_mentions(&folder.refuse(&["check", "--threshold", "5"]), &["nearer than 5"]);
    folder.run(&["check", "--threshold", "17", "--scheme", "safe"]);
}

#[test]
fn teams_prints_a_colour_on_each_line_and_the_distance() {
    let (colors, message) = Folder::new().run(&["teams", "32", "--lightness", "30-90"]);
    assert_eq!(
        colors.lines().map(|line| line.parse::<Color>().unwrap()).collect::<std::collections::HashSet<_>>().len(),
        32
    );
    assert_mentions(&message, &["smallest distance"]);
}

#[test]
fn init_writes_a_manifest_that_builds_with_or_without_its_suggestion() {
    let folder = Folder::new();
    assert_mentions(&folder.refuse(&["init"]), &["no art"]);
    folder
        .png("units/a.png", &strip(&[BLUE[0], BLUE[2], OUTLINE]))
        .write("units/bro\"ken.png", "junk")
        .write("package.json", "{}");
    folder.write("photo.jpg", encoded(&strip(&RED), image::ImageFormat::Jpeg)).run(&["init"]);
    assert_eq!(folder.build().unwrap().info().sheets, 1);

    let text = folder.text("palswap.toml");
    assert_mentions(&text, &["ken.png", "not art", "[\"#203060\", \"#80a0f0\"]"]);
    let edited = text.replace("# [ranges", "[ranges").replace("# source", "source").replace("# ramps", "ramps");
    assert_eq!(folder.write("palswap.toml", edited).build().unwrap().palette().ranges()[0].ramps().len(), 3);
}

#[test]
fn a_contact_sheet_shows_every_ramp_with_labels() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['a.png']");
    folder.png("a.png", &strip(&BLUE)).run(&["view", "--png", "contact.png"]);
    let picture = open(folder.path("contact.png"));
    assert!([BLUE, RED, GREEN].iter().all(|ramp| picture.pixels().windows(3).any(|pixels| pixels == ramp)));
    assert!(picture.pixels().contains(&Color::WHITE));
}

#[test]
fn every_command_has_an_example_and_mistakes_get_a_message() {
    let (folder, _) = built();
    for command in ["init", "learn", "snap", "view", "check", "teams", "build", "info", "bake", "export"] {
        assert_mentions(&folder.run(&[command, "--help"]).0, &["Example", &format!("  palswap {command} ")]);
    }
    let mistakes: [(&[&str], &str); 7] = [
        (&["info", "missing.pack"], "missing.pack"),
        (&["info", "palswap.toml"], "not a palswap pack"),
        (&["bake", "out/a.pack", "-o", "x", "--set", "faction=rad"], "`red`"),
        (&["bake", "out/a.pack", "-o", "x", "--tint", "glow:#ffffff"], "no mode `glow`"),
        (&["build", "-o", "units"], "units"),
        (&["teams", "4", "--lightness", "80-40"], "40-82"),
        (&["learn", "team", "units", "-o", "x.toml"], "NAME=DIR"),
    ];
    mistakes.iter().for_each(|(arguments, message)| assert_mentions(&folder.refuse(arguments), &[message]));
}
