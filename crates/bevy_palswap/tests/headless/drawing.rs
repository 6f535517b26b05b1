use bevy::{prelude::*, sprite_render::AlphaMode2d};
use bevy_palswap::prelude::*;
use palswap::{
    Appearance,
    convert::{Converter, SheetOptions},
};

use crate::stage::*;

#[test]
fn teams_sheets_packs_and_tints_match_the_cpu_swap_in_one_draw() {
    let flag = palswap::Image::from_fn(8, 8, |_, _| palswap::Color::hex(0x3474e0));
    let second = Converter::new(art::pack().palette().clone()).add_image("flag", flag, SheetOptions::default()).run();
    let second = second.unwrap().pack;
    on_each_device(|mut stage| {
        stage.app.add_pack(second.clone());
        let tints = ["none", "modulate:#ff8040", "hue:90", "fill:#ffffff,only=faction"]
            .map(|tint| tint.parse::<Tint>().unwrap());
        let mut expected = Vec::new();
        for (number, team) in art::faction::ALL.into_iter().enumerate() {
            let (frame, tint) = ([art::KNIGHT, art::MAGE, art::HOUSE][number % 3].frame(0), tints[number % 4].clone());
            let [x, y] = [number as u32 % 4 * 32, number as u32 / 4 * 32];
            stage.spawn((
                PalswapSprite::new(frame),
                PalswapLook::new(team.clone()),
                PalswapTint(tint.clone()),
                at(x, y, x as f32),
            ));
            expected.push(([x, y], baked(frame, Appearance { tint, ..team.into() })));
        }
        stage.spawn((
            PalswapSprite::new(second.find("flag").unwrap()),
            PalswapLook::new(art::faction::RED),
            at(0, 100, 5.0),
        ));
        expected.push(([0, 100], palswap::Image::from_fn(8, 8, |_, _| palswap::Color::hex(0xd83a3c))));
        let picture = stage.picture();
        expected.iter().for_each(|(corner, image)| assert_shows(&picture, *corner, image));
        assert_eq!(stage.draws(), 1);
    });
}

#[test]
fn ten_thousand_sprites_are_one_draw() {
    on_each_device(|mut stage| {
        for number in 0..10_000 {
            let look = PalswapLook::new(art::faction::ALL[number % 8].clone());
            let sprite = PalswapSprite { crop: Some(URect::new(12, 12, 20, 20)), ..PalswapSprite::new(art::KNIGHT) };
            stage.spawn((sprite, look, at(90, 90, number as f32 / 100.0)));
        }
        stage.spawn((PalswapSprite::new(art::MAGE), at(0, 0, 500.0)));
        assert_shows(&stage.picture(), [0, 0], &baked(art::MAGE.frame(0), Look::default()));
        assert_eq!(stage.draws(), 1);
    });
}

#[test]
fn a_sprite_has_its_pivot_flips_crop_opacity_and_additive_light() {
    let (mut stage, knight) = (Stage::new(), baked(art::KNIGHT.frame(0), Look::default()));
    let (plain, white) = (PalswapSprite::new(art::KNIGHT), PalswapTint("fill:#ffffff".parse().unwrap()));
    stage.spawn((plain.clone(), Transform::from_xyz(-48.0, 36.0, 0.0)));
    stage.spawn((PalswapSprite::new(art::TILES), Transform::from_xyz(56.0, -56.0, 0.0)));
    stage.spawn((PalswapSprite { flip_x: true, flip_y: true, ..plain.clone() }, at(32, 0, 0.0)));
    stage.spawn((PalswapSprite { crop: Some(URect::new(0, 0, 16, 32)), ..plain.clone() }, at(64, 0, 0.0)));
    for (x, additive) in [(0, false), (0, false), (32, true), (32, true)] {
        stage.spawn((PalswapSprite { opacity: 0.4, additive, ..plain.clone() }, white.clone(), at(x, 64, 0.0)));
    }
    let picture = stage.picture();
    assert_shows(&picture, [0, 0], &knight);
    assert_shows(&picture, [112, 112], &baked(art::TILES.frame(0), Look::default()));
    assert_shows(&picture, [32, 0], &palswap::Image::from_fn(32, 32, |x, y| knight[(31 - x, 31 - y)]));
    assert_shows(
        &picture,
        [64, 0],
        &palswap::Image::from_fn(32, 32, |x, y| knight[(x, y)].with_alpha(if x < 16 { knight[(x, y)].a } else { 0 })),
    );
    // In linear light, two layers of 0.4 blend to 0.64 and add to 0.8.
    assert!(picture[(16, 80)].r.abs_diff(209) <= 1 && picture[(48, 80)].r.abs_diff(231) <= 1);
}

