// The sprite pipeline. It follows lookup.wgsl and tint.wgsl in one module.

// Set by the target.
override LINEAR_TARGET: bool;
override MULTISAMPLED: bool;
override DISCARD_CLEAR: bool;
// Set by what the batch holds, so that it pays only for what it uses.
override FILTERED: bool;
override BILINEAR: bool;
override SPRITE_TINTS: bool;
override BATCH_TINT: bool;

// The widest footprint, in texels: exact down to 1/8 scale, and never more than 9x9 taps.
const MAX_FOOTPRINT = 8.0;
const FAR = 1e6;
// Adding this rounds a float to a whole number, which is then in its low bits. That is cheaper
// than a conversion, and `place` takes the high bits out of the image's address.
const ROUNDER = 12582912.0;
const ROUNDER_BITS = 0x4b400000u;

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

// Lengths are in texels, from the top left corner of the art that is drawn.
struct Varyings {
    @builtin(position) position: vec4f,
    // Less a half, so that texel centres are whole numbers.
    @location(0) point: vec2f,
    // The last texel, and what colour and alpha are multiplied by.
    @location(1) @interpolate(flat, either) last_gain: vec4f,
    @location(2) @interpolate(flat, either) texels: vec4u,
    @location(3) @interpolate(flat, either) entries: vec4u,
    // The filter stops at these edges. Beyond the others it sees transparency.
    @location(4) @interpolate(flat, either) window: vec4f,
    // The footprint of a pixel, and the tint's rule.
    @location(5) @interpolate(flat, either) footprint_rule: vec3f,
    @location(6) @interpolate(flat, either) tint: vec4f,
}

// The same for a batch with no filtering and no tints of its sprites' own. Each varying costs
// time for every triangle, even if it is unused.
struct FewVaryings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) last_gain: vec4f,
    @location(2) @interpolate(flat, either) texels: vec4u,
    @location(3) @interpolate(flat, either) entries: vec4u,
}

fn flag(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

fn rotate(v: vec2f, axis: vec2f) -> vec2f {
    return vec2f(v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x);
}

// The cosine and sine, by their series about the nearest quarter turn. Those turns come out exact,
// and the rest within 4e-5, which a GPU's own sine does not promise.
fn axis_of(turn: u32) -> vec2f {
    let quarters = (turn + 0x2000u) >> 14u;
    let x = f32(i32(turn) - i32(quarters << 14u)) * (6.28318531 / 65536.0);
    let y = x * x;
    let axis = vec2f(1.0 + y * (y * (1.0 / 24.0 - y * (1.0 / 720.0)) - 0.5), x + x * y * (y * (1.0 / 120.0) - 1.0 / 6.0));
    return select(axis, vec2f(-axis.y, axis.x), flag(quarters, 0u)) * select(1.0, -1.0, flag(quarters, 1u));
}

fn place(corner: u32, sprite: Instance) -> Varyings {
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
        out.window = select(vec4f(-FAR, -FAR, FAR, FAR), art - art.xyxy, hard);
        let footprint = clamp(1.0 / abs(scale * view.zoom), vec2f(max(view.min_footprint, 1e-3)), vec2f(MAX_FOOTPRINT));
        // With MSAA, a pixel whose centre needs shading must be covered whole.
        let margin = footprint * select(0.5, 1.25, MULTISAMPLED);
        quad = select(art + vec4f(-margin, margin), art, hard);
        out.footprint_rule = vec3f(footprint, 0.0);
    }
    let point = select(quad.xy, quad.zw, vec2<bool>(flag(corner, 0u), flag(corner, 1u)));

    let local = (select(point, frame.size - point, flip) - pivot) * scale;
    let world = sprite.position_scale.xy + rotate(local, axis_of(turn));
    // The nudge settles which texel a pixel takes when its centre falls between two.
    let screen = rotate(world - view.center, view.axis) + view.middle - select(1.0 / 64.0, 0.0, FILTERED);
    let clip = screen / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let visible = all(art.xy < art.zw);
    out.position = select(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(clip, f32(bits.z >> 16u) / 65535.0, 1.0), visible);

    out.point = point - art.xy - 0.5;
    out.last_gain = vec4f(art.zw - art.xy - 1.0, opacity, select(opacity, 0.0, flag(bits.y, 18u)));
    out.texels = frame.image.texels;
    out.texels.x += dot(vec2u(art.xy) - ROUNDER_BITS, out.texels.yz);
    out.entries = frame.image.entries;
    if SPRITE_TINTS {
        out.tint = sprite.tint;
        out.footprint_rule.z = f32(((bits.y >> 20u) & 15u) | ((bits.x >> 20u) << RULE_RANGE_SHIFT));
    }
    return out;
}

