// The sprite pipeline: its settings, what passes between its stages, and its entry points.
// It is one module with every file here but export.wgsl, which src/layout/shader.rs joins.

// Set by the target.
override LINEAR_TARGET: bool;
override MULTISAMPLED: bool;
override DISCARD_CLEAR: bool;
override STRAIGHT_ALPHA: bool;
// Set by what the batch holds, so that it pays only for what it uses.
override FILTERED: bool;
override FOUR_TAPS: bool;
override SOME_REDUCED: bool;
override ALL_REDUCED: bool;
override CUTS_OUT: bool;
override FIRST_MASK: bool;
override SECOND_MASK: bool;
override OUTLINES: bool;
override PLACED: bool;
override SPRITE_TINTS: bool;
override BATCH_TINT: bool;

// Twin of `Uniform` in src/layout/view.rs.
struct View {
    // The camera's centre in whole units, and in `middle` where that shows.
    center: vec2f,
    // The cosine and sine of the view's rotation, times the zoom.
    axis: vec2f,
    middle: vec2f,
    size: vec2f,
    tint: u32,
    tint_rule: u32,
    zoom: f32,
    min_footprint: f32,
    // The groups in sight, at 16 bits each.
    groups: array<vec4u, MOST_LISTED / 8u>,
}

@group(DRAW_GROUP) @binding(0) var<uniform> view: View;
@group(DRAW_GROUP) @binding(1) var instances: texture_2d_array<u32>;

// Lengths are in texels, from the top left corner of the art that is drawn, or of its reduced picture.
struct Varyings {
    @builtin(position) position: vec4f,
    // The point, less a half so that texel centres are whole numbers. Then the last texel.
    @location(0) point_last: vec4f,
    @location(1) @interpolate(flat, either) texels: vec4u,
    // Three of the image's entries, and the opacity, which is negative for an additive sprite.
    @location(2) @interpolate(flat, either) entries_opacity: vec4u,
    // The first tint, and the image's fourth entry, which only tints and links need.
    @location(3) @interpolate(flat, either) slope_rule: vec4u,
    @location(4) @interpolate(flat, either) offset_ranges: vec4u,
    // The filter stops at these edges. Beyond the others it sees transparency.
    @location(5) @interpolate(flat, either) window: vec4f,
    // A pixel's size. Then a hair's breadth if the sprite is cut out, or else 0.
    @location(6) @interpolate(flat, either) footprint_nudge: vec4f,
    // The reduced picture's start and height. Then the art's size, and how many of its last rows are a shaped tile.
    @location(7) @interpolate(flat, either) picture: vec4u,
}

// Each varying costs time for every triangle, even if it is unused. So a batch with no filtering
// passes only the first five, or with no tints or links the first three.
struct TintedVaryings {
    @builtin(position) position: vec4f,
    @location(0) point_last: vec4f,
    @location(1) @interpolate(flat, either) texels: vec4u,
    @location(2) @interpolate(flat, either) entries_opacity: vec4u,
    @location(3) @interpolate(flat, either) slope_rule: vec4u,
    @location(4) @interpolate(flat, either) offset_ranges: vec4u,
}

struct PlainVaryings {
    @builtin(position) position: vec4f,
    @location(0) point_last: vec4f,
    @location(1) @interpolate(flat, either) texels: vec4u,
    @location(2) @interpolate(flat, either) entries_opacity: vec4u,
}

// And a batch with masks or outlines passes those as well.
struct FullVaryings {
    @builtin(position) position: vec4f,
    @location(0) point_last: vec4f,
    @location(1) @interpolate(flat, either) texels: vec4u,
    @location(2) @interpolate(flat, either) entries_opacity: vec4u,
    @location(3) @interpolate(flat, either) slope_rule: vec4u,
    @location(4) @interpolate(flat, either) offset_ranges: vec4u,
    @location(5) @interpolate(flat, either) window: vec4f,
    @location(6) @interpolate(flat, either) footprint_nudge: vec4f,
    @location(7) @interpolate(flat, either) picture: vec4u,
    @location(8) @interpolate(flat, either) first_texels: vec4u,
    @location(9) @interpolate(flat, either) first_details: vec4u,
    @location(10) @interpolate(flat, either) second_texels: vec4u,
    @location(11) @interpolate(flat, either) second_details: vec4u,
    @location(12) @interpolate(flat, either) outline: vec2u,
}

// The sprite's masks and outline, which either stage sets first.
var<private> first_mask: PalswapMask;
var<private> second_mask: PalswapMask;
// Its colour, or 0. Then whether the art is hidden.
var<private> outline: vec2u;

@vertex
fn vertex_full(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> FullVaryings {
    let v = place(instance, vertex);
    return FullVaryings(
        v.position, v.point_last, v.texels, v.entries_opacity, v.slope_rule, v.offset_ranges, v.window, v.footprint_nudge, v.picture,
        first_mask.texels, first_mask.details, second_mask.texels, second_mask.details, outline,
    );
}

@vertex
fn vertex_filtered(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Varyings {
    return place(instance, vertex);
}

@vertex
fn vertex_tinted(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> TintedVaryings {
    let v = place(instance, vertex);
    return TintedVaryings(v.position, v.point_last, v.texels, v.entries_opacity, v.slope_rule, v.offset_ranges);
}

@vertex
fn vertex_plain(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> PlainVaryings {
    let v = place(instance, vertex);
    return PlainVaryings(v.position, v.point_last, v.texels, v.entries_opacity);
}

@fragment
fn fragment_full(v: FullVaryings) -> @location(0) vec4f {
    first_mask = PalswapMask(v.first_texels, v.first_details);
    second_mask = PalswapMask(v.second_texels, v.second_details);
    outline = v.outline;
    return shade(Varyings(v.position, v.point_last, v.texels, v.entries_opacity, v.slope_rule, v.offset_ranges, v.window, v.footprint_nudge, v.picture));
}

@fragment
fn fragment_filtered(v: Varyings) -> @location(0) vec4f {
    return shade(v);
}

@fragment
fn fragment_tinted(v: TintedVaryings) -> @location(0) vec4f {
    return shade(Varyings(v.position, v.point_last, v.texels, v.entries_opacity, v.slope_rule, v.offset_ranges, vec4f(), vec4f(), vec4u()));
}

@fragment
fn fragment_plain(v: PlainVaryings) -> @location(0) vec4f {
    return shade(Varyings(v.position, v.point_last, v.texels, v.entries_opacity, vec4u(), vec4u(), vec4f(), vec4f(), vec4u()));
}
