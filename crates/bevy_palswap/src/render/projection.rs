//! From Bevy's world to the core's, which is flat, has y down, and is seen by a camera that only pans,
//! zooms and turns. What else a Bevy camera does is done to each sprite here.

use bevy::{
    math::{Affine3A, Mat3A},
    prelude::*,
};
use palswap::layout::Placed;

pub struct Projection {
    pub camera: palswap::Camera,
    /// Its z is the distance in front of the camera.
    flat_from_world: Mat3A,
    /// Under perspective, the camera's position, which all is seen from.
    eye: Option<Vec3A>,
    /// Two rows of the projection, which give depth.
    depth: [Vec4; 2],
}

impl Projection {
    pub fn new(clip_from_view: Mat4, world_from_view: Affine3A, size: UVec2) -> Self {
        let view_from_world = world_from_view.inverse();
        let half = size.as_vec2() * Vec2::new(0.5, -0.5);
        let to_pixels = Vec3::new(clip_from_view.x_axis.x * half.x, clip_from_view.y_axis.y * half.y, -1.0);
        let screen_from_world = Mat3A::from_diagonal(to_pixels) * view_from_world.matrix3;

        // The core's camera takes the zoom and the turn of the world's x axis, so tiles stay upright to it.
        let across = screen_from_world.x_axis.truncate();
        let (zoom, turn) = if across.length() > 1e-9 { (across.length(), across.to_angle()) } else { (1.0, 0.0) };
        let rest = Mat3A::from_diagonal(Vec3::new(1.0 / zoom, 1.0 / zoom, 1.0))
            * Mat3A::from_rotation_z(-turn)
            * screen_from_world;
        let flat_from_world = Mat3A::from_cols_array(&rest.to_cols_array().map(Placed::settled));

        let is_perspective = clip_from_view.w_axis.w == 0.0;
        let camera = palswap::Camera::new(size.x, size.y).look_at(0.0, 0.0).zoom(Placed::settled(zoom)).rotation(-turn);
        let ahead = clip_from_view.project_point3(Vec3::NEG_Z).truncate() * half + half.abs();
        let eye = world_from_view.translation;
        let under_eye = if is_perspective { Vec2::ZERO } else { (flat_from_world * eye).truncate() };
        let center = under_eye - Vec2::from(camera.to_world(ahead.into()));
        let clip_from_world = clip_from_view * Mat4::from(view_from_world);
        Self {
            camera: camera.look_at(center.x, center.y),
            flat_from_world,
            eye: is_perspective.then_some(eye),
            depth: [2, 3].map(|row| clip_from_world.row(row)),
        }
    }

    /// Under perspective a sprite is foreshortened as its origin is, which is exact if it faces the camera.
    #[inline]
    pub fn place(&self, sprite: palswap::Sprite, transform: &Affine3A) -> Option<Placed> {
        let mut origin = self.flat_from_world * (transform.translation - self.eye.unwrap_or_default());
        let mut axes = [transform.x_axis, -transform.y_axis].map(|axis| self.flat_from_world * axis);
        if self.eye.is_some() {
            let distance = Some(origin.z).filter(|&distance| distance > 0.0)?;
            origin /= distance;
            axes = axes.map(|axis| (axis - origin * axis.z) / distance);
        }
        let [right, down] = axes.map(|axis| [axis.x, axis.y]);
        Some(Placed::new(sprite, [origin.x, origin.y], right, down))
    }

    /// A little nearer than it is, so that rounding never hides a sprite behind a mesh at its own z.
    #[inline]
    pub fn depth(&self, transform: &Affine3A) -> f32 {
        let [z, w] = self.depth.map(|row| row.dot(transform.translation.extend(1.0)));
        z / w * (1.0 + 2.0 * f32::EPSILON)
    }
}
