//! Characters made of several sprites.

use bevy::prelude::*;

use crate::{
    PalswapSprite, PalswapSystems,
    animation::{Animated, animate},
};

/// Makes a sprite or node show its parent's frame number, from a sheet of its own. A sprite takes its parent's flips too.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
pub struct PalswapLayer;

/// Draws one line, a texel wide, around the entity's sprite and its descendants' together.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
pub struct PalswapOutline(pub Color);

/// The outline that a sprite is part of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedOutline {
    /// The entity that has the [`PalswapOutline`].
    pub owner: Entity,
    pub color: palswap::Color,
}

impl SharedOutline {
    pub fn new(owner: Entity, outline: &PalswapOutline) -> Self {
        Self { owner, color: bytemuck::cast(outline.to_srgba().to_u8_array()) }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<PalswapLayer>().register_type::<PalswapOutline>();
    app.add_systems(
        PostUpdate,
        follow::<PalswapSprite>.after(animate::<PalswapSprite>).in_set(PalswapSystems::Animate),
    );
}

pub(crate) fn follow<Shown: Animated>(
    mut layers: Query<(Entity, &mut Shown), With<PalswapLayer>>,
    parents: Query<&ChildOf, With<PalswapLayer>>,
    leaders: Query<&Shown, Without<PalswapLayer>>,
) {
    layers.par_iter_mut().for_each(|(entity, mut layer)| {
        // A layer of a layer has the same leader.
        let leader = parents.iter_ancestors(entity).find_map(|ancestor| leaders.get(ancestor).ok());
        if leader.is_some_and(|leader| layer.bypass_change_detection().follow(leader)) {
            layer.set_changed();
        }
    });
}
