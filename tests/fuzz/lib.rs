//! What the fuzz targets share.

use std::{path::PathBuf, sync::LazyLock};

use palswap::{
    Baker, Look, Pack, Sprite,
    convert::{Compression, Converter, constants},
};

/// Writes a file into this process's folder, where there is also a `sheet.png`.
pub fn file(name: &str, contents: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("sheet.png"), include_bytes!("../../examples/assets/shots.png")).unwrap();
        folder
    });
    let path = FOLDER.path().join(name);
    std::fs::write(&path, contents).unwrap();
    path
}

/// Whatever converts has to load again, and be usable.
pub fn convert(manifest: &[u8]) {
    if let Ok(conversion) =
        Converter::from_manifest(file("palswap.toml", manifest)).and_then(|converter| converter.run())
    {
        exercise(&Pack::from_bytes(&conversion.pack.to_bytes(Compression::Fast).unwrap()).unwrap());
    }
}

pub fn exercise(pack: &Pack) {
    let baker = Baker::new(pack, Look::default()).unwrap();
    for (id, sheet) in pack.sheets().take(8) {
        if u64::from(sheet.size()[0]) * u64::from(sheet.size()[1]) < 1 << 20 {
            baker.sheet(id).unwrap();
        }
        pack.pick([Sprite::new(id.frame(0))], [1.5, 0.5]);
        pack.ranges_on(id).unwrap();
        for animation in sheet.animations() {
            pack.frame(pack.frame_at(pack.find_animation(id, animation.name()).unwrap(), 1.3)).unwrap();
        }
    }
    for range in pack.palette().ranges() {
        range.generate(palswap::Color::hex(0x3c9b4a));
    }
    for (_, scheme) in pack.palette().schemes() {
        _ = Baker::new(pack, palswap::Appearance { scheme: scheme.clone(), seconds: 0.7, ..Default::default() });
    }
    constants(pack, "art.pack");
    pack.clone().update(pack.clone());
}
