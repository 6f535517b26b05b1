//! What a game draws, and where. None of it needs a GPU.

mod camera;
mod nine_slice;
mod order;
mod pick;
mod readers;

use std::f32::consts::TAU;

pub use camera::Camera;
pub use order::{DrawOrder, Sorted};
pub use pick::Pixel;

use crate::{
    Color, Frame, FrameId, Tint,
    color::{Effect, Reach, byte},
    pack::Flip,
};

/// A look that a renderer holds as a palette row. The default shows each sheet's own look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LookId {
    pub(crate) row: u32,
    /// Unique in the process, so that a released look and another renderer's are both caught.
    pub(crate) serial: u32,
}

/// One frame drawn somewhere. World units are the art's pixels, and y points down.
///
/// ```
/// # use palswap::{Pack, Sprite};
/// # let knight = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?.find("knight.png")?;
/// let sprite = Sprite::new(knight.frame(0)).at(40.0, 24.0).flip_x(true).opacity(0.5);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(crate) position: [f32; 2],
    pub(crate) scale: [f32; 2],
    /// Zero unless `has_pivot`. An `Option` would cost a branch for each sprite.
    pub(crate) pivot: [f32; 2],
    pub(crate) has_pivot: bool,
    /// Left, top, right and bottom, in the frame's pixels.
    pub(crate) crop: [u16; 4],
    pub(crate) frame: FrameId,
    pub(crate) look: LookId,
    pub(crate) effect: Effect,
    pub(crate) reach: Reach<RangeKey>,
    /// In 65,536ths of a full turn.
    pub(crate) turn: u16,
    pub(crate) depth: u16,
    pub(crate) layer: i16,
    pub(crate) opacity: u8,
    pub(crate) flip: Flip,
    pub(crate) additive: bool,
    /// Clear for none.
    pub(crate) outline: Color,
    pub(crate) hides_art: bool,
    /// Zero unless `has_sort_y`.
    pub(crate) sort_y: f32,
    pub(crate) has_sort_y: bool,
}

/// A range's name as a hash, which keeps sprites small and `Copy`. A store refuses two names with one hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed)]
pub(crate) struct RangeKey(u64);

impl RangeKey {
    /// FNV-1a.
    #[inline]
    pub fn of(name: &str) -> Self {
        Self(
            name.bytes()
                .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)),
        )
    }

    #[inline]
    pub fn reach(tint: &Tint) -> Reach<Self> {
        match &tint.reach {
            Reach::All => Reach::All,
            Reach::Only(range) => Reach::Only(Self::of(range)),
            Reach::Except(range) => Reach::Except(Self::of(range)),
        }
    }
}

impl Sprite {
    /// The frame at the origin, unscaled, in its sheet's own look.
    #[inline]
    pub fn new(frame: FrameId) -> Self {
        Self {
            position: [0.0; 2],
            scale: [1.0; 2],
            pivot: [0.0; 2],
            has_pivot: false,
            crop: [0, 0, u16::MAX, u16::MAX],
            frame,
            look: LookId::default(),
            effect: Effect::default(),
            reach: Reach::All,
            turn: 0,
            depth: 0,
            layer: 0,
            opacity: 255,
            flip: Flip::default(),
            additive: false,
            outline: Color::CLEAR,
            hides_art: false,
            sort_y: 0.0,
            has_sort_y: false,
        }
    }

