//! What the commands replace, and what they leave behind.

use palswap::Color;

use crate::support::*;

/// Each command that generates files, and those files.
const COMMANDS: [(&str, &[&str]); 7] = [
    ("build -o out/b.pack --constants out/src/b.rs", &["b.pack", "src/b.rs"]),
    ("bake a.pack -o out --set faction=red", &["art/a.png", "art/b.png"]),
    (
        "export a.pack -o out",
        &["palswap.json", "lookup.wgsl", "lookup.frag", "lookup.spv", "palette.png", "indices/art/b.png"],
    ),
    ("export a.pack -o out --atlas", &["atlas.json", "atlas-0.png", "atlas-palette.json", "palswap.glsl"]),
    ("view --png out/contact.png", &["contact.png"]),
    ("check --mark out", &["art/b.png"]),
    ("snap art -o snapped --report out", &["moves.tsv", "b.png"]),
];

fn project() -> Folder {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['**/*.png']\nexclude = ['snapped/*']");
    let mut with_stray = noise(2, 90, 90, 20);
    with_stray[(0, 0)] = Color { r: BLUE[0].r + 1, ..BLUE[0] };
    folder.png("art/a.png", &strip(&BLUE)).png("art/b.png", &with_stray).run(&["build", "-o", "a.pack"]);
    folder
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn only_unedited_files_of_its_own_are_replaced_and_a_refusal_writes_nothing() {
    for (line, files) in COMMANDS {
        for name in files.iter().map(|name| format!("out/{name}")) {
            let folder = project();
            let before = folder
                .write(&name, "mine")
                .write("palswap.toml", folder.text("palswap.toml").replace("**", "art"))
                .files();
            assert_mentions(&folder.refuse(&words(line)), &[&name, "not replaced"]);
            assert!(folder.files() == before, "{line}");

            std::fs::remove_file(folder.path(&name)).unwrap();
            (0..2).for_each(|_| _ = folder.run(&words(line)));
            let edited = [folder.read(&name), b"\n".into()].concat();
            assert_mentions(&folder.write(&name, &edited).refuse(&words(line)), &[&name, "edited"]);
            assert_eq!(folder.read(&name), edited);
        }
    }
}

#[test]
fn line_endings_that_git_changed_are_no_edit_and_constants_find_their_pack() {
    let (folder, line) = (project(), words(COMMANDS[0].0));
    folder.run(&line);
    folder.write("out/src/b.rs", folder.text("out/src/b.rs").replace('\n', "\r\n")).run(&line);
    assert_mentions(&folder.text("out/src/b.rs"), &["include_bytes!(\"../b.pack\")"]);

    let old = folder.read("a.pack");
    folder.png("art/c.png", &strip(&RED)).refuse(&["build", "-o", "a.pack", "--constants", "a.pack/b.rs"]);
    assert_eq!(folder.read("a.pack"), old);
}

#[test]
fn its_own_pictures_are_art_only_by_name_or_once_edited() {
    let folder = project();
    let pack = folder.build().unwrap();
    for ((line, _), number) in COMMANDS.iter().zip(0..) {
        folder.run(&words(&line.replace("out", &format!("out{number}"))));
        assert_eq!(folder.build().unwrap(), pack, "{line}");
    }
    let sheets = |entries: &str| folder.write("palswap.toml", entries).build().map(|pack| pack.info().sheets);
    assert_eq!(
        sheets("[[sheets]]\nfiles = ['**/art/a.png']\n[[sheets]]\nfiles = ['out1/art/a.png']\npivot = [1, 1]"),
        Ok(2)
    );
    assert_fails(sheets("[[sheets]]\nfiles = ['**/*.json']"), &["only files that palswap generated"]);
    assert_fails(sheets("[[sheets]]\nfiles = ['out1/art/*.png']"), &["only files that palswap generated"]);

    // An editor that keeps the text chunks.
    let baked = folder.read("out1/art/a.png");
    let text_len = u32::from_be_bytes(baked[33..37].try_into().unwrap()) as usize;
    folder.write("out1/art/a.png", raw_png([1, 1], 8, 6, &[(b"tEXt", &baked[41..][..text_len])], &[&[1, 2, 3, 255]]));
    assert_eq!(sheets("[[sheets]]\nfiles = ['out1/art/*.png']"), Ok(1));
}

#[test]
#[cfg(unix)]
fn a_command_that_was_killed_can_be_run_again_and_leaves_no_litter() {
    let learn = "learn team blue=blue red=red -o palswap.toml";
    for line in COMMANDS.map(|(line, _)| line).into_iter().chain([learn, "snap art -o art/snapped --ranges skin"]) {
        let [whole, killed] = [(); 2].map(|()| {
            let folder = project();
            for (name, art) in [("a", strip(&[GREEN[0], GREEN[1]])), ("b", noise(3, 90, 90, 20))] {
                let blue = map(&art, |pixel| if GREEN.contains(&pixel) { GREEN[0] } else { pixel });
                folder
                    .png(&format!("blue/{name}.png"), &blue)
                    .png(&format!("red/{name}.png"), &swapped(&art, &GREEN, &RED));
            }
            folder
        });
        whole.run(&words(line));
        // The signal for too large a file ends it in the middle of a write.
        assert_eq!(killed.run_within("-f 2", line).status.code(), None, "{line}");
        killed.run(&words(line));
        assert_eq!(Vec::from_iter(killed.files().keys()), Vec::from_iter(whole.files().keys()), "{line}");
        assert!(killed.files() == whole.files(), "{line}");
    }
}
