use std::ops::Range;

use super::{
    cull::{Bounds, MOST_LISTED},
    fields::OPERATION,
    hold::Hold,
    ranges::reach_word,
    reduced::scale_class,
    shader::{Sampling, Variant},
    sprites::{GROUP, Sprites},
    store::Store,
};
use crate::{Camera, Result, Tint};

/// How sprites are resampled. Filtering follows the palette lookup, on premultiplied colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Each pixel takes the texel under its centre. It shimmers when zoomed out.
    Nearest,
    /// An upright sprite at a whole-number scale is sharp, on the nearest pixel. Elsewhere texels stay
    /// square, with anti-aliased edges, and are averaged when zoomed out.
    #[default]
    Crisp,
    /// Bilinear when zoomed in, and averaged when zoomed out. Sprites move by fractions of a pixel.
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
    /// The groups in sight, and the camera, sprites and packs that they were found for.
    groups: Vec<u16>,
    culled_for: Option<(Camera, u32, u32)>,
    /// Whether those groups' reduced pictures were listed then.
    wants_reduced: bool,
}

/// One indexed draw call, with [`QUAD_INDICES`](super::QUAD_INDICES) and no vertex buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// The shader that it needs.
    pub variant: Variant,
    /// How many indices, from the first.
    pub indices: u32,
    /// The instances. The shader must see these numbers, not ones from 0.
    pub instances: Range<u32>,
    /// The class of the zoom, if reduced pictures would help.
    pub(super) zoomed_out: Option<u16>,
    /// Whether the sprites have listed the pictures of all that it draws.
    pub(super) is_listed: bool,
}

/// From this scale on, so few crisp pixels touch a second texel that a loop beats four taps.
const MOSTLY_ONE_TAP: f32 = 4.0;
/// It does too if at most one sprite in so many needs filtering.
const FEW: usize = 8;
/// Twin of `MAX_FOOTPRINT` in `shaders/filter.wgsl`.
const LEAST_TAPPED: f32 = 1.0 / 64.0;

/// The instance that stands for the first listed group. No group has so high a number.
pub(super) const LISTED: u32 = 1 << 16;
const _: () = assert!(crate::limits::SPRITES / GROUP < LISTED as usize);

/// The parts of a pixel that the camera moves by. Twin of `settled` in `shaders/place.wgsl`.
const STEPS: f32 = 256.0;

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
    groups: [u16; MOST_LISTED],
}

impl View {
    /// The size of [`bytes`](Self::bytes).
    pub const SIZE: usize = size_of::<Uniform>();

    /// With the default filter, and no tint.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            filter: Filter::default(),
            tint: Tint::default(),
            tint_range: None,
            groups: Vec::new(),
            culled_for: None,
            wants_reduced: false,
        }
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
        self.tint_range = store.range_of(tint)?.map(|number| (number, store.ranges.hold(number)));
        self.tint.clone_from(tint);
        Ok(())
    }

    /// Leaves what is out of sight out of the [`draw`](Self::draw), until the camera, the sprites or the packs
    /// change. It changes the [`bytes`](Self::bytes).
    pub fn cull(&mut self, store: &Store, sprites: &mut Sprites) {
        self.groups.clear();
        self.groups.extend(sprites.groups_in(store, Bounds::in_view(self.camera)));
        self.culled_for = Some((self.camera, sprites.serial, store.packs_serial));
        self.wants_reduced = self.is_zoomed_out(sprites);
        if self.wants_reduced {
            sprites.want_reduced(&self.groups);
        }
    }

    /// The content of the draw's uniform buffer.
    pub fn bytes(&self) -> [u8; Self::SIZE] {
        let Camera { size, center, zoom, .. } = self.camera;
        let range = self.tint_range.as_ref().map_or(0, |&(number, _)| number);
        let center = center.map(f32::round);
        let mut groups = [0; MOST_LISTED];
        groups.iter_mut().zip(&self.groups).for_each(|(listed, &group)| *listed = group);
        bytemuck::cast(Uniform {
            groups,
            center,
            axis: self.axis().map(|part| part * zoom),
            middle: self.camera.to_screen(center).map(|at| (at * STEPS).round() / STEPS),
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
        let sampling = self.sampling(sprites);
        let variant = Variant {
            sampling,
            sprite_tints: survey.tinted,
            batch_tint: !self.tint.effect.is_none(),
            tints_mix_channels: survey.tints_mix_channels || self.tint.effect.mixes_channels(),
            placed: survey.has_extras,
            outlines: survey.has_outlines,
            masks: needs.masks(),
            links: needs.has_links(),
            cuts_out: sampling != Sampling::Nearest && (needs.is_shaped() || survey.has_turned_crop),
            vision: store.scheme.vision.is_some(),
        };
        let is_culled = self.culled_for == Some((self.camera, sprites.serial, store.packs_serial));
        let instances = if !is_culled {
            0..sprites.len().div_ceil(GROUP) as u32
        } else if self.groups.len() <= MOST_LISTED {
            LISTED..LISTED + self.groups.len() as u32
        } else {
            self.groups[0].into()..u32::from(self.groups[self.groups.len() - 1]) + 1
        };
        let zoomed_out = self.is_zoomed_out(sprites).then(|| scale_class(zoom));
        (!instances.is_empty()).then(|| Draw {
            variant,
            indices: sprites.len().min(GROUP) as u32 * 6,
            instances,
            zoomed_out,
            is_listed: is_culled && self.wants_reduced,
        })
    }

    fn sampling(&self, sprites: &Sprites) -> Sampling {
        let (unsharp, least_scale) = (self.unsharp(sprites), sprites.survey.least_scale * self.camera.zoom.abs());
        match self.filter {
            Filter::Nearest => Sampling::Nearest,
            Filter::Crisp if unsharp == 0 => Sampling::Nearest,
            Filter::Crisp if unsharp * FEW <= sprites.len() || least_scale >= MOSTLY_ONE_TAP => Sampling::Area,
            Filter::Crisp | Filter::Smooth if least_scale >= 1.0 => Sampling::FourTaps,
            Filter::Crisp | Filter::Smooth => Sampling::Area,
        }
    }

    /// How many of the sprites may not be upright on the screen, at a whole-number scale.
    fn unsharp(&self, sprites: &Sprites) -> usize {
        let is_sharp = self.axis().contains(&0.0) && self.camera.zoom.fract() == 0.0;
        if is_sharp { sprites.survey.unsharp } else { sprites.len() }
    }

    fn is_zoomed_out(&self, sprites: &Sprites) -> bool {
        let least_scale = sprites.survey.least_scale * self.camera.zoom.abs();
        let is_worth_it =
            (least_scale < 0.5 && self.unsharp(sprites) * FEW > sprites.len()) || least_scale < LEAST_TAPPED;
        self.filter != Filter::Nearest && self.tint_range.is_none() && is_worth_it
    }

    /// The cosine and sine of the world's turn on the screen, which are exact at quarter turns.
    fn axis(&self) -> [f32; 2] {
        let (sin, cos) = (-self.camera.rotation).sin_cos();
        [cos, sin].map(|part| if part.abs() < 1e-6 { 0.0 } else { part })
    }
}