// The texel nearest to a point on the art: tinted, in the target's space, premultiplied and weighted.
fn tap(in: Varyings, point: vec2f, weight: f32) -> vec4f {
    let image = PalswapImage(in.texels, in.entries);
    let index = palswap_index(image, bitcast<vec2u>(point + ROUNDER));
    let color = palswap_color(image, index);
    var rgb = color.rgb;
    if SPRITE_TINTS || BATCH_TINT {
        let rule = u32(in.footprint_rule.z);
        var range = 0u;
        if (rule | view.tint_rule) >> RULE_RANGE_SHIFT != 0u {
            range = palswap_range(image, index);
        }
        if SPRITE_TINTS {
            rgb = tint(rgb, range, rule, in.tint);
        }
        if BATCH_TINT {
            rgb = tint(rgb, range, view.tint_rule, view.tint);
        }
    }
    if LINEAR_TARGET {
        rgb = palswap_linear_from_encoded(rgb);
    }
    let gain = in.last_gain.zw * (color.a * weight);
    return vec4f(rgb * gain.x, gain.y);
}

// The mean of the art over the pixel's footprint: one tap where that lies within a texel, and a
// tap for each texel that it touches beyond.
fn area(in: Varyings) -> vec4f {
    let footprint = in.footprint_rule.xy;
    let center = clamp(in.point + 0.5, in.window.xy, in.window.zw);
    let low = max(center - footprint * 0.5, in.window.xy);
    let high = min(center + footprint * 0.5, in.window.zw);
    // A sliver too thin to see is not worth a tap.
    let sliver = min(footprint, vec2f(1.0)) / 1024.0;
    let first = max(floor(low + sliver), vec2f(0.0));
    let end = min(high - sliver, in.last_gain.xy + 1.0);

    var sum = vec4f(0.0);
    var texel = first;
    while all(texel < end) {
        let cover = min(texel + 1.0, high) - max(texel, low);
        sum += tap(in, texel, cover.x * cover.y);
        texel = select(vec2f(first.x, texel.y + 1.0), vec2f(texel.x + 1.0, texel.y), texel.x + 1.0 < end.x);
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}

// What `area` gives when the footprint is one texel, without its loop.
fn bilinear(in: Varyings) -> vec4f {
    let point = clamp(in.point, in.window.xy, in.window.zw - 1.0);
    let corner = floor(point);
    // The two columns and the two rows, each with its weight, which is 0 off the art.
    let wanted = vec4f(corner, corner + 1.0);
    let at = clamp(wanted, vec4f(0.0), in.last_gain.xyxy);
    let weight = select(vec4f(0.0), vec4f(1.0 - (point - corner), point - corner), at == wanted);
    let share = weight.xzxz * weight.yyww;
    return tap(in, at.xy, share.x) + tap(in, at.zy, share.y) + tap(in, at.xw, share.z) + tap(in, at.zw, share.w);
}

fn shade(in: Varyings) -> vec4f {
    var color: vec4f;
    if BILINEAR {
        color = bilinear(in);
    } else if FILTERED {
        color = area(in);
    } else {
        color = tap(in, clamp(in.point, vec2f(0.0), in.last_gain.xy), 1.0);
    }
    if DISCARD_CLEAR && all(color == vec4f(0.0)) {
        discard;
    }
    return color;
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, sprite: Instance) -> Varyings {
    return place(corner, sprite);
}

@vertex
fn vertex_few(@builtin(vertex_index) corner: u32, sprite: Instance) -> FewVaryings {
    let out = place(corner, sprite);
    return FewVaryings(out.position, out.point, out.last_gain, out.texels, out.entries);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return shade(in);
}

@fragment
fn fragment_few(in: FewVaryings) -> @location(0) vec4f {
    return shade(Varyings(in.position, in.point, in.last_gain, in.texels, in.entries, vec4f(), vec3f(), vec4f()));
}
