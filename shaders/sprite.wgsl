// The sprite pipeline. It follows lookup.wgsl and tint.wgsl in one module.

// Set by the target.
override LINEAR_TARGET: bool;
override MULTISAMPLED: bool;
override DISCARD_CLEAR: bool;
// Set by what the batch holds, so that it pays only for what it uses.
override FILTERED: bool;
override SPRITE_TINTS: bool;
override BATCH_TINT: bool;

// The widest footprint, in texels: exact down to 1/8 scale, and never more than 9x9 taps.
const MAX_FOOTPRINT = 8.0;
const FAR = 1e6;

// Twin of `View` in src/gpu/batch.rs.
struct View {
    center: vec2f,
    // The cosine and sine of the view's rotation, times the zoom.
    axis: vec2f,
    middle: vec2f,
    size: vec2f,
    tint: vec4f,
    tint_rule: u32,
    zoom: f32,
    min_footprint: f32,
}

@group(1) @binding(0) var<uniform> view: View;

// Twin of `Instance` in src/gpu/instance.rs, which names the bits.
struct Instance {
    @location(0) position_scale: vec4f,
    @location(1) pivot: vec2f,
    @location(2) crop: vec4u,
    @location(3) tint: vec4f,
    @location(4) packed: vec3u,
}

struct Varyings {
    @builtin(position) position: vec4f,
    // In the frame's pixels, as are `art`, `window` and `footprint`.
    @location(0) point: vec2f,
    // What colour and alpha are multiplied by.
    @location(1) @interpolate(flat, either) gain: vec2f,
    @location(2) @interpolate(flat, either) texels: vec4u,
    @location(3) @interpolate(flat, either) entries: vec4u,
    @location(4) @interpolate(flat, either) art: vec4f,
    // The filter stops at these edges. Beyond the others it sees transparency.
    @location(5) @interpolate(flat, either) window: vec4f,
    @location(6) @interpolate(flat, either) footprint: vec2f,
    @location(7) @interpolate(flat, either) tint: vec4f,
    @location(8) @interpolate(flat, either) tint_rule: u32,
}

fn flag(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

fn rotate(v: vec2f, axis: vec2f) -> vec2f {
    return vec2f(v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x);
}

// Quarter turns are exact, however poor the GPU's sine.
fn axis_of(turn: u32) -> vec2f {
    let radians = f32(turn & 0x3fffu) * (6.28318531 / 65536.0);
    var axis = select(vec2f(cos(radians), sin(radians)), vec2f(1.0, 0.0), radians == 0.0);
    axis = select(axis, vec2f(-axis.y, axis.x), flag(turn, 14u));
    return select(axis, -axis, flag(turn, 15u));
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, sprite: Instance) -> Varyings {
    let bits = sprite.packed;
    let frame = palswap_frame(bits.x & 0x3ffffu, bits.y & 0x1ffffu);
    let flip = vec2<bool>(flag(bits.x, 18u), flag(bits.x, 19u));
    let pivot = select(frame.pivot, sprite.pivot, flag(bits.y, 17u));
    let scale = sprite.position_scale.zw;
    let turn = bits.z & 0xffffu;
    let opacity = f32(bits.y >> 24u) / 255.0;

    let crop = min(vec4f(sprite.crop), frame.size.xyxy);
    let art = vec4f(max(frame.art_min, crop.xy), min(frame.art_max, crop.zw));

    var out: Varyings;
    var quad = art;
    if FILTERED {
        // Art that reaches the edge of its frame or crop is taken to go on in a neighbour. Such an
        // edge stays hard, because two half-covered pixels would leave a seam between tiles.
        let hard = (art == crop) & vec4<bool>((turn & 0x3fffu) == 0u);
        out.window = select(vec4f(-FAR, -FAR, FAR, FAR), art, hard);
        out.footprint = clamp(1.0 / abs(scale * view.zoom), vec2f(max(view.min_footprint, 1e-3)), vec2f(MAX_FOOTPRINT));
        // With MSAA, a pixel whose centre needs shading must be covered whole.
        let margin = out.footprint * select(0.5, 1.25, MULTISAMPLED);
        quad = select(art + vec4f(-margin, margin), art, hard);
    }
    out.point = select(quad.xy, quad.zw, vec2<bool>(flag(corner, 0u), flag(corner, 1u)));

    let local = (select(out.point, frame.size - out.point, flip) - pivot) * scale;
    let world = sprite.position_scale.xy + rotate(local, axis_of(turn));
    // The nudge settles which texel a pixel takes when its centre falls between two.
    let screen = rotate(world - view.center, view.axis) + view.middle - select(1.0 / 64.0, 0.0, FILTERED);
    let clip = screen / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let visible = all(art.xy < art.zw);
    out.position = select(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(clip, f32(bits.z >> 16u) / 65535.0, 1.0), visible);

    out.gain = vec2f(opacity, select(opacity, 0.0, flag(bits.y, 18u)));
    out.texels = frame.image.texels;
    out.entries = frame.image.entries;
    out.art = art;
    if SPRITE_TINTS {
        out.tint = sprite.tint;
        out.tint_rule = ((bits.y >> 20u) & 15u) | ((bits.x >> 20u) << RULE_RANGE_SHIFT);
    }
    return out;
}

// One pixel of the art, tinted, in the target's space and premultiplied.
fn tap(in: Varyings, pixel: vec2u) -> vec4f {
    let image = PalswapImage(in.texels, in.entries);
    let index = palswap_index(image, pixel);
    let color = palswap_color(image, index);
    var rgb = color.rgb;
    if SPRITE_TINTS || BATCH_TINT {
        var range = 0u;
        if (in.tint_rule | view.tint_rule) >> RULE_RANGE_SHIFT != 0u {
            range = palswap_range(image, index);
        }
        if SPRITE_TINTS {
            rgb = tint(rgb, range, in.tint_rule, in.tint);
        }
        if BATCH_TINT {
            rgb = tint(rgb, range, view.tint_rule, view.tint);
        }
    }
    if LINEAR_TARGET {
        rgb = palswap_linear_from_encoded(rgb);
    }
    return vec4f(rgb * color.a, color.a);
}

// The mean of the art over the pixel's footprint. It is one tap where that lies within a texel,
// bilinear where it is a texel wide, and a box filter beyond.
fn filtered(in: Varyings) -> vec4f {
    let center = clamp(in.point, in.window.xy, in.window.zw);
    let low = max(center - in.footprint * 0.5, in.window.xy);
    let high = min(center + in.footprint * 0.5, in.window.zw);
    // A sliver too thin to see is not worth a tap.
    let sliver = min(in.footprint, vec2f(1.0)) / 1024.0;
    let first = max(floor(low + sliver), in.art.xy);
    let end = min(high - sliver, in.art.zw);

    var sum = vec4f(0.0);
    var texel = first;
    while all(texel < end) {
        let cover = min(texel + 1.0, high) - max(texel, low);
        sum += tap(in, vec2u(vec2i(texel))) * (cover.x * cover.y);
        texel = select(vec2f(first.x, texel.y + 1.0), vec2f(texel.x + 1.0, texel.y), texel.x + 1.0 < end.x);
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var color: vec4f;
    if FILTERED {
        color = filtered(in);
    } else {
        color = tap(in, palswap_nearest(in.art, in.point));
    }
    if DISCARD_CLEAR && color.a * in.gain.x == 0.0 {
        discard;
    }
    return color * in.gain.xxxy;
}
