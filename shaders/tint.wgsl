// Tints, on sRGB-encoded colour. Twin of src/color/tint.rs.

const TINT_MODULATE = 1u;
const TINT_ADD = 2u;
const TINT_MODULATE_ADD = 3u;
const TINT_OVERLAY = 4u;
const TINT_FILL = 5u;
const TINT_HUE_SHIFT = 6u;
const TINT_DESATURATE = 7u;

// A tint's rule has its range, whether that is excepted, and its operation. Its strength joins them here.
const RULE_STRENGTH_SHIFT = 24u;

// Whether any tint of the batch is a hue shift or desaturates.
override TINTS_MIX_CHANNELS: bool;

// Every other tint adds `slope * c + offset` to each channel `c`, and overlay folds `c` about a half
// first. So the vertex stage tells them apart, and a pixel pays for one.
struct Tint {
    slope: vec3f,
    // For a hue shift, x is its turn.
    offset: vec3f,
    rule: u32,
}

// `value` has the bytes of the tint's colour and strength.
fn tint_of(rule: u32, value: u32) -> Tint {
    let t = vec3f((vec3u(value) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0;
    let operation = palswap_bits(rule, PALSWAP_OPERATION);
    var slope = vec3f(0.0);
    slope = select(slope, t - 1.0, operation == TINT_MODULATE);
    slope = select(slope, t, operation == TINT_MODULATE_ADD);
    slope = select(slope, 2.0 * t - 1.0, operation == TINT_OVERLAY);
    slope = select(slope, vec3f(-1.0), operation == TINT_FILL);
    var offset = select(vec3f(0.0), t, operation == TINT_ADD || operation == TINT_FILL);
    offset.x = select(offset.x, f32(value & 0xffffu) / 65536.0, operation == TINT_HUE_SHIFT);
    return Tint(slope, offset, rule | ((value >> 24u) << RULE_STRENGTH_SHIFT));
}

// The range that a tint is kept to or from, or 0.
fn tint_range(rule: u32) -> u32 {
    return palswap_bits(rule, PALSWAP_RANGE);
}

// `amount` is how much of the pixel the tint reaches.
fn tinted(c: vec3f, amount: f32, tint: Tint) -> vec3f {
    let operation = palswap_bits(tint.rule, PALSWAP_OPERATION);
    let folded = min(c, select(2.0, 1.0, operation == TINT_OVERLAY) - c);
    var change = min(tint.slope * folded + tint.offset, 1.0 - c);
    if TINTS_MIX_CHANNELS {
        change = select(change, dot(c, vec3f(0.2126, 0.7152, 0.0722)) - c, operation == TINT_DESATURATE);
        if operation == TINT_HUE_SHIFT {
            change = shift_hue(c, tint.offset.x) - c;
        }
    }
    return c + change * (f32(tint.rule >> RULE_STRENGTH_SHIFT) / 255.0 * amount);
}

fn shift_hue(c: vec3f, turn: f32) -> vec3f {
    let high = max(c.r, max(c.g, c.b));
    let chroma = high - min(c.r, min(c.g, c.b));
    let sector = select(select(vec2f(4.0, c.r - c.g), vec2f(2.0, c.b - c.r), high == c.g), vec2f(0.0, c.g - c.b), high == c.r);
    let phase = fract((sector.x + sector.y / max(chroma, 1e-6) + vec3f(5.0, 3.0, 1.0)) * (1.0 / 6.0) + turn) * 6.0;
    return high - chroma * saturate(min(phase, 4.0 - phase));
}
