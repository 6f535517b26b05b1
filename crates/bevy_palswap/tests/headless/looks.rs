use bevy::{
    ecs::entity_disabling::Disabled,
    prelude::*,
    reflect::{
        TypeRegistry,
        serde::{ReflectDeserializer, ReflectSerializer},
    },
};
use bevy_palswap::prelude::*;
use palswap::Appearance;
use serde::de::DeserializeSeed;

use crate::stage::{art::faction::*, *};

fn assert_knight(stage: &mut Stage, appearance: impl Into<Appearance>) {
    assert_shows(&stage.picture(), [0, 0], &baked(art::KNIGHT.frame(0), appearance));
}

#[test]
fn equal_looks_share_a_row_which_is_freed_when_unused() {
    let mut stage = Stage::new();
    let [first, second, third] = [RED, RED, GREEN]
        .map(|team| stage.spawn((PalswapSprite::new(art::KNIGHT), PalswapLook::new(team), at(0, 0, 0.0))));
    let mut counts = Vec::new();
    for gone in [first, third] {
        stage.app.update();
        counts.push(stage.stats().looks());
        stage.entity(gone).despawn();
    }
    let bytes = stage.stats().texture_bytes();
    for step in 0..=300u16 {
        stage.entity(second).insert(PalswapLook(Look::fade(RED, TEAL, f32::from(step) / 300.0)));
        stage.app.update();
    }
    assert_eq!((counts, stage.stats().looks(), stage.stats().texture_bytes()), (vec![2, 2], 1, bytes));
    assert_knight(&mut stage, TEAL);
    stage.entity(second).remove::<PalswapSprite>();
    stage.app.update();
    assert_eq!(stage.stats().looks(), 0);
}

#[test]
fn a_sprite_takes_its_nearest_ancestors_look() {
    let mut stage = Stage::new();
    let mut group = |team| stage.spawn((PalswapLook::new(team), Transform::default(), Visibility::default()));
    let [army, enemy] = [group(RED), group(PURPLE)];
    let squad = stage.spawn((Transform::default(), Visibility::default(), ChildOf(army)));
    let knight = stage.spawn((PalswapSprite::new(art::KNIGHT), at(0, 0, 0.0), ChildOf(squad)));
    assert_knight(&mut stage, RED);
    stage.entity(army).insert(PalswapLook::new(GREEN));
    assert_knight(&mut stage, GREEN);
    stage.entity(knight).insert(PalswapLook::new(YELLOW));
    assert_knight(&mut stage, YELLOW);
    stage.entity(knight).remove::<PalswapLook>();
    stage.entity(squad).insert(ChildOf(enemy));
    assert_knight(&mut stage, PURPLE);
    stage.entity(squad).remove::<ChildOf>();
    assert_knight(&mut stage, BLUE);
}

#[test]
fn the_scheme_a_removed_tint_and_the_filter_all_show() {
    let mut stage = Stage::new();
    let tint = PalswapTint("desaturate".parse().unwrap());
    let knight = stage.spawn((PalswapSprite::new(art::KNIGHT), PalswapLook::new(RED), tint, at(0, 0, 0.0)));
    stage.app.insert_resource(PalswapScheme(Scheme::default().replace(RED, ORANGE))).update();
    stage.entity(knight).remove::<PalswapTint>().get_mut::<Transform>().unwrap().translation.x += 0.4;
    assert_knight(&mut stage, ORANGE);
    let sharp = stage.picture();
    stage.app.insert_resource(PalswapFilter(Filter::Smooth));
    assert_ne!(stage.picture(), sharp);
}

#[test]
fn cycling_follows_bevys_time() {
    let mut stage = Stage::new();
    let at_time = |frame, seconds| baked(frame, Appearance { seconds, ..default() });
    let water = (0..)
        .map(|number| art::TILES.frame(number))
        .find(|&frame| at_time(frame, 0.0) != at_time(frame, 0.21))
        .unwrap();
    stage.spawn((PalswapSprite::new(water), at(0, 0, 0.0)));
    stage.advance(210);
    assert_shows(&stage.picture(), [0, 0], &at_time(water, 0.21));
}

#[test]
fn components_can_be_changed_by_reflection() {
    let mut stage = Stage::new();
    let knight = stage.spawn((PalswapSprite::new(art::KNIGHT.frame(3)), at(0, 0, 0.0)));
    let types = stage.app.world().resource::<AppTypeRegistry>().clone();
    let component =
        |name| types.read().get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap().clone();
    component("PalswapLook").insert(&mut stage.entity(knight), &PalswapLook::new(TEAL), &types.read());
    let mut entity = stage.entity(knight);
    *component("PalswapSprite").reflect_mut(&mut entity).unwrap().path_mut::<u32>("frame.index").unwrap() = 0;
    assert_knight(&mut stage, TEAL);
}

#[test]
fn a_look_survives_a_passing_node_and_follows_changes_while_disabled() {
    let mut stage = Stage::new();
    let knight = stage.spawn((PalswapSprite::new(art::KNIGHT), PalswapLook::new(RED), at(0, 0, 0.0)));
    stage.app.update();
    stage.entity(knight).insert(PalswapNode::default()).remove::<(PalswapNode, ImageNode, Node)>();
    assert_knight(&mut stage, RED);
    stage.entity(knight).insert((Disabled, PalswapLook::new(GREEN)));
    stage.picture();
    stage.entity(knight).remove::<Disabled>();
    assert_knight(&mut stage, GREEN);
}

#[test]
fn components_and_resources_come_back_from_a_scenes_text() {
    fn check<T: Reflect + FromReflect + PartialEq + std::fmt::Debug>(value: T, types: &TypeRegistry) {
        let text = serde_json::to_value(ReflectSerializer::new(&value, types)).unwrap();
        assert_eq!(T::from_reflect(&*ReflectDeserializer::new(types).deserialize(text).unwrap()), Some(value));
    }
    let types = Stage::new().app.world().resource::<AppTypeRegistry>().clone();
    let types = &types.read();
    check(PalswapSprite { flip_x: true, ..PalswapSprite::new(art::MAGE.frame(2)) }, types);
    check(PalswapNode::new(art::KEEP), types);
    check(PalswapAnimation::once("attack").then(art::animations::MAGE_WALK), types);
    check(PalswapLook::new(RED), types);
    check(PalswapFilter(Filter::Smooth), types);
    check(PalswapScheme(Scheme::default().replace(RED, TEAL)), types);
}
