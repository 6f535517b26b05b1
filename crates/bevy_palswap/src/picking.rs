//! A picking backend that hits only the pixels that a sprite shows.

use bevy::{
    camera::visibility::RenderLayers,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
    },
    prelude::*,
};

use crate::{Art, PalswapSprite, sprite::Resolved};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, pick.in_set(PickingSystems::Backend).run_if(resource_exists::<RayMap>));
}

fn pick(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>), With<Camera2d>>,
    sprites: Query<
        (Entity, &Resolved, &GlobalTransform, &ViewVisibility, Option<&RenderLayers>),
        (With<Pickable>, With<PalswapSprite>),
    >,
    art: Res<Art>,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, ray) in rays.iter() {
        let Ok((camera, camera_layers)) = cameras.get(id.camera) else { continue };
        let mut picks = Vec::new();
        for (entity, resolved, transform, visibility, layers) in &sprites {
            let is_seen = visibility.get() && camera_layers.unwrap_or_default().intersects(layers.unwrap_or_default());
            if let Some(sprite) = resolved.0.as_ref().filter(|_| is_seen)
                && let Some((distance, point)) = crossing(*ray, transform)
                && art.packs().alpha_at(sprite, [point.x, -point.y]) > 0
            {
                picks.push((
                    entity,
                    HitData::new(
                        id.camera,
                        distance,
                        Some(ray.get_point(distance)),
                        transform.affine().x_axis.cross(transform.affine().y_axis).try_normalize().map(Vec3::from),
                    ),
                ));
            }
        }
        // Of sprites at one depth, the one that is drawn last comes first.
        picks.sort_by_key(|(entity, _)| std::cmp::Reverse(entity.index_u32()));
        hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
    }
}

/// How far along the ray it meets the sprite's plane, and where in that plane. A sprite's scale in z may be 0.
fn crossing(ray: Ray3d, transform: &GlobalTransform) -> Option<(f32, Vec2)> {
    let axes = Mat3::from_cols(transform.affine().x_axis.into(), transform.affine().y_axis.into(), -*ray.direction);
    let solved = axes.inverse() * (ray.origin - transform.translation());
    (solved.z >= 0.0).then_some((solved.z, solved.truncate()))
}
