//! The WGSL that reads the layout, and its variants.

use super::{cull::MOST_LISTED, sprites::GROUP, store::Store, view::LISTED};

macro_rules! lookup {
    () => {
        concat!(frame_fields!(), include_str!("../../shaders/lookup.wgsl"), include_str!("../../shaders/mask.wgsl"))
    };
}

/// The WGSL of the palette lookup, in group 0, to join to a shader of your own. See `docs/own-shaders.md`.
pub const LOOKUP_WGSL: &str = concat!("const PALSWAP_GROUP = 0;\n", lookup!());

/// [`LOOKUP_WGSL`], in any group.
pub fn lookup_wgsl(group: u32) -> String {
    format!("const PALSWAP_GROUP = {group};\n{}", lookup!())
}

/// The whole sprite shader, with the store's bindings in one group and a draw's in another.
pub fn sprite_wgsl(store_group: u32, draw_group: u32) -> String {
    unfinished_sprite_wgsl(store_group, draw_group) + "fn finished(color: vec4f) -> vec4f { return color; }\n"
}

/// [`sprite_wgsl`] without `fn finished(color: vec4f) -> vec4f`, for an engine to add its tone mapping as.
/// It takes and gives a premultiplied colour, before the sprite's opacity.
pub fn unfinished_sprite_wgsl(store_group: u32, draw_group: u32) -> String {
    let stages = concat!(
        sprite_fields!(),
        include_str!("../../shaders/tint.wgsl"),
        include_str!("../../shaders/sprite.wgsl"),
        include_str!("../../shaders/reduced.wgsl"),
        include_str!("../../shaders/instance.wgsl"),
        include_str!("../../shaders/filter.wgsl"),
        include_str!("../../shaders/place.wgsl"),
        include_str!("../../shaders/outline.wgsl"),
        include_str!("../../shaders/shade.wgsl"),
    );
    let sizes = format!("const GROUP = {GROUP}u;\nconst LISTED = {LISTED}u;\nconst MOST_LISTED = {MOST_LISTED}u;\n");
    format!("{}const DRAW_GROUP = {draw_group};\n{sizes}{stages}", lookup_wgsl(store_group))
}

const CORNERS: [u16; 6] = [0, 1, 2, 2, 1, 3];

/// The index buffer of every [`Draw`](super::Draw).
pub const QUAD_INDICES: [u16; GROUP * 6] = {
    let (mut indices, mut at) = ([0; GROUP * 6], 0);
    while at < indices.len() {
        indices[at] = (at / 6 * 4) as u16 + CORNERS[at % 6];
        at += 1;
    }
    indices
};

/// An index buffer with six indices for each sprite. Any run of them can be drawn from it, as instance 0.
pub fn run_indices(sprites: u32) -> Vec<u32> {
    (0..sprites).flat_map(|sprite| CORNERS.map(|corner| sprite * 4 + u32::from(corner))).collect()
}

/// What a draw asks of the shader. Each combination is a pipeline without the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub(super) sampling: Sampling,
    pub(super) sprite_tints: bool,
    pub(super) batch_tint: bool,
    pub(super) tints_mix_channels: bool,
    pub(super) links: bool,
    pub(super) masks: usize,
    pub(super) outlines: bool,
    pub(super) cuts_out: bool,
    pub(super) placed: bool,
    pub(super) vision: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Sampling {
    #[default]
    Nearest,
    /// For a footprint of at most one texel.
    FourTaps,
    Area,
    /// Area, on a reduced picture where there is one.
    SomeReduced,
    /// Four taps on reduced pictures.
    AllReduced,
}

/// What a pipeline draws into, and from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Output {
    /// Whether the target is sRGB or float, and so takes linear values.
    pub is_linear: bool,
    /// Whether it has MSAA.
    pub is_multisampled: bool,
    /// Whether the pipeline writes depth or stencil, which transparent pixels then must not.
    pub writes_depth: bool,
    /// [`Mirror::is_paged`](super::Mirror::is_paged).
    pub is_paged: bool,
    /// Whether it replaces pixels instead of blending, and so writes straight alpha.
    pub is_unblended: bool,
}

