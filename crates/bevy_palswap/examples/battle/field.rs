//! The ground, and two armies whose soldiers inherit their look.

use bevy::{prelude::*, sprite::Anchor};
use bevy_palswap::prelude::*;

use crate::{Side, art, lobby::Fight};

#[derive(Component)]
pub struct Army;

#[derive(Component)]
struct Soldier {
    health: u32,
    foe: Option<Entity>,
}

/// The seconds of a hit's white flash that are left.
#[derive(Component)]
struct Flash(f32);

const REACH: f32 = 22.0;
const SPEED: f32 = 30.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, lay_out).add_systems(Update, (march, fade)).add_observer(muster).add_observer(strike);
}

/// What is lower on the screen is nearer.
fn standing(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, -y)
}

fn lay_out(mut commands: Commands) {
    for (column, row) in (-12..12i8).flat_map(|row| (-20..20i8).map(move |column| (column, row))) {
        let place = Transform::from_xyz(f32::from(column) * 16.0, f32::from(row) * 16.0, -500.0);
        commands.spawn((PalswapSprite::new(art::TILES.frame(fastrand::u32(..2))), Anchor::BOTTOM_LEFT, place));
    }
    for (side, team, x) in [(0, art::faction::BLUE, -270.0), (1, art::faction::RED, 270.0)] {
        let keep = (PalswapSprite::new(art::KEEP), PalswapAnimation::new("wave"), standing(x, -20.0));
        let house = (PalswapSprite::new(art::HOUSE), standing(x, 70.0));
        commands.spawn((
            Army,
            Side(side),
            PalswapLook::new(team),
            Transform::default(),
            Visibility::default(),
            children![keep, house],
        ));
    }
}

fn muster(_: On<Fight>, armies: Query<(Entity, &Side), With<Army>>, mut commands: Commands) {
    for (army, &side) in armies.iter().flat_map(|army| [army; 24]) {
        let sheet = [art::KNIGHT, art::ARCHER, art::MAGE][fastrand::usize(..3)];
        let x = (120.0 + fastrand::f32() * 110.0) * [-1.0, 1.0][side.0];
        let soldier =
            (Soldier { health: 4, foe: None }, side, standing(x, fastrand::f32() * 260.0 - 150.0), ChildOf(army));
        let walk = PalswapAnimation::new("walk").with_speed(0.8 + fastrand::f32() * 0.4);
        commands.spawn((PalswapSprite::new(sheet), walk, Pickable::default(), soldier)).observe(defect);
    }
}

fn defect(
    click: On<PointerClick>,
    sides: Query<&Side>,
    armies: Query<(Entity, &Side), With<Army>>,
    mut commands: Commands,
) {
    if let Some((army, &side)) = armies.iter().find(|(_, side)| sides.get(click.entity).is_ok_and(|own| own != *side)) {
        commands.entity(click.entity).insert((side, ChildOf(army), Flash(0.3)));
    }
}

fn march(
    mut soldiers: Query<(Entity, &Side, &mut Soldier, &mut Transform, &mut PalswapSprite, &mut PalswapAnimation)>,
    time: Res<Time>,
) {
    let all: Vec<_> =
        soldiers.iter().map(|(entity, &side, _, place, ..)| (entity, side, place.translation.xy())).collect();
    for (_, side, mut soldier, mut place, mut sprite, mut animation) in &mut soldiers {
        let here = place.translation.xy();
        let foes = all.iter().filter(|(_, other, _)| other != side).map(|&(foe, _, there)| (foe, there - here));
        let nearest = foes.min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        soldier.foe = nearest.filter(|(_, way)| way.length() < REACH).map(|(foe, _)| foe);
        animation.paused = nearest.is_none();
        let Some((_, way)) = nearest else { continue };
        sprite.flip_x = way.x < 0.0;
        if animation.current() == &"attack".into() {
            continue;
        }
        if soldier.foe.is_some() {
            animation.play("attack").queue("walk");
        } else {
            let next = here + way.normalize() * SPEED * time.delta_secs();
            *place = standing(next.x, next.y);
        }
    }
}

fn strike(finished: On<AnimationFinished>, mut soldiers: Query<&mut Soldier>, mut commands: Commands) {
    let Some(foe) = soldiers.get(finished.entity).ok().and_then(|soldier| soldier.foe) else { return };
    let Ok(mut victim) = soldiers.get_mut(foe) else { return };
    victim.health = victim.health.saturating_sub(1);
    match victim.health {
        0 => commands.entity(foe).try_despawn(),
        _ => _ = commands.entity(foe).try_insert(Flash(0.3)),
    }
}

fn fade(mut flashes: Query<(Entity, &mut Flash)>, time: Res<Time>, mut commands: Commands) {
    for (entity, mut flash) in &mut flashes {
        flash.0 -= time.delta_secs();
        let white = Tint::new(TintMode::Fill(palswap::Color::WHITE)).strength(flash.0 * 3.0);
        if flash.0 > 0.0 {
            commands.entity(entity).try_insert(PalswapTint(white));
        } else {
            commands.entity(entity).try_remove::<(Flash, PalswapTint)>();
        }
    }
}
