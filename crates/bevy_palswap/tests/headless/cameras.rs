//! Each case is drawn twice: by the plugin, and by Bevy from the baked image.

use bevy::{
    camera::{CompositingSpace, Hdr, RenderTarget, ScalingMode, Viewport, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::view::ColorGrading,
    sprite::Anchor,
};
use bevy_palswap::prelude::*;

use crate::stage::*;

/// Compares the pixels in the flat parts of Bevy's picture, since the two treat a texel's edges differently.
#[track_caller]
fn assert_alike(stage: &mut Stage, parent: Transform, child: Transform) {
    let keep = baked(art::KEEP.frame(0), art::faction::GREEN);
    let root = stage.spawn((parent, Visibility::default()));
    let place = (child, Anchor(Vec2::new(0.125, -0.25)), ChildOf(root));
    let sprite = stage.bevy_sprite(&keep);
    let theirs = stage.spawn((sprite, place.clone()));
    stage.until(|stage| stage.picture().pixels().iter().any(|pixel| pixel.g > 60));
    let expected = stage.picture();
    stage.entity(theirs).despawn();
    stage.spawn((PalswapSprite::new(art::KEEP), PalswapLook::new(art::faction::GREEN), place));
    let actual = stage.picture();
    stage.entity(root).despawn();

    // A skewed texel's tip can fall between the centres of Bevy's pixels.
    let is_plain = parent == tripled() && child == default();
    let (tolerance, mut lit) = (if is_plain { 1 } else { 8 }, 0);
    for (x, y) in (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| (x, y))) {
        if (0..9).all(|near| expected[(x + near % 3 - 1, y + near / 3 - 1)] == expected[(x, y)]) {
            assert!(
                gap(actual[(x, y)], expected[(x, y)]) <= tolerance,
                "{x},{y} is {}, not {}",
                actual[(x, y)],
                expected[(x, y)]
            );
            lit += usize::from(expected[(x, y)].g > 60);
        }
    }
    assert!(lit > 300, "only {lit} pixels of the sprite were compared");
}

fn tripled() -> Transform {
    Transform::from_scale(Vec3::splat(3.0))
}

#[test]
fn any_affine_transform_matches_a_sprite() {
    let mut stage = Stage::new();
    let turned = Transform::from_xyz(3.0, -2.0, 0.0).with_rotation(Quat::from_rotation_z(0.6));
    assert_alike(&mut stage, tripled(), turned);
    assert_alike(&mut stage, Transform::from_scale(Vec3::new(-3.0, 4.0, 1.0)), Transform::default());
    assert_alike(&mut stage, Transform::from_scale(Vec3::new(6.0, 3.0, 1.0)), turned);
    assert_alike(
        &mut stage,
        Transform::from_scale(Vec3::splat(5.0)),
        Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, 0.5, 0.7, 2.0)),
    );
}

#[test]
fn any_projection_matches_a_sprite() {
    let (mut stage, flat) = (Stage::new(), OrthographicProjection::default_2d());
    let stretched = ScalingMode::Fixed { width: 40.0, height: 25.0 };
    let moved = Transform::from_xyz(5.3, -3.0, 0.0);
    for (projection, place) in [
        (
            Projection::from(OrthographicProjection { scale: 0.3, ..flat }),
            moved.with_rotation(Quat::from_rotation_z(0.4)),
        ),
        (
            OrthographicProjection { scaling_mode: stretched, ..flat }.into(),
            moved.with_rotation(Quat::from_rotation_z(-1.0)),
        ),
        (
            OrthographicProjection { viewport_origin: Vec2::new(0.2, 0.7), ..flat }.into(),
            moved.with_scale(Vec3::new(0.25, 0.25, 1.0)),
        ),
        (PerspectiveProjection::default().into(), Transform::from_xyz(4.0, 6.0, 45.0)),
    ] {
        stage.entity(stage.camera).insert((projection, place));
        assert_alike(&mut stage, default(), default());
    }
}

#[test]
fn hdr_msaa_tone_mapping_and_compositing_match_a_sprite() {
    let mut graded = ColorGrading::default();
    graded.global.exposure = 0.7;
    let cases: [&dyn Fn(&mut EntityWorldMut); 6] = [
        &|camera| _ = camera.insert(Msaa::Off),
        &|camera| _ = camera.insert((Hdr, Tonemapping::Reinhard)),
        &|camera| _ = camera.insert(Tonemapping::AcesFitted),
        &|camera| _ = camera.insert(graded.clone()),
        &|camera| _ = camera.insert(CompositingSpace::Srgb),
        &|camera| _ = camera.insert((Hdr, CompositingSpace::Oklab)),
    ];
    for set_up in cases {
        let mut stage = Stage::new();
        set_up(&mut stage.entity(stage.camera));
        assert_alike(&mut stage, tripled(), default());
    }
}

#[test]
fn each_camera_draws_its_own_layers_into_its_own_viewport() {
    on_each_device(|mut stage| {
        let half =
            |x| Some(Viewport { physical_position: UVec2::new(x, 0), physical_size: UVec2::new(64, 32), ..default() });
        stage.entity(stage.camera).insert(Camera { viewport: half(0), ..default() });
        let second = Camera { viewport: half(64), order: 1, clear_color: ClearColorConfig::None, ..default() };
        stage.spawn((Camera2d, second, RenderTarget::from(stage.target.clone()), RenderLayers::layer(1)));
        stage.spawn((PalswapSprite::new(art::KNIGHT), Anchor::CENTER));
        stage.spawn((PalswapSprite::new(art::MAGE), Anchor::CENTER, RenderLayers::layer(1)));
        let picture = stage.picture();
        assert_shows(&picture, [16, 0], &baked(art::KNIGHT.frame(0), Look::default()));
        assert_shows(&picture, [80, 0], &baked(art::MAGE.frame(0), Look::default()));
        assert_eq!(stage.draws(), 2);
    });
}

#[test]
fn a_zoomed_out_map_has_no_seams() {
    on_each_device(|mut stage| {
        let zoomed = OrthographicProjection { scale: 4.3, ..OrthographicProjection::default_2d() };
        stage
            .entity(stage.camera)
            .insert((Projection::from(zoomed), Transform::from_rotation(Quat::from_rotation_z(0.2))));
        for (x, y) in (-25..25).flat_map(|y| (-25..25).map(move |x| (x, y))) {
            let place = Transform::from_xyz(x as f32 * 16.0, y as f32 * 16.0, 0.0);
            stage.spawn((PalswapSprite::new(art::TILES), PalswapTint("fill:#c8c8c8".parse().unwrap()), place));
        }
        assert_shows(
            &stage.picture(),
            [0, 0],
            &palswap::Image::from_fn(SIDE, SIDE, |_, _| palswap::Color::hex(0xc8c8c8)),
        );
    });
}
