use std::sync::Arc;

use crate::{Color, Image};

/// Which pixels of smoothly shaded art take a range's colour, and how much of it. `docs/masks.md` has the formulas.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    pub(in crate::convert) range: String,
    pub(in crate::convert) weights: Weights,
}

/// How the team's colour is mixed into the art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaskMode {
    /// The team's colour, times the pixel's luma.
    Luma,
    /// The team's colour, times the pixel's.
    Multiply,
    /// The mask's own picture times the team's colour, drawn over the art.
    Layer,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::convert) enum Weights {
    /// With the path from the sheet's folder, in which `{stem}` is the sheet's.
    File(String, MaskMode),
    Image(Arc<Image>, MaskMode),
    Like(Color),
}

impl Mask {
    /// From a file. `path` leads from the sheet's folder, and `{stem}` in it is the sheet's name with no extension.
    /// A sheet that has no such file is not masked.
    pub fn file(range: impl Into<String>, path: impl Into<String>, mode: MaskMode) -> Self {
        Self { range: range.into(), weights: Weights::File(path.into(), mode) }
    }

    /// From a picture of the sheet's size.
    pub fn image(range: impl Into<String>, image: Image, mode: MaskMode) -> Self {
        Self { range: range.into(), weights: Weights::Image(Arc::new(image), mode) }
    }

    /// From the art itself: pixels near this colour's hue take the team's, and keep their shading.
    pub fn like(range: impl Into<String>, color: Color) -> Self {
        Self { range: range.into(), weights: Weights::Like(color) }
    }

    pub(in crate::convert) fn path(&self) -> Option<&str> {
        if let Weights::File(path, _) = &self.weights { Some(path) } else { None }
    }
}