    /// Puts the pivot at x,y in the world. A sprite at NaN or infinity is not drawn.
    #[inline]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: [x, y], ..self }
    }

    /// Shows another frame.
    #[inline]
    pub fn frame(self, frame: FrameId) -> Self {
        Self { frame, ..self }
    }

    /// Colours the sprite with a look from `Renderer::look`.
    #[inline]
    pub fn look(self, look: LookId) -> Self {
        Self { look, ..self }
    }

    /// Replaces the frame's own pivot, in pixels from its top left corner.
    #[inline]
    pub fn pivot(self, x: f32, y: f32) -> Self {
        Self { pivot: [x, y], has_pivot: true, ..self }
    }

    /// Scales about the pivot. A negative scale mirrors about it.
    #[inline]
    pub fn scale(self, x: f32, y: f32) -> Self {
        Self { scale: [x, y], ..self }
    }

    /// Turns clockwise about the pivot, in steps of 1/65,536 of a turn.
    #[inline]
    pub fn rotation(self, radians: f32) -> Self {
        Self { turn: (radians * (65536.0 / TAU) + 0.5f32.copysign(radians)) as i64 as u16, ..self }
    }

    /// Mirrors the picture left to right, within the frame's rectangle.
    #[inline]
    pub fn flip_x(self, flip: bool) -> Self {
        Self { flip: Flip::new(flip, self.flip.y()), ..self }
    }

    /// Mirrors the picture top to bottom, within the frame's rectangle.
    #[inline]
    pub fn flip_y(self, flip: bool) -> Self {
        Self { flip: Flip::new(self.flip.x(), flip), ..self }
    }

    /// From 0, invisible, to 1, in steps of 1/255.
    #[inline]
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity: byte(opacity), ..self }
    }

    /// Tints the sprite after its look.
    #[inline]
    pub fn tint(self, tint: &Tint) -> Self {
        Self { effect: tint.effect, reach: RangeKey::reach(tint), ..self }
    }

    /// Adds the sprite's light to what is behind it, as a glow does, instead of covering it.
    #[inline]
    pub fn additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// Draws only this rectangle of the frame, where it would lie in the whole.
    #[inline]
    pub fn crop(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        let edges = [x, y, x.saturating_add(width), y.saturating_add(height)];
        Self { crop: edges.map(|edge| edge.min(u16::MAX.into()) as u16), ..self }
    }

    /// The value for the caller's depth attachment, from 0 to 1 in steps of 1/65,535.
    #[inline]
    pub fn depth(self, depth: f32) -> Self {
        Self { depth: (depth * 65535.0 + 0.5) as u16, ..self }
    }

    /// The layer for a [`DrawOrder`]: higher layers are drawn over lower ones.
    #[inline]
    pub fn layer(self, layer: i16) -> Self {
        Self { layer, ..self }
    }

    /// Where [`DrawOrder::by_y`] sorts it, in place of its position. Give a unit's layers and shadow the y of the
    /// ground under it, and they stay together, even in a jump.
    #[inline]
    pub fn sort_y(self, y: f32) -> Self {
        Self { sort_y: y, has_sort_y: true, ..self }
    }

    /// Draws a line, one texel wide, around the pixels that are at least half opaque. No tint changes it.
    /// [`Color::CLEAR`] takes it away.
    #[inline]
    pub fn outline(self, color: Color) -> Self {
        Self { outline: color.faded(255), hides_art: false, ..self }
    }

    /// Draws the [`outline`](Self::outline), and not the art.
    #[inline]
    pub fn outline_only(self, color: Color) -> Self {
        Self { hides_art: true, ..self.outline(color) }
    }

    /// The sprites that draw `layers`, from the bottom up, with one outline around them all.
    pub fn outline_stack(layers: &[Self], color: Color) -> impl Iterator<Item = Self> {
        layers.iter().map(move |layer| layer.outline_only(color)).chain(layers.iter().copied())
    }

    /// The pixel of its frame at a world point, flipped as it is. It may lie outside the frame.
    pub(crate) fn pixel_at(&self, frame: &Frame, point: [f32; 2]) -> [i32; 2] {
        let pivot = self.get_pivot().unwrap_or(frame.pivot());
        let mut offset = [0, 1].map(|axis| point[axis] - self.position[axis]);
        if self.turn != 0 {
            offset = rotate(offset, -self.get_rotation());
        }
        [0, 1].map(|axis| {
            let at = offset[axis] / self.scale[axis] + pivot[axis];
            let at = if at.abs() < 1e6 { at.floor() as i32 } else { 1_000_000 };
            if self.get_flip()[axis] { i32::from(frame.size[axis]) - 1 - at } else { at }
        })
    }

    /// Where a point of its frame lies in the world, whatever its flips.
    pub(crate) fn in_world(&self, frame: &Frame, point: [f32; 2]) -> [f32; 2] {
        let pivot = self.get_pivot().unwrap_or(frame.pivot());
        let [x, y] = rotate([0, 1].map(|axis| (point[axis] - pivot[axis]) * self.scale[axis]), self.get_rotation());
        [self.position[0] + x, self.position[1] + y]
    }

    /// A pixel of its frame, unless it is cropped away.
    pub(crate) fn kept(&self, pixel: [i32; 2]) -> Option<[usize; 2]> {
        let is_kept = |axis: usize| (self.crop[axis].into()..self.crop[axis + 2].into()).contains(&pixel[axis]);
        (is_kept(0) && is_kept(1)).then(|| pixel.map(|at| at as usize))
    }
}

/// Turns a vector clockwise, as seen with y down.
fn rotate([x, y]: [f32; 2], radians: f32) -> [f32; 2] {
    let (sin, cos) = radians.sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}
