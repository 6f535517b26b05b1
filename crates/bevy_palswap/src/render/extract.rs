//! Each camera's visible sprites, sorted by z and on the device.

use std::{any::TypeId, sync::atomic::Ordering};

use bevy::{
    camera::visibility::VisibleEntities,
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{Extract, render_resource::PipelineCache},
};
use palswap::layout::{Placed, Sprites, Variant, View};

use super::{
    PalswapFilter, PalswapStats,
    pipeline::SpritePipeline,
    projection::Projection,
    upload::{Bindings, Gpu, ViewMemory},
};
use crate::{Art, PalswapSprite, sprite::Resolved};

/// By the camera's entity in the main world.
#[derive(Resource, Default)]
pub struct Views(pub EntityHashMap<CameraSprites>);

#[derive(Default)]
pub struct CameraSprites {
    /// `None` if it has nothing to draw.
    pub ready: Option<Ready>,
    /// In drawing order.
    pub order: Vec<Sorted>,
    /// The parts of `order` that are drawn together.
    pub runs: Vec<std::ops::Range<usize>>,
    placed: Vec<Placed>,
    sprites: Sprites,
    memory: ViewMemory,
}

pub struct Ready {
    pub variant: Variant,
    pub bindings: Bindings,
    /// Whether there are meshes, which can hide sprites by depth.
    pub tests_depth: bool,
}

#[derive(Clone, Copy)]
pub struct Sorted {
    pub z: f32,
    place: u32,
}

pub fn extract(
    cameras: Extract<Query<(Entity, &Camera, &GlobalTransform, &VisibleEntities), With<Camera2d>>>,
    sprites: Extract<Query<(&Resolved, &GlobalTransform)>>,
    (art, filter): (Extract<Res<Art>>, Extract<Res<PalswapFilter>>),
    (pipeline, cache, stats): (Res<SpritePipeline>, Res<PipelineCache>, Res<PalswapStats>),
    mut gpu: ResMut<Gpu>,
    mut views: ResMut<Views>,
) {
    views.0.retain(|&entity, _| cameras.get(entity).is_ok_and(|(_, camera, ..)| camera.is_active));
    for (entity, camera, transform, visible) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let own = views.0.entry(entity).or_default();
        let size = camera.physical_viewport_size().unwrap_or_default();
        let projection = Projection::new(camera.clip_from_view(), transform.affine(), size);
        let tests_depth = !visible.is_empty(TypeId::of::<Mesh2d>());

        let mut outlines = Vec::new();
        own.placed.clear();
        own.order.clear();
        // The list runs from the highest entity index down.
        for (resolved, transform) in
            visible.iter(TypeId::of::<PalswapSprite>()).rev().filter_map(|&entity| sprites.get(entity).ok())
        {
            let transform = transform.affine();
            let mut place = |sprite| {
                let placed = projection.place(sprite, &transform)?;
                own.placed.push(if tests_depth { placed.depth(projection.depth(&transform)) } else { placed });
                Some(Sorted { z: transform.translation.z + 0.0, place: own.placed.len() as u32 - 1 })
            };
            let Some(sprite) = resolved.0 else { continue };
            own.order.extend(place(sprite));
            if let Some(outline) = resolved.1 {
                outlines.extend(place(sprite.outline_only(outline.color)).map(|sorted| (outline.owner, sorted)));
            }
        }
        own.order.splice(..0, under_their_layers(outlines));
        radsort::sort_by_key(&mut own.order, |sorted| sorted.z);
        art.logged(
            own.sprites.encode_placed(&art.store, own.order.iter().map(|sorted| &own.placed[sorted.place as usize])),
        );

        let mut view = View::new(projection.camera);
        view.filter = filter.0;
        view.cull(&art.store, &mut own.sprites);
        own.ready = view.draw(&art.store, &own.sprites).map(|mut draw| {
            let bindings = gpu.upload(
                &art.store,
                &own.sprites,
                &view,
                &mut draw,
                &mut own.memory,
                &pipeline.bind_group_layouts(&cache),
            );
            Ready { variant: draw.variant, bindings, tests_depth }
        });
    }
    stats.0.looks.store(art.store.look_count(), Ordering::Relaxed);
    stats.0.texture_bytes.store(gpu.mirror.texture_bytes() as usize, Ordering::Relaxed);
}

/// Moves each part of an outline to the z of the lowest layer that shares it.
fn under_their_layers(outlines: Vec<(Entity, Sorted)>) -> impl Iterator<Item = Sorted> {
    let mut lowest = EntityHashMap::<f32>::default();
    for &(owner, Sorted { z, .. }) in &outlines {
        lowest.entry(owner).and_modify(|lowest| *lowest = lowest.min(z)).or_insert(z);
    }
    outlines.into_iter().map(move |(owner, sorted)| Sorted { z: lowest[&owner], ..sorted })
}
