// Tints, on sRGB-encoded colour. Twin of src/color/tint.rs.

const TINT_MODULATE = 1u;
const TINT_ADD = 2u;
const TINT_MODULATE_ADD = 3u;
const TINT_OVERLAY = 4u;
const TINT_FILL = 5u;
const TINT_HUE_SHIFT = 6u;
const TINT_DESATURATE = 7u;

// The fields of a tint's rule. Twin of `tint_rule` in src/gpu/instance.rs.
const RULE_OPERATION = 7u;
const RULE_EXCEPT = 8u;
const RULE_RANGE_SHIFT = 4u;

// `value` is the tint's colour and strength, and `range` the pixel's.
fn tint(c: vec3f, range: u32, rule: u32, value: vec4f) -> vec3f {
    let t = value.rgb;
    let operation = rule & RULE_OPERATION;
    var tinted = c;
    tinted = select(tinted, c * t, operation == TINT_MODULATE);
    tinted = select(tinted, c + t, operation == TINT_ADD);
    tinted = select(tinted, c * t + c, operation == TINT_MODULATE_ADD);
    tinted = select(tinted, select(1.0 - 2.0 * (1.0 - c) * (1.0 - t), 2.0 * c * t, c < vec3f(0.5)), operation == TINT_OVERLAY);
    tinted = select(tinted, t, operation == TINT_FILL);
    tinted = select(tinted, vec3f(dot(c, vec3f(0.2126, 0.7152, 0.0722))), operation == TINT_DESATURATE);
    if operation == TINT_HUE_SHIFT {
        tinted = shift_hue(c, (t.r + t.g * 256.0) * (255.0 / 65536.0));
    }
    let limit = rule >> RULE_RANGE_SHIFT;
    let reaches = limit == 0u || (range == limit) != ((rule & RULE_EXCEPT) != 0u);
    return mix(c, min(tinted, vec3f(1.0)), select(0.0, value.a, reaches));
}

fn shift_hue(c: vec3f, turn: f32) -> vec3f {
    let high = max(c.r, max(c.g, c.b));
    let chroma = high - min(c.r, min(c.g, c.b));
    let sector = select(select(vec2f(4.0, c.r - c.g), vec2f(2.0, c.b - c.r), high == c.g), vec2f(0.0, c.g - c.b), high == c.r);
    let phase = fract((sector.x + sector.y / max(chroma, 1e-6) + vec3f(5.0, 3.0, 1.0)) * (1.0 / 6.0) + turn) * 6.0;
    return high - chroma * saturate(min(phase, 4.0 - phase));
}
