use std::time::Duration;

use palswap::{Color, Look, Pack, Playback, convert::Watcher};

use crate::support::*;

/// Skips what a save gives on its way, and waits for the outcome that is `wanted`.
#[track_caller]
fn wait_for(watcher: &Watcher, wanted: impl Fn(&palswap::Result<Pack>) -> bool) {
    while !wanted(
        &watcher.wait(Duration::from_secs(60)).expect("the save was missed").map(|conversion| conversion.pack),
    ) {}
}

#[test]
fn every_kind_of_save_is_seen_and_a_half_written_file_is_only_an_error() {
    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['art/**/*.png']");
    folder.png("art/a.png", &strip(&BLUE));
    let watcher = Watcher::new(folder.path("")).unwrap();
    let shows = |number, colors: &[_]| {
        wait_for(&watcher, |pack| {
            pack.as_ref()
                .is_ok_and(|pack| pack.info().sheets > number && bake(pack, number, Look::default()) == strip(colors))
        })
    };
    let fails =
        |cause: &str| wait_for(&watcher, |pack| pack.as_ref().is_err_and(|error| error.to_string().contains(cause)));
    shows(0, &BLUE);

    std::fs::rename(folder.png("saving.tmp", &strip(&PALE)).path("saving.tmp"), folder.path("art/a.png")).unwrap();
    shows(0, &PALE);

    let bytes = encoded(&strip(&RED), image::ImageFormat::Png);
    folder.write("art/a.png", &bytes[..bytes.len() / 2]);
    fails("a.png");
    folder.write("art/a.png", bytes);
    shows(0, &RED);

    folder.png("art/new/deep/b.png", &strip(&GREEN));
    shows(1, &GREEN);
    folder.png("art/new/deep/b.png", &strip(&DARK));
    shows(1, &DARK);

    folder.write("palswap.toml", "[[sheets]]\nfiles = ['other/c.png']");
    fails("other/c.png");
    folder.png("other/c.png", &strip(&[OUTLINE]));
    shows(0, &[OUTLINE]);
}

fn watching() -> (Folder, Watcher) {
    let folder = Folder::new();
    let watcher = Watcher::new(project(&folder, &BLUE).path("assets")).unwrap();
    wait_for(&watcher, Result::is_ok);
    (folder, watcher)
}

fn project<'a>(folder: &'a Folder, colors: &[Color]) -> &'a Folder {
    folder.png("assets/art/a.png", &strip(colors)).write("assets/palswap.toml", "[[sheets]]\nfiles = ['**/*.png']")
}

fn shows(colors: &[Color]) -> impl Fn(&palswap::Result<Pack>) -> bool {
    move |pack| pack.as_ref().is_ok_and(|pack| bake(pack, 0, Look::default()) == strip(colors))
}

#[test]
fn the_folder_can_be_deleted_or_moved_away_and_made_again() {
    let (folder, watcher) = watching();
    std::fs::remove_dir_all(folder.path("assets")).unwrap();
    wait_for(&watcher, |pack| pack.as_ref().is_err_and(|error| error.to_string().contains("os error")));
    project(&folder, &RED);
    wait_for(&watcher, shows(&RED));

    std::fs::rename(folder.path("assets"), folder.path("old")).unwrap();
    project(&folder, &GREEN);
    wait_for(&watcher, shows(&GREEN));
    folder.png("assets/art/a.png", &strip(&DARK));
    wait_for(&watcher, shows(&DARK));
}

#[test]
#[cfg(target_os = "linux")]
fn files_that_are_not_inputs_convert_nothing() {
    let (folder, watcher) = watching();
    // No event tells of a write through a hard link elsewhere, so it shows only if something else converts.
    std::fs::hard_link(folder.path("assets/art/a.png"), folder.path("link")).unwrap();
    folder.png("link", &strip(&RED)).write("assets/game.log", "started").write("assets/art/notes.txt", "to do");
    assert!(watcher.wait(Duration::from_secs(2)).is_none());
    folder.png("assets/art/b.png", &strip(&GREEN));
    wait_for(&watcher, shows(&RED));
}

#[test]
fn only_the_newest_outcome_is_kept() {
    let (folder, unpolled) = watching();
    let polled = Watcher::new(folder.path("assets")).unwrap();
    for colors in [RED, GREEN, RED, BLUE, GREEN] {
        folder.png("assets/art/a.png", &strip(&colors));
        wait_for(&polled, shows(&colors));
    }
    // The two watchers run side by side, so the last save or two may not have reached this one yet.
    let outcomes: Vec<_> = std::iter::from_fn(|| unpolled.wait(Duration::from_secs(2))).collect();
    assert!(
        outcomes.len() <= 3 && shows(&GREEN)(&outcomes[outcomes.len() - 1].clone().map(|conversion| conversion.pack))
    );
}

#[test]
fn animations_and_named_frames_keep_their_ids() {
    let version = |names: [&str; 2]| {
        let options = names.iter().fold(options().grid(1, 1), |options, name| {
            options.animation(name, Playback::Loop, [(name.len() as u32, 0.1)])
        });
        try_pack(palette(), [(solid(5, 1, OUTLINE), options)]).unwrap()
    };
    let mut pack = version(["run", "walk"]);
    let [run, walk] = ["run", "walk"].map(|name| pack.find_animation(sheet(&pack, 0), name).unwrap());
    pack.update(version(["walk", "go"]));
    assert_eq!([walk, run].map(|animation| pack.frame_at(animation, 0.0).index()), [4, 0]);

    let folder = Folder::with_manifest("[[sheets]]\nfiles = ['s.json']");
    let frame = |name: &str, x: u32| format!(r#""{name}": {{"frame": {{"x":{x},"y":0,"w":1,"h":1}}}}"#);
    let version = |frames: &[String]| {
        folder
            .png("s.png", &strip(&RED))
            .write("s.json", format!(r#"{{"frames": {{{}}}}}"#, frames.join(",")))
            .build()
            .unwrap()
    };
    let mut pack = version(&[frame("axe", 0), frame("bow", 1)]);
    let bow = pack.find_frame(sheet(&pack, 0), "bow").unwrap();
    pack.update(version(&[frame("bow", 1), frame("cap", 2)]));
    assert_same(&palswap::Baker::new(&pack, Look::default()).unwrap().frame(bow).unwrap(), &strip(&[RED[1]]));
}
