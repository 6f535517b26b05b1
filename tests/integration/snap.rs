use palswap::{Color, Image, Look, Palette, convert::Snapper};

use crate::support::*;

fn closed() -> Palette {
    Palette::from_toml(&format!("{PALETTE}[fixed]\ncolors = ['#262630', '#101018', '#909098']")).unwrap()
}

#[test]
fn dark_steel_blue_becomes_the_dark_shade_and_not_the_outline() {
    let steel = Color::hex(0x1a2440);
    assert!(
        oklab_distance(steel, Color::hex(0x262630)) < oklab_distance(steel, BLUE[0]),
        "plain matching gets it wrong"
    );
    let snapped = Snapper::new(&closed()).snap(&strip(&[steel.with_alpha(99), Color::hex(0x28272e), OUTLINE]));
    assert_same(&snapped.image, &strip(&[BLUE[0].with_alpha(99), Color::hex(0x262630), OUTLINE]));
    let moves: Vec<_> = snapped.moves.iter().map(|moved| (moved.from, moved.pixels, moved.range.as_deref())).collect();
    assert_eq!(moves, [(steel, 1, Some("faction")), (Color::hex(0x28272e), 1, None)]);
}

#[test]
fn art_on_the_palette_does_not_move() {
    let art = map(&noise(1, 30, 30, 2), |pixel| {
        if BLUE.contains(&pixel) || PALE.contains(&pixel) { pixel } else { OUTLINE.with_alpha(pixel.a) }
    });
    assert_eq!(Snapper::new(&closed()).snap(&art).moves, []);
}

#[test]
fn colours_like_a_sample_spread_over_the_range_by_lightness() {
    let art = strip(&[0x502040, 0x904070, 0xd070b0, 0x101018, 0x4a5a86].map(Color::hex));
    let palette = closed();
    let snapped = Snapper::new(&palette).like("faction", Color::hex(0x904070)).unwrap().snap(&art);
    assert_eq!(snapped.image.pixels()[..4], [BLUE[0], BLUE[1], BLUE[2], OUTLINE]);
    assert!(!BLUE.contains(&snapped.image[(4, 0)]), "only the colours that were named move into the range");
}

#[test]
fn water_can_be_kept_out_of_every_range() {
    let (palette, water) = (closed(), strip(&[Color::hex(0x4a5a86)]));
    assert_eq!(Snapper::new(&palette).snap(&water).moves[0].range.as_deref(), Some("faction"));
    assert_eq!(Snapper::new(&palette).ranges([""; 0]).unwrap().snap(&water).moves[0].range, None);
}

#[test]
fn noise_and_a_turn_of_hue_are_undone() {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/assets");
    let (pack, art) = (
        palswap::Pack::from_bytes(&std::fs::read(assets.join("art.pack")).unwrap()).unwrap(),
        open(assets.join("knight.png")),
    );
    let snapped = Snapper::new(pack.palette()).with_colors_of(&pack).snap(&degraded(&art, 12.0, 4, 1));
    let visible: Vec<_> = art.pixels().iter().zip(snapped.image.pixels()).filter(|(pixel, _)| pixel.a != 0).collect();
    let recovered = visible.iter().filter(|(original, snapped)| original == snapped).count();
    assert!(recovered * 100 > visible.len() * 85, "{recovered} of {}", visible.len());
}

#[test]
fn snap_takes_the_jpeg_that_build_refuses_and_reports_what_moved() {
    let folder = Folder::with_manifest("[fixed]\ncolors = ['#101018']\n[[sheets]]\nfiles = ['art/*']");
    let art = Image::from_fn(32, 16, |x, _| if x < 16 { BLUE[1] } else { OUTLINE });
    let jpeg = encoded(&degraded(&art, 0.0, 3, 1), image::ImageFormat::Jpeg);
    assert_mentions(
        &folder.write("art/orc.jpg", &jpeg).refuse(&["build", "-o", "a.pack"]),
        &["orc.jpg", "lossy", "palswap snap"],
    );

    assert_mentions(&folder.run(&["snap", "art/orc.jpg", "-o", "art"]).1, &["orc.png", "into `faction`", "to #485884"]);
    assert_mentions(&folder.text("art/.report/moves.tsv"), &["orc.jpg\t#", "\t#485884\t", "\tfaction\n"]);
    assert_eq!(open(folder.path("art/.report/orc.png")).height(), 48);
    assert_mentions(&folder.refuse(&["snap", "art/orc.png", "-o", "art"]), &["orc.png", "not replaced"]);
    assert_eq!(folder.read("art/orc.jpg"), jpeg);

    std::fs::remove_file(folder.path("art/orc.jpg")).unwrap();
    assert_same(&bake(&folder.build().unwrap(), 0, Look::default()), &art);
}
