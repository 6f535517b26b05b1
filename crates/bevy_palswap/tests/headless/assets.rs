use std::fs;

use bevy::{asset::LoadState, prelude::*};
use bevy_palswap::prelude::*;
use tempfile::TempDir;

use crate::stage::{art::faction::RED, *};

/// A copy of the example art, and an app that has it as its assets.
fn project() -> (TempDir, Stage) {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets")).unwrap().map(Result::unwrap)
    {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let stage = Stage::with(default(), AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() });
    (folder, stage)
}

fn load(stage: &Stage, path: &'static str) -> Handle<PackAsset> {
    stage.app.world().resource::<AssetServer>().load(path)
}

/// Waits for a change of picture, and checks it.
#[track_caller]
fn assert_becomes(stage: &mut Stage, before: &palswap::Image, expected: &palswap::Image) -> palswap::Image {
    stage.until(|stage| stage.picture() != *before);
    let picture = stage.picture();
    assert_shows(&picture, [0, 0], expected);
    picture
}

fn nothing() -> palswap::Image {
    palswap::Image::from_fn(SIDE, SIDE, |_, _| BLACK)
}

#[test]
fn a_pack_loads_reloads_and_goes_with_its_last_handle() {
    let (folder, mut stage) = project();
    let pack = load(&stage, "art.pack");
    let knight = stage.spawn((PalswapSprite::new((&pack, "knight.png", 2)), PalswapLook::new(RED), at(0, 0, 0.0)));
    drop(pack);
    let before = assert_becomes(&mut stage, &nothing(), &baked(art::KNIGHT.frame(2), RED));

    fs::copy(folder.path().join("mage.png"), folder.path().join("knight.png")).unwrap();
    let rebuilt = palswap::convert::Converter::from_manifest(folder.path()).unwrap().run().unwrap().pack;
    fs::write(folder.path().join("art.pack"), rebuilt.to_bytes(default()).unwrap()).unwrap();
    assert_becomes(&mut stage, &before, &baked(art::MAGE.frame(2), RED));

    stage.entity(knight).despawn();
    stage.until(|stage| stage.app.world().resource::<Art>().packs().iter().count() == 0);
}

#[test]
fn a_damaged_pack_fails_to_load_with_its_name() {
    let (folder, mut stage) = project();
    fs::write(folder.path().join("cut.pack"), &fs::read(folder.path().join("art.pack")).unwrap()[..500]).unwrap();
    let pack = load(&stage, "cut.pack");
    let state = |stage: &Stage| stage.app.world().resource::<AssetServer>().load_state(&pack);
    stage.until(|stage| state(stage).is_failed());
    assert!(matches!(state(&stage), LoadState::Failed(error) if error.to_string().contains("cut.pack")));
}

#[test]
fn saved_art_shows_and_a_bad_save_keeps_the_old() {
    for is_embedded in [false, true] {
        let (folder, mut stage) = project();
        let sprite = if is_embedded {
            stage.app.add_pack(PackAsset::from(art::pack()).watch(folder.path()));
            PalswapSprite::new(art::KNIGHT)
        } else {
            PalswapSprite::new((&load(&stage, "palswap.toml"), "knight.png"))
        };
        stage.spawn((sprite, PalswapLook::new(RED), at(0, 0, 0.0)));
        let knight = assert_becomes(&mut stage, &nothing(), &baked(art::KNIGHT.frame(0), RED));

        fs::write(folder.path().join("knight.png"), "not a picture").unwrap();
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert_eq!(stage.picture(), knight);
        fs::copy(folder.path().join("mage.png"), folder.path().join("knight.png")).unwrap();
        let mage = assert_becomes(&mut stage, &knight, &baked(art::MAGE.frame(0), RED));

        let manifest = folder.path().join("palswap.toml");
        let traded = fs::read_to_string(&manifest)
            .unwrap()
            .replace("ramps.red", "ramps.rust")
            .replace("ramps.teal", "ramps.red");
        fs::write(manifest, traded).unwrap();
        assert_becomes(&mut stage, &mage, &baked(art::MAGE.frame(0), art::faction::TEAL));
    }
}

#[test]
fn a_server_with_no_renderer_animates() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), PalswapPlugin)).add_pack(art::pack());
    let knight = app.world_mut().spawn((PalswapSprite::new(art::KNIGHT), PalswapAnimation::new("attack"))).id();
    app.update();
    assert_eq!(app.world().get::<PalswapSprite>(knight).unwrap().frame.index, 4);
}

#[test]
fn art_that_starts_out_broken_shows_once_it_is_mended() {
    let (folder, mut stage) = project();
    fs::write(folder.path().join("knight.png"), "not a picture").unwrap();
    let pack = load(&stage, "palswap.toml");
    stage.spawn((PalswapSprite::new((&pack, "knight.png")), PalswapLook::new(RED), at(0, 0, 0.0)));
    stage.until(|stage| stage.app.world().resource::<AssetServer>().is_loaded(&pack));
    fs::copy(folder.path().join("mage.png"), folder.path().join("knight.png")).unwrap();
    assert_becomes(&mut stage, &nothing(), &baked(art::MAGE.frame(0), RED));
}

#[test]
fn of_two_equal_packs_one_can_change_alone() {
    let (folder, mut stage) = project();
    let (first, second) = (load(&stage, "art.pack"), load(&stage, "palswap.toml"));
    stage.spawn((PalswapSprite::new((&first, "knight.png")), at(64, 0, 0.0)));
    stage.spawn((PalswapSprite::new((&second, "knight.png")), at(0, 0, 0.0)));
    stage.until(|stage| [16, 80].iter().all(|&x| stage.picture()[(x, 16)] != BLACK));
    let before = stage.picture();
    fs::copy(folder.path().join("mage.png"), folder.path().join("knight.png")).unwrap();
    let after = assert_becomes(&mut stage, &before, &baked(art::MAGE.frame(0), Look::default()));
    assert_shows(&after, [64, 0], &baked(art::KNIGHT.frame(0), Look::default()));
}