impl Variant {
    /// All that draws of plain sprites from the store can need with its packs and scheme, for compiling ahead.
    pub fn all(store: &Store) -> Vec<Self> {
        let (plain, mut all) = (Self { vision: store.scheme.vision.is_some(), ..Self::default() }, Vec::new());
        for sampling in
            [Sampling::Nearest, Sampling::FourTaps, Sampling::Area, Sampling::SomeReduced, Sampling::AllReduced]
        {
            all.push(Self { sampling, ..plain });
            for (sprite_tints, batch_tint) in [(true, false), (false, true), (true, true)] {
                all.extend([false, true].map(|mix| Self {
                    sampling,
                    sprite_tints,
                    batch_tint,
                    tints_mix_channels: mix,
                    ..plain
                }));
            }
        }
        let can_have_outlines = |variant: &Self| !variant.batch_tint && variant.sampling != Sampling::AllReduced;
        all.extend(all.clone().into_iter().filter(can_have_outlines).map(|variant| Self { outlines: true, ..variant }));
        let filtered = all.clone().into_iter().filter(|variant| variant.sampling != Sampling::Nearest);
        all.extend(filtered.map(|variant| Self { cuts_out: true, ..variant }));
        if store.needs.has_links() {
            all.extend(all.clone().into_iter().map(|variant| Self { links: true, ..variant }));
        }
        let unmasked = all.clone();
        for masks in 1..=store.needs.masks() {
            all.extend(unmasked.iter().map(|&variant| Self { masks, ..variant }));
        }
        all
    }

    /// The names of its vertex and fragment functions.
    pub fn entry_points(self) -> [&'static str; 2] {
        match self.sampling {
            _ if (self.masks > 0 || self.outlines) && self.sampling != Sampling::AllReduced => {
                ["vertex_full", "fragment_full"]
            }
            Sampling::Nearest if self.sprite_tints || self.batch_tint || self.links => {
                ["vertex_tinted", "fragment_tinted"]
            }
            Sampling::Nearest => ["vertex_plain", "fragment_plain"],
            _ => ["vertex_filtered", "fragment_filtered"],
        }
    }

    /// The value of each `override`, for both stages.
    pub fn constants(self, output: Output) -> Vec<(&'static str, f64)> {
        let switches = [
            ("LINEAR_TARGET", output.is_linear),
            ("MULTISAMPLED", output.is_multisampled),
            ("DISCARD_CLEAR", output.writes_depth || output.is_unblended),
            ("STRAIGHT_ALPHA", output.is_unblended),
            ("PALSWAP_PAGED", output.is_paged),
            ("PALSWAP_LINKS", self.links),
            ("PALSWAP_VISION", self.vision),
            ("FILTERED", self.sampling != Sampling::Nearest),
            ("FOUR_TAPS", matches!(self.sampling, Sampling::FourTaps | Sampling::AllReduced)),
            ("SOME_REDUCED", matches!(self.sampling, Sampling::SomeReduced | Sampling::AllReduced)),
            ("ALL_REDUCED", self.sampling == Sampling::AllReduced),
            ("CUTS_OUT", self.cuts_out),
            ("FIRST_MASK", self.masks > 0 && self.sampling != Sampling::AllReduced),
            ("SECOND_MASK", self.masks > 1 && self.sampling != Sampling::AllReduced),
            ("OUTLINES", self.outlines),
            ("PLACED", self.placed),
            ("SPRITE_TINTS", self.sprite_tints),
            ("BATCH_TINT", self.batch_tint),
            ("TINTS_MIX_CHANNELS", self.tints_mix_channels),
        ];
        switches.map(|(name, is_on)| (name, f64::from(is_on))).into()
    }
}
