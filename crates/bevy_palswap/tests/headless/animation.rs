//! The knight's walk is frames 0 to 3 at 140 ms each, and its attack 4 to 7 at 200, 200, 150 and 250.

use bevy::prelude::*;
use bevy_palswap::{AnimationRef, prelude::*};

use crate::stage::*;

#[derive(Resource, Default)]
struct Finished(Vec<AnimationRef>);

fn knight(player: PalswapAnimation) -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.app.init_resource::<Finished>();
    let knight = stage.spawn((PalswapSprite::new(art::KNIGHT), player, at(0, 0, 0.0)));
    stage
        .entity(knight)
        .observe(|event: On<AnimationFinished>, mut log: ResMut<Finished>| log.0.push(event.animation.clone()));
    (stage, knight)
}

fn frames_after<const N: usize>(stage: &mut Stage, knight: Entity, milliseconds: [u64; N]) -> [u32; N] {
    milliseconds.map(|step| {
        stage.advance(step);
        stage.entity(knight).get::<PalswapSprite>().unwrap().frame.index
    })
}

#[test]
fn a_loop_has_a_speed_and_a_pause() {
    let (mut stage, knight) = knight(PalswapAnimation::new("walk"));
    assert_eq!(frames_after(&mut stage, knight, [130, 20, 200, 200, 20]), [0, 1, 2, 3, 0]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().play("walk").speed = 2.0;
    assert_eq!(frames_after(&mut stage, knight, [66, 70]), [1, 2]);
    assert_shows(&stage.picture(), [0, 0], &baked(art::KNIGHT.frame(2), Look::default()));
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().speed = -1.0;
    assert_eq!(frames_after(&mut stage, knight, [100, 200]), [1, 3]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().paused = true;
    assert_eq!(frames_after(&mut stage, knight, [200]), [3]);
    assert_eq!(stage.app.world().resource::<Finished>().0, []);
}

#[test]
fn a_queued_animation_starts_when_the_round_ends_and_loses_no_time() {
    let (mut stage, knight) = knight(PalswapAnimation::new("attack").then(art::animations::MAGE_WALK));
    assert_eq!(frames_after(&mut stage, knight, [250, 250, 250, 200]), [5, 6, 7, 1]);
    assert_shows(&stage.picture(), [0, 0], &baked(art::MAGE.frame(1), Look::default()));
    assert_eq!(stage.app.world().resource::<Finished>().0, ["attack".into()]);
}

#[test]
fn one_round_holds_its_last_frame_and_finishes_once() {
    let (mut stage, knight) = knight(PalswapAnimation::once("walk"));
    assert_eq!(frames_after(&mut stage, knight, [250; 5]), [1, 3, 3, 3, 3]);
    assert!(stage.entity(knight).get::<PalswapAnimation>().unwrap().is_finished());
    assert_eq!(stage.app.world().resource::<Finished>().0, ["walk".into()]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().queue("attack");
    assert_eq!(frames_after(&mut stage, knight, [10]), [4]);
}

#[test]
fn a_door_that_is_reversed_closes_the_way_it_opened() {
    let (mut stage, knight) = knight(PalswapAnimation::once("attack"));
    assert_eq!(frames_after(&mut stage, knight, [250, 200]), [5, 6]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().speed = -1.0;
    assert_eq!(frames_after(&mut stage, knight, [200; 4]), [5, 4, 4, 4]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().play("attack");
    assert_eq!(frames_after(&mut stage, knight, [10]), [4]);
    stage.entity(knight).get_mut::<PalswapAnimation>().unwrap().speed = 1.0;
    assert_eq!(frames_after(&mut stage, knight, [250; 5]), [5, 6, 7, 7, 7]);
    assert_eq!(stage.app.world().resource::<Finished>().0.len(), 2);
}
