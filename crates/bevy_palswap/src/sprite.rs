//! Sprites in the world.

use std::any::TypeId;

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{VisibilityClass, add_visibility_class},
    },
    prelude::*,
    sprite::Anchor,
};
use palswap::Tint;
use serde::{Deserialize, Serialize};

use crate::{
    Art, FrameRef, PalswapSystems,
    layers::SharedOutline,
    look::{self, Worn},
};

/// A frame drawn in the world, as a `Sprite` is, in the entity's [`PalswapLook`](crate::PalswapLook).
///
/// The entity's origin is the frame's pivot. For art with none it is the centre, and an `Anchor` overrides both.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform, Visibility, VisibilityClass, Aabb, Resolved, Worn)]
#[component(on_add = add_visibility_class::<PalswapSprite>)]
pub struct PalswapSprite {
    /// What it shows.
    pub frame: FrameRef,
    /// Mirrors it left to right, within the frame's rectangle.
    pub flip_x: bool,
    /// Mirrors it top to bottom, within the frame's rectangle.
    pub flip_y: bool,
    /// From 0, invisible, to 1.
    pub opacity: f32,
    /// Adds its light to what is behind it, as a glow does.
    pub additive: bool,
    /// Draws only this part, where it would lie in the whole. It is in pixels from the frame's top left corner.
    pub crop: Option<URect>,
}

impl PalswapSprite {
    /// From a generated constant, or a pack's handle and a sheet's name. See [`FrameRef`].
    pub fn new(frame: impl Into<FrameRef>) -> Self {
        Self { frame: frame.into(), flip_x: false, flip_y: false, opacity: 1.0, additive: false, crop: None }
    }
}

impl Default for PalswapSprite {
    fn default() -> Self {
        Self::new(FrameRef::default())
    }
}

/// Tints a sprite or node, after its look.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Deref, DerefMut, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PalswapTint(pub Tint);

/// The sprite in the core's terms, with its pivot at the origin, once its pack has loaded.
#[derive(Component, Debug, Default)]
pub(crate) struct Resolved(pub Option<palswap::Sprite>, pub Option<SharedOutline>);

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<PalswapSprite>().register_type::<PalswapTint>();
    app.add_systems(PostUpdate, resolve.after(look::find_rows).in_set(PalswapSystems::Resolve));
    app.add_observer(refresh_on_removal::<PalswapTint>).add_observer(refresh_on_removal::<Anchor>);
    app.add_observer(forget);
}

fn forget(removal: On<Remove<PalswapSprite>>, mut classes: Query<&mut VisibilityClass>, mut commands: Commands) {
    if let Ok(mut classes) = classes.get_mut(removal.entity) {
        classes.retain(|class| *class != TypeId::of::<PalswapSprite>());
    }
    commands.entity(removal.entity).queue_silenced(look::undress);
}

fn refresh_on_removal<Part: Component>(removal: On<Remove<Part>>, mut wearers: Query<&mut Worn>) {
    if let Ok(mut worn) = wearers.get_mut(removal.entity) {
        worn.set_changed();
    }
}

fn resolve(
    mut sprites: Query<
        (&PalswapSprite, &Worn, Option<&PalswapTint>, Option<&Anchor>, &mut Resolved, Option<&mut Aabb>),
        Or<(Changed<PalswapSprite>, Changed<Worn>, Changed<PalswapTint>, Changed<Anchor>)>,
    >,
    art: Res<Art>,
) {
    sprites.par_iter_mut().for_each(|(sprite, worn, tint, anchor, mut resolved, bounds)| {
        let found = art.frame(&sprite.frame).and_then(|id| Some((id, art.packs().frame(id).ok()?)));
        let Some((id, frame)) = found else { return resolved.0 = None };
        worn.report(&art);
        let (size, pivot) = (UVec2::from(frame.size()).as_vec2(), Vec2::from(frame.pivot()));
        let pivot = match anchor {
            Some(anchor) => size * Vec2::new(0.5 + anchor.x, 0.5 - anchor.y),
            None if pivot == Vec2::ZERO => size / 2.0,
            None => pivot,
        };
        if let Some(mut bounds) = bounds {
            let center = (size / 2.0 - pivot) * Vec2::new(1.0, -1.0);
            *bounds = Aabb { center: center.extend(0.0).into(), half_extents: (size / 2.0 + 1.0).extend(0.0).into() };
        }

        let mut core = palswap::Sprite::new(id).look(worn.id()).flip_x(sprite.flip_x).flip_y(sprite.flip_y);
        if pivot != Vec2::from(frame.pivot()) {
            core = core.pivot(pivot.x, pivot.y);
        }
        if let Some(URect { min, max }) = sprite.crop {
            core = core.crop(min.x, min.y, max.x.saturating_sub(min.x), max.y.saturating_sub(min.y));
        }
        if let Some(tint) = art.tint(tint) {
            core = core.tint(tint);
        }
        *resolved = Resolved(Some(core.opacity(sprite.opacity).additive(sprite.additive)), worn.outline);
    });
}
