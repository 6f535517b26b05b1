use super::{
    grid::{Grid, Lanes},
    input::Transparent,
    mask::Mask,
};
use crate::{Animation, Color, Look, Playback, pack::Step};

/// How to convert a sheet: the keys of a manifest's `[[sheets]]` entry.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct SheetOptions {
    pub(super) grid: Option<[u32; 2]>,
    pub(super) margin: [u32; 4],
    pub(super) spacing: [u32; 2],
    pub(super) rects: Vec<(String, [u32; 4])>,
    pub(super) transparent: Option<Transparent>,
    pub(super) sequence: bool,
    pub(super) pivot: Option<[f32; 2]>,
    pub(super) ranges: Option<Vec<String>>,
    pub(super) look: Look,
    pub(super) animations: Vec<Declared>,
    pub(super) layers: Vec<String>,
    pub(super) split_layers: bool,
    pub(super) indexed: bool,
    pub(super) masks: Vec<Mask>,
}

/// An animation that the options declare.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Declared {
    pub animation: Animation,
    /// The row of the grid that its frame numbers count along.
    pub row: Option<u32>,
    /// Whether it plays that whole row, each frame for as long as its one step.
    pub is_whole_row: bool,
}

impl Declared {
    pub fn new(name: &str, playback: Playback, frames: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let steps = frames.into_iter().map(|(frame, seconds)| Step { frame, micros: (seconds * 1e6).round() as u32 });
        Self {
            animation: Animation { name: name.into(), playback, steps: steps.collect() },
            row: None,
            is_whole_row: false,
        }
    }
}

impl SheetOptions {
    /// Slices the sheet into frames of this size. Without it the sheet is one frame.
    pub fn grid(self, width: u32, height: u32) -> Self {
        Self { grid: Some([width, height]), ..self }
    }

    /// Leaves so many pixels around the grid: left, top, right and bottom.
    pub fn margin(self, margin: [u32; 4]) -> Self {
        Self { margin, ..self }
    }

    /// Leaves so many pixels between the grid's frames.
    pub fn spacing(self, x: u32, y: u32) -> Self {
        Self { spacing: [x, y], ..self }
    }

    /// Adds a named frame, as x, y, width and height, in place of a grid.
    pub fn rect(mut self, name: impl Into<String>, rect: [u32; 4]) -> Self {
        self.rects.push((name.into(), rect));
        self
    }

    /// Clears the pixels of this colour.
    pub fn transparent(self, key: Color) -> Self {
        Self { transparent: Some(Transparent::Color(key)), ..self }
    }

    /// Sets each frame's pivot, to the nearest half pixel. Without it, it is the top left corner.
    pub fn pivot(self, x: f32, y: f32) -> Self {
        Self { pivot: Some([x, y]), ..self }
    }

    /// Applies only these ranges. Without it all apply.
    pub fn ranges(self, ranges: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { ranges: Some(ranges.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the sheet's default look, which must choose ramps of the palette.
    pub fn look(self, look: impl Into<Look>) -> Self {
        Self { look: look.into(), ..self }
    }

    /// Flattens only these layers or groups of an Aseprite file, whether or not they are hidden.
    pub fn layers(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { layers: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Adds a mask, for smoothly shaded art. A sheet can have two, and the second applies to the result of the first.
    pub fn mask(mut self, mask: Mask) -> Self {
        self.masks.push(mask);
        self
    }

    /// Adds an animation, from each frame's number and its seconds on screen.
    pub fn animation(self, name: &str, playback: Playback, frames: impl IntoIterator<Item = (u32, f64)>) -> Self {
        self.declare(Declared::new(name, playback, frames))
    }

    pub(super) fn declare(mut self, new: Declared) -> Self {
        self.animations.retain(|old| old.animation.name != new.animation.name);
        self.animations.push(new);
        self
    }

    pub(super) fn of_grid(Grid([x, y]): Grid) -> Self {
        Self::default()
            .grid(x.size, y.size)
            .margin([x.margin[0], y.margin[0], x.margin[1], y.margin[1]])
            .spacing(x.spacing, y.spacing)
    }

    pub(super) fn whole_grid(&self) -> Option<Grid> {
        let lanes = |size: [u32; 2], axis: usize| Lanes {
            size: size[axis],
            margin: [self.margin[axis], self.margin[axis + 2]],
            spacing: self.spacing[axis],
        };
        self.grid.map(|size| Grid([0, 1].map(|axis| lanes(size, axis))))
    }
}
