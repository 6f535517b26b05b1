// Reading a sprite from the records of src/layout/record.rs.

const FRAME_PIVOT = 0xffffffffu;
const NO_POSE = vec4u(0x3f800000u, 0x3f800000u, 0u, 0u);
const NO_CUT = vec4u(FRAME_PIVOT, FRAME_PIVOT, 0u, 0xffffffffu);

struct Instance {
    slot: u32,
    row: u32,
    frame: PalswapFrame,
    // The left, top, right and bottom of its crop, and of the art within that.
    crop: vec4f,
    art: vec4f,
    flip: vec2<bool>,
    position: vec2f,
    pivot: vec2f,
    scale: vec2f,
    skew: f32,
    // The cosine and sine of its own rotation, and whether that or the skew takes it off the world's axes.
    axis: vec2f,
    is_turned: bool,
    depth: f32,
    // Negative if it is additive.
    opacity: f32,
    tint: u32,
    tint_rule: u32,
    // As in `outline`.
    outline: vec2u,
    // Whether it is cropped or outlined, or has a tint that knows ranges.
    needs_texels: bool,
}

fn flag(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

// The cosine and sine, by their series about the nearest quarter turn. Those turns come out exact,
// and the rest within 1e-6, which a GPU's own sine does not promise.
fn axis_of(turn: u32) -> vec2f {
    let quarters = (turn + 0x2000u) >> 14u;
    let x = f32(i32(turn) - i32(quarters << 14u)) * (6.28318531 / 65536.0);
    let y = x * x;
    let cosine = 1.0 + y * (y * (1.0 / 24.0 + y * (y * (1.0 / 40320.0) - 1.0 / 720.0)) - 0.5);
    let axis = vec2f(cosine, x + x * y * (y * (1.0 / 120.0 - y * (1.0 / 5040.0)) - 1.0 / 6.0));
    return select(axis, vec2f(-axis.y, axis.x), flag(quarters, 0u)) * select(1.0, -1.0, flag(quarters, 1u));
}

// Instances from LISTED on stand for the groups that the view lists.
fn group_of(instance: u32) -> u32 {
    let place = instance % MOST_LISTED;
    let pair = view.groups[place / 8u][place / 2u % 4u];
    return select(instance, palswap_halves(pair)[place % 2u], instance >= LISTED);
}

fn read_instance(instance: u32, vertex: u32) -> Instance {
    let at = palswap_wrap(group_of(instance) * GROUP + (vertex >> 2u));
    let base = textureLoad(instances, at, 0, 0);
    var pose = NO_POSE;
    if flag(base.z, PALSWAP_HAS_POSE.x) {
        pose = textureLoad(instances, at, 1, 0);
    }
    var cut = NO_CUT;
    if flag(base.z, PALSWAP_HAS_CUT.x) {
        cut = textureLoad(instances, at, 2, 0);
    }
    // The pixels that the tint reaches, the skew, the exact depth and the outline.
    var extra = vec4u();
    if (SPRITE_TINTS || PLACED || SOME_REDUCED || OUTLINES) && flag(base.z, PALSWAP_HAS_EXTRA.x) {
        extra = textureLoad(instances, at, 3, 0);
    }

    var sprite: Instance;
    sprite.slot = palswap_bits(base.z, PALSWAP_SLOT);
    sprite.row = palswap_bits(base.w, PALSWAP_ROW);
    let frame = palswap_frame(sprite.slot, sprite.row);
    sprite.frame = frame;
    sprite.crop = min(vec4f(vec4u(palswap_halves(cut.z), palswap_halves(cut.w))), frame.size.xyxy);
    sprite.art = vec4f(max(frame.art_min, sprite.crop.xy), min(frame.art_max, sprite.crop.zw));
    sprite.flip = vec2<bool>(flag(base.z, PALSWAP_FLIP.x), flag(base.z, PALSWAP_FLIP.x + 1u));
    sprite.position = bitcast<vec2f>(base.xy);
    sprite.pivot = bitcast<vec2f>(select(cut.xy, bitcast<vec2u>(frame.pivot), cut.x == FRAME_PIVOT));
    sprite.scale = bitcast<vec2f>(pose.xy);
    sprite.skew = bitcast<f32>(extra.y);
    sprite.axis = axis_of(pose.w & 0xffffu);
    sprite.is_turned = (pose.w & 0x3fffu) != 0u || sprite.skew != 0.0;
    sprite.depth = f32(pose.w >> 16u) / 65535.0 + bitcast<f32>(extra.z);
    let opacity = f32(palswap_bits(base.w, PALSWAP_OPACITY)) / 255.0;
    sprite.opacity = select(opacity, -opacity, flag(base.z, PALSWAP_ADDITIVE.x));
    sprite.tint = pose.z;
    sprite.tint_rule = (palswap_bits(base.w, PALSWAP_OPERATION) << PALSWAP_OPERATION.x) | extra.x;
    sprite.needs_texels = any(cut.zw != NO_CUT.zw) || extra.x != 0u;
    if OUTLINES {
        sprite.outline = vec2u(extra.w, palswap_bits(base.z, PALSWAP_HIDES_ART));
        // An outline is one more texel all round, and no part of a tile.
        if any(sprite.outline != vec2u()) && all(sprite.art.xy < sprite.art.zw) {
            sprite.art += vec4f(-1.0, -1.0, 1.0, 1.0);
            sprite.crop = vec4f(0.0, 0.0, frame.size);
            sprite.frame.edges = 0u;
            sprite.needs_texels = true;
        }
    }
    return sprite;
}
