//! A sprite's values, at the precision that it keeps. The plain names are its builders.

use std::f32::consts::TAU;

use super::{LookId, Sprite};
use crate::{Color, FrameId, TintMode, color::unit};

impl Sprite {
    /// Where the pivot is in the world.
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// The frame that it shows.
    pub fn get_frame(&self) -> FrameId {
        self.frame
    }

    /// Its look.
    pub fn get_look(&self) -> LookId {
        self.look
    }

    /// `None` if it has its frame's own.
    pub fn get_pivot(&self) -> Option<[f32; 2]> {
        self.has_pivot.then_some(self.pivot)
    }

    /// In x and y.
    pub fn get_scale(&self) -> [f32; 2] {
        self.scale
    }

    /// In radians, from 0 up to a full turn.
    pub fn get_rotation(&self) -> f32 {
        f32::from(self.turn) * (TAU / 65536.0)
    }

    /// In x and y.
    pub fn get_flip(&self) -> [bool; 2] {
        [self.flip.x(), self.flip.y()]
    }

    /// From 0 to 1.
    pub fn get_opacity(&self) -> f32 {
        unit(self.opacity)
    }

    /// Its tint's mode and strength. A sprite is `Copy`, so it does not keep the name of the tint's range.
    pub fn get_tint(&self) -> Option<(TintMode, f32)> {
        self.effect.mode().map(|mode| (mode, unit(self.effect.value.a)))
    }

    /// Whether it adds its light.
    pub fn get_additive(&self) -> bool {
        self.additive
    }

    /// The x, y, width and height, or `None` if it shows the whole frame.
    pub fn get_crop(&self) -> Option<[u32; 4]> {
        let [left, top, right, bottom] = self.crop.map(u32::from);
        (self.crop != Self::new(self.frame).crop).then_some([left, top, right - left, bottom - top])
    }

    /// From 0 to 1.
    pub fn get_depth(&self) -> f32 {
        f32::from(self.depth) / 65535.0
    }

    /// The y that it is sorted by.
    #[inline]
    pub fn get_sort_y(&self) -> f32 {
        if self.has_sort_y { self.sort_y } else { self.position[1] }
    }

    /// The colour of its outline, if it has one.
    pub fn get_outline(&self) -> Option<Color> {
        (self.outline.a > 0).then_some(self.outline)
    }

    /// Its layer for a [`DrawOrder`](super::DrawOrder).
    pub fn get_layer(&self) -> i16 {
        self.layer
    }
}