#[test]
fn it_interleaves_by_z_with_sprites_meshes_and_text() {
    on_each_device(|mut stage| {
        let solid = |stage: &mut Stage, rgb: u32, x: u32, z: f32| {
            let (anchor, place) = at(x, 0, z);
            let fill = PalswapTint(Tint::new(TintMode::Fill(palswap::Color::hex(rgb))));
            stage.spawn((PalswapSprite::new(art::TILES), fill, anchor, place.with_scale(Vec3::splat(8.0))));
        };
        let mesh = |stage: &mut Stage, color: Color, alpha_mode, x: u32, z: f32| {
            let shape = stage.app.world_mut().add_asset::<Mesh>(Rectangle::new(128.0, 256.0));
            let material = stage.app.world_mut().add_asset(ColorMaterial { color, alpha_mode, ..default() });
            stage.spawn((Mesh2d(shape), MeshMaterial2d::<ColorMaterial>(material), at(x + 64, 0, z).1));
        };
        // A staircase: each starts further right than the one behind it. They are spawned out of order.
        solid(&mut stage, 0xff00ff, 60, 3.002);
        solid(&mut stage, 0xff0000, 0, -1.0);
        solid(&mut stage, 0x0000ff, 20, 1.0);
        solid(&mut stage, 0xffff00, 40, 3.0);
        solid(&mut stage, 0xff0000, 70, 3.002);
        stage.spawn((Sprite::from_color(Color::srgb(0.0, 1.0, 0.0), Vec2::splat(128.0)), at(10, 0, 0.0)));
        mesh(&mut stage, Color::srgb(0.0, 1.0, 1.0), AlphaMode2d::Blend, 30, 2.0);
        mesh(&mut stage, Color::WHITE, AlphaMode2d::Opaque, 50, 3.001);
        let text = stage.spawn((Text2d::new("####"), TextColor(Color::BLACK), at(80, 60, 9.0)));
        stage.until(|stage| stage.picture().pixels().contains(&BLACK));

        let picture = stage.picture();
        let steps = [0xff0000, 0x00ff00, 0x0000ff, 0x00ffff, 0xffff00, 0xffffff, 0xff00ff, 0xff0000];
        assert_eq!(std::array::from_fn(|step| picture[(step as u32 * 10 + 5, 5)]), steps.map(palswap::Color::hex));
        assert_eq!(stage.draws(), 3);
        stage.entity(text).insert(at(80, 60, 2.5));
        assert!(!stage.picture().pixels().contains(&BLACK));
    });
}

#[test]
fn hidden_culled_and_removed_sprites_are_not_drawn() {
    let mut stage = Stage::new();
    let parent = stage.spawn((Transform::default(), Visibility::Hidden));
    let child = stage.spawn((PalswapSprite::new(art::KNIGHT), ChildOf(parent)));
    assert_eq!(stage.draws(), 0);
    stage.entity(parent).insert(Visibility::Visible);
    assert_eq!(stage.draws(), 1);
    for (x, is_visible) in [(90.0, false), (70.0, true)] {
        stage.entity(parent).insert(Transform::from_xyz(x, 0.0, 0.0));
        stage.app.update();
        assert_eq!(stage.entity(child).get::<ViewVisibility>().unwrap().get(), is_visible);
    }
    stage.entity(child).remove::<PalswapSprite>();
    assert_eq!(stage.draws(), 0);
}

#[test]
fn a_sprite_with_a_wrong_name_leaves_the_others_alone() {
    let mut stage = Stage::new();
    stage.spawn((PalswapSprite::new(art::KNIGHT.frame(999)), at(64, 0, 0.0)));
    let (look, tint) =
        (PalswapLook::new(Choice::ramp("faction", "rde")), PalswapTint("fill:#ffffff,only=hat".parse().unwrap()));
    stage.spawn((PalswapSprite::new(art::KNIGHT), look, tint, PalswapAnimation::new("fly"), at(0, 0, 0.0)));
    assert_shows(&stage.picture(), [0, 0], &baked(art::KNIGHT.frame(0), Look::default()));
}

#[test]
fn masked_art_shares_a_draw_with_pixel_art() {
    use palswap::convert::{Converter, Mask, MaskMode, SheetOptions};
    let grey = |x: u32, _| palswap::Color::hex(0x080808 * x);
    let (picture, mask) =
        (palswap::Image::from_fn(32, 8, grey), palswap::Image::from_fn(32, 8, |_, _| palswap::Color::WHITE));
    let mut converter = Converter::new(art::pack().palette().clone());
    converter.add_image("flag", picture, SheetOptions::default().mask(Mask::image("faction", mask, MaskMode::Luma)));
    let pack = converter.run().unwrap().pack;
    let expected = palswap::Image::from_fn(32, 8, |x, _| {
        let [r, g, b] = [0xd8, 0x3a, 0x3c].map(|red| ((red * 8 * x + 127) / 255) as u8);
        palswap::Color::rgba(r, g, b, 255)
    });
    on_each_device(|mut stage| {
        stage.app.add_pack(pack.clone());
        stage.spawn((
            PalswapSprite::new(pack.find("flag").unwrap()),
            PalswapLook::new(art::faction::RED),
            at(0, 0, 0.0),
        ));
        stage.spawn((PalswapSprite::new(art::KNIGHT), at(40, 0, 0.0)));
        assert_shows(&stage.picture(), [0, 0], &expected);
        assert_eq!(stage.draws(), 1);
    });
}
