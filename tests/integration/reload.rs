use std::time::Duration;

use palswap::{Look, Pack, Playback, convert::Watcher};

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
