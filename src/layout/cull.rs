//! Which groups of sprites a camera can see.

use super::{record, sprites::GROUP, store::Store};
use crate::Camera;

/// The most groups that a draw's uniform can list. More are drawn from the first seen to the last.
pub const MOST_LISTED: usize = 2048;

/// Left, top, right and bottom, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Bounds([f32; 4]);

impl Bounds {
    const EMPTY: Self = Self([f32::MAX, f32::MAX, f32::MIN, f32::MIN]);

    /// With room for a filter's reach, and for rounding.
    pub fn in_view(camera: Camera) -> Self {
        let [right, bottom] = camera.size.map(|side| side as f32 + 4.0);
        let corners =
            [[-4.0, -4.0], [right, -4.0], [-4.0, bottom], [right, bottom]].map(|corner| camera.to_world(corner));
        corners.into_iter().fold(Self::EMPTY, |bounds, [x, y]| bounds.with([x, y], (x.abs() + y.abs()) * 1e-6))
    }

    /// Of a group's sprites, however they are turned and flipped.
    pub fn of_group(store: &Store, lists: &[Vec<record::Record>; 4], group: usize) -> Self {
        (group * GROUP..(group + 1) * GROUP).filter_map(|place| record::Extent::read(lists, place)).fold(
            Self::EMPTY,
            |bounds, extent| {
                let Some((frame, _)) = store.frames.get(extent.slot as usize) else { return bounds };
                let (size, pivot) = (frame.size.map(f32::from), extent.pivot.unwrap_or(frame.pivot()));
                // The extra texel is for smooth filtering.
                let [x, y] = [0, 1]
                    .map(|axis| (pivot[axis].abs().max((size[axis] - pivot[axis]).abs()) + 2.0) * extent.scale[axis]);
                bounds.with(extent.position, (x * x + y * y).sqrt() + (y * extent.skew).abs())
            },
        )
    }

    pub fn point(point: [f32; 2]) -> Self {
        Self::EMPTY.with(point, 0.0)
    }

    pub fn meets(self, Self(other): Self) -> bool {
        (0..2).all(|axis| self.0[axis] <= other[axis + 2] && other[axis] <= self.0[axis + 2])
    }

    fn with(self, [x, y]: [f32; 2], radius: f32) -> Self {
        let [left, top, right, bottom] = self.0;
        Self([left.min(x - radius), top.min(y - radius), right.max(x + radius), bottom.max(y + radius)])
    }
}
