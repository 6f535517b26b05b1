use super::{
    fields::OPERATION,
    hold::Hold,
    ranges::reach_word,
    shader::{Sampling, Variant},
    sprites::{GROUP, Sprites},
    store::Store,
    survey::is_whole,
};
use crate::{Camera, Error, Result, Tint, sprite::RangeKey};

/// How sprites are resampled. Filtering follows the palette lookup, on premultiplied colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Each pixel takes the texel under its centre. It shimmers when zoomed out.
    Nearest,
    /// The same as nearest at whole-number scales on the pixel grid. Elsewhere texels stay square,
    /// with anti-aliased edges, and are averaged when zoomed out.
    #[default]
    Crisp,
    /// Bilinear when zoomed in, and averaged when zoomed out.
    Smooth,
}

/// How one draw sees its sprites.
#[derive(Clone, Debug)]
pub struct View {
    /// Where from.
    pub camera: Camera,
    /// For all of the sprites.
    pub filter: Filter,
    tint: Tint,
    /// The number of the tint's range, if it has one.
    tint_range: Option<(u32, Hold)>,
}

/// One indexed draw call, with [`QUAD_INDICES`](super::QUAD_INDICES) and no vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// The shader that it needs.
    pub variant: Variant,
    /// How many indices, from the first.
    pub indices: u32,
    /// How many instances.
    pub instances: u32,
}

/// From this scale on, so few crisp pixels touch a second texel that a loop beats four taps.
const MOSTLY_ONE_TAP: f32 = 4.0;

/// Twin of `View` in `shaders/sprite.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    center: [f32; 2],
    axis: [f32; 2],
    middle: [f32; 2],
    size: [f32; 2],
    tint: u32,
    tint_rule: u32,
    zoom: f32,
    min_footprint: f32,
}

impl View {
    /// The size of [`bytes`](Self::bytes).
    pub const SIZE: usize = size_of::<Uniform>();

    /// With the default filter, and no tint.
    pub fn new(camera: Camera) -> Self {
        Self { camera, filter: Filter::default(), tint: Tint::default(), tint_range: None }
    }

    /// The same view, for what may be another store. It loses a tint of a range that that store never had.
    #[must_use]
    pub fn for_store(&self, store: &Store) -> Self {
        if self.tint_range.as_ref().is_none_or(|(number, hold)| store.ranges.gave(*number, hold)) {
            return self.clone();
        }
        let mut view = Self { filter: self.filter, ..Self::new(self.camera) };
        _ = view.set_tint(store, &self.tint);
        view
    }

    /// Sets the tint that follows each sprite's own. Fails if it names a range that no pack of the store has.
    pub fn set_tint(&mut self, store: &Store, tint: &Tint) -> Result<()> {
        let number = |name| {
            store.ranges.number(RangeKey::of(name)).ok_or_else(|| Error::unknown("range", name, store.range_names()))
        };
        self.tint_range = tint.range().map(number).transpose()?.map(|number| (number, store.ranges.hold(number)));
        self.tint.clone_from(tint);
        Ok(())
    }

    /// The content of the draw's uniform buffer.
    pub fn bytes(&self) -> [u8; Self::SIZE] {
        let Camera { size, center, zoom, rotation } = self.camera;
        let range = self.tint_range.as_ref().map_or(0, |&(number, _)| number);
        bytemuck::cast(Uniform {
            center,
            axis: [rotation.cos() * zoom, -rotation.sin() * zoom],
            middle: self.camera.middle(),
            size: size.map(|side| side as f32),
            tint: self.tint.effect.value.bits(),
            tint_rule: OPERATION.of(self.tint.effect.operation as u32) | reach_word(&self.tint.reach, range),
            zoom,
            min_footprint: if self.filter == Filter::Smooth { 1.0 } else { 0.0 },
        })
    }

    /// The draw call for these sprites, unless there is nothing to see.
    pub fn draw(&self, store: &Store, sprites: &Sprites) -> Option<Draw> {
        let Camera { size, center, zoom, rotation } = self.camera;
        if sprites.is_empty()
            || size.contains(&0)
            || ![center[0], center[1], zoom, rotation].iter().all(|x| x.is_finite())
        {
            return None;
        }
        let survey = sprites.survey;
        // A reload can change what a frame needs.
        let needs = if sprites.packs_serial == store.packs_serial { survey.needs } else { store.needs };
        let camera_on_grid = rotation == 0.0 && [zoom, center[0] * zoom, center[1] * zoom].into_iter().all(is_whole);
        let least_scale = survey.least_scale * zoom.abs();
        let sampling = match self.filter {
            Filter::Nearest => Sampling::Nearest,
            Filter::Crisp if survey.on_grid && !needs.half_pivot() && camera_on_grid => Sampling::Nearest,
            Filter::Crisp if (1.0..MOSTLY_ONE_TAP).contains(&least_scale) => Sampling::FourTaps,
            Filter::Smooth if least_scale >= 1.0 => Sampling::FourTaps,
            Filter::Crisp | Filter::Smooth => Sampling::Area,
        };
        let variant = Variant {
            sampling,
            sprite_tints: survey.tinted,
            batch_tint: !self.tint.effect.is_none(),
            tints_mix_channels: survey.tints_mix_channels || self.tint.effect.mixes_channels(),
            links: needs.links(),
        };
        Some(Draw {
            variant,
            indices: sprites.len().min(GROUP) as u32 * 6,
            instances: sprites.len().div_ceil(GROUP) as u32,
        })
    }
}
