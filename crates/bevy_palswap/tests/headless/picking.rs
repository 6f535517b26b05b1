use bevy::{
    camera::NormalizedRenderTarget,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    prelude::*,
    window::PrimaryWindow,
};
use bevy_palswap::prelude::*;

use crate::stage::*;

#[derive(Resource, Default)]
struct Clicked(Vec<Entity>);

fn click(stage: &mut Stage, x: u32, y: u32) -> Vec<Entity> {
    let target = NormalizedRenderTarget::Image(stage.target.clone().into());
    let location = Location { target, position: UVec2::new(x, y).as_vec2() + 0.5 };
    let button = PointerButton::Primary;
    for action in
        [PointerAction::Move { delta: Vec2::ONE }, PointerAction::Press(button), PointerAction::Release(button)]
    {
        stage.app.world_mut().write_message(PointerInput::new(PointerId::Mouse, location.clone(), action));
        stage.app.update();
    }
    std::mem::take(&mut stage.app.world_mut().resource_mut::<Clicked>().0)
}

#[test]
fn a_click_goes_to_the_topmost_sprite_that_shows_a_pixel_there() {
    let mut stage = Stage::new();
    stage
        .app
        .init_resource::<Clicked>()
        .add_observer(|click: On<PointerClick>, mut clicked: ResMut<Clicked>| clicked.0.push(click.entity));
    // Bevy casts no rays without one.
    stage.spawn(PrimaryWindow);
    let ground = stage.spawn((Sprite::from_color(Color::WHITE, Vec2::splat(200.0)), Pickable::default()));
    let (anchor, place) = at(20, 30, 1.0);
    let doubled = (anchor, place.with_scale(Vec3::new(2.0, 2.0, 0.0)), Pickable::default());
    let mage = stage.spawn((PalswapSprite::new(art::MAGE), doubled));
    let knight = stage.spawn((PalswapSprite { flip_x: true, ..PalswapSprite::new(art::KNIGHT) }, doubled));
    stage.spawn((PalswapSprite::new(art::HOUSE), Visibility::Hidden, doubled));
    stage.app.update();

    let [mage_art, knight_art] = [art::MAGE, art::KNIGHT].map(|sheet| baked(sheet.frame(0), Look::default()));
    let mut seen = Vec::new();
    for (x, y) in [3, 12, 21].into_iter().flat_map(|y| (4..28).map(move |x| (x, y))) {
        let expected = match (knight_art[(31 - x, y)].a, mage_art[(x, y)].a) {
            (0, 0) => ground,
            (0, _) => mage,
            _ => knight,
        };
        assert_eq!(click(&mut stage, 20 + x * 2, 30 + y * 2), [expected], "at {x},{y}");
        seen.push(expected);
    }
    assert!([ground, mage, knight].iter().all(|entity| seen.contains(entity)));
}
