// The sprite pipeline's vertex stage. It reads the records of src/layout/record.rs.

// The widest footprint without a reduced picture, in texels. It bounds the taps of one pixel.
const MAX_FOOTPRINT = 64.0;
const FAR = 1e6;
// In pixels. It settles which texel a pixel takes when its centre falls between two.
const NUDGE = 1.0 / 64.0;
// The same for a sprite that is cut out. It is no simple fraction, so that no zoom makes it whole texels.
const HAIR = 0.0113;
const FRAME_PIVOT = 0xffffffffu;

const NO_POSE = vec4u(0x3f800000u, 0x3f800000u, 0u, 0u);
const NO_CUT = vec4u(FRAME_PIVOT, FRAME_PIVOT, 0u, 0xffffffffu);

fn flag(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

fn rotate(v: vec2f, axis: vec2f) -> vec2f {
    return vec2f(v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x);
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

// On a grid this coarse, adding whole pixels is exact, so tiles and layers all round the same way.
// Twin of `STEPS` in src/layout/view.rs.
fn settled(screen: vec2f) -> vec2f {
    return round(screen * 256.0) / 256.0;
}

// The nearest corner between pixels. An edge through a pixel's centre keeps that pixel to its right.
fn nearest_corner(screen: vec2f) -> vec2f {
    return ceil(settled(screen) - 0.5);
}

// Instances from LISTED on stand for the groups that the view lists.
fn group_of(instance: u32) -> u32 {
    let place = instance % MOST_LISTED;
    let pair = view.groups[place / 8u][place / 2u % 4u];
    return select(instance, palswap_halves(pair)[place % 2u], instance >= LISTED);
}

fn sides(word: u32, field: vec2u) -> vec4<bool> {
    return (vec4u(word >> field.x) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
}

// The sides on which the frame is taken to go on in a neighbour. See src/layout/edges.rs.
fn tiled_sides(frame: PalswapFrame, scale: vec2f) -> vec4<bool> {
    let art = frame.art_max - frame.art_min;
    let size = art * max(abs(scale), vec2f(1.0));
    let width = min(size.x, size.y);
    let is_thin = width < 4.0 || (width < 8.0 && max(size.x, size.y) >= width * 3.0);
    // On a large sprite a hard edge changes too little of the whole to flicker.
    let is_large = art * abs(scale * view.zoom) >= vec2f(16.0);
    return (sides(frame.edges, PALSWAP_FILLED) | (sides(frame.edges, PALSWAP_REACHED) & is_large.xyxy)) & vec4<bool>(!is_thin);
}

fn place(instance: u32, vertex: u32) -> Varyings {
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

    let slot = palswap_bits(base.z, PALSWAP_SLOT);
    let row = palswap_bits(base.w, PALSWAP_ROW);
    let frame = palswap_frame(slot, row);
    let flip = vec2<bool>(flag(base.z, PALSWAP_FLIP.x), flag(base.z, PALSWAP_FLIP.x + 1u));
    let pivot = bitcast<vec2f>(select(cut.xy, bitcast<vec2u>(frame.pivot), cut.x == FRAME_PIVOT));
    let scale = bitcast<vec2f>(pose.xy);
    let screen_scale = scale * view.zoom;
    let turn = pose.w & 0xffffu;
    let own_axis = axis_of(turn);
    let axis = rotate(own_axis, view.axis);
    let is_upright = axis.x * axis.y == 0.0;
    let is_turned = (turn & 0x3fffu) != 0u;
    let is_shaped = flag(frame.edges, PALSWAP_SHAPED.x) && !is_turned;
    let opacity = f32(palswap_bits(base.w, PALSWAP_OPACITY)) / 255.0;

    let crop = min(vec4f(vec4u(palswap_halves(cut.z), palswap_halves(cut.w))), frame.size.xyxy);
    let art = vec4f(max(frame.art_min, crop.xy), min(frame.art_max, crop.zw));

    var out: Varyings;
    var quad = art;
    // What the filter reads, and its texels for each of the art's.
    var picture = Picture(0u, vec2u(art.zw - art.xy));
    var reduction = vec2f(1.0);
    if SOME_REDUCED && all(cut.zw == NO_CUT.zw) && !flag(base.z, PALSWAP_HAS_REACH.x) {
        let found = find_picture(slot, row, scale);
        if found.start != 0u {
            reduction = vec2f(found.size) / vec2f(picture.size);
            picture = found;
        }
    }
    if FILTERED {
        // The filter stops at an edge that meets a neighbour, because two half-covered pixels would leave a seam.
        let is_cropped = (art == crop) & (crop != vec4f(0.0, 0.0, frame.size));
        let hard = is_cropped | (tiled_sides(frame, scale) & vec4<bool>(!is_turned));
        out.window = select(vec4f(-FAR, -FAR, FAR, FAR), vec4f(0.0, 0.0, vec2f(picture.size)), hard);
        let footprint = clamp(1.0 / abs(screen_scale), vec2f(max(view.min_footprint, 1e-3)), vec2f(select(FAR, MAX_FOOTPRINT, picture.start == 0u)));
        // Half the footprint, and room for corners to move. With MSAA, a pixel whose centre needs shading
        // must be covered whole.
        let margin = footprint * select(0.5625, 1.25, MULTISAMPLED);
        // Under a turned camera, a corner on a larger tile's edge could leave a crack. Opaque tiles overlap it.
        let is_opaque = flag(frame.edges, PALSWAP_OPAQUE.x) && opacity > 0.999 && !flag(base.z, PALSWAP_ADDITIVE.x);
        let overlap = select(vec2f(0.0), 0.1 / abs(screen_scale), is_opaque && !is_upright && !any(is_cropped));
        quad = art + select(margin.xyxy, overlap.xyxy, hard & vec4<bool>(!is_turned)) * vec4f(-1.0, -1.0, 1.0, 1.0);

        let nudge = select(rotate(vec2f(HAIR), vec2f(own_axis.x, -own_axis.y)), vec2f(HAIR), is_turned) / screen_scale;
        let is_cut_out = is_shaped || (is_turned && any(is_cropped));
        let hair = select(vec2f(0.0), select(nudge, -nudge, flip), CUTS_OUT && is_cut_out);
        out.footprint_nudge = vec4f(footprint, hair) * reduction.xyxy;
        out.picture = vec4u(picture.start, picture.size.y, dot(vec2u(art.zw - art.xy), vec2u(1u, 1u << 16u)), u32(is_shaped));
    }
    let point = select(quad.xy, quad.zw, vec2<bool>(flag(vertex, 0u), flag(vertex, 1u)));

    // The camera comes off first, while the numbers are still exact.
    let position = bitcast<vec2f>(base.xy) - view.center;
    let local = (select(point, frame.size - point, flip) - pivot) * scale;
    var screen = rotate(position + rotate(local, own_axis), view.axis) + view.middle;

    let is_smooth = view.min_footprint > 0.0;
    if is_upright && !is_smooth {
        // Each axis goes by itself, so that a nine-slice's stretched edges stay in line with its corners.
        let is_whole = screen_scale == round(screen_scale);
        let origin = settled(rotate(position, view.axis) + view.middle) - rotate(pivot * scale, axis);
        let sharp = nearest_corner(origin) + rotate(local + pivot * scale, axis);
        screen = select(screen, sharp, select(is_whole, is_whole.yx, axis.x == 0.0));
    }
    // A rasteriser may move corners to a sixteenth of a pixel, and would drag the art along. So they
    // are moved here, and the point with them. Tiles under a turned camera keep their exact corners,
    // which they share with their neighbours, and so do edges that MSAA is to smooth.
    var corner = select(round(screen * 16.0) / 16.0, screen, !is_turned && !is_shaped);
    if is_upright && !(MULTISAMPLED && is_smooth) {
        corner = nearest_corner(screen);
    }
    let slide = rotate(corner - screen + select(NUDGE, 0.0, FILTERED), vec2f(axis.x, -axis.y)) / (screen_scale * view.zoom);
    let clip = corner / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let visible = all(art.xy < art.zw) && opacity > 0.0 && all(screen_scale != vec2f(0.0));
    out.position = select(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(clip, f32(pose.w >> 16u) / 65535.0, 1.0), visible);

    out.point_last = vec4f((point - art.xy + select(slide, -slide, flip)) * reduction - 0.5, vec2f(picture.size) - 1.0);
    out.texels = frame.image.texels;
    out.texels.x += dot(vec2u(art.xy), out.texels.yz);
    out.entries_opacity = vec4u(frame.image.entries.xyz, bitcast<u32>(select(opacity, -opacity, flag(base.z, PALSWAP_ADDITIVE.x))));
    out.offset_ranges.w = frame.image.entries.w;
    if SPRITE_TINTS || BATCH_TINT {
        var own_rule = palswap_bits(base.w, PALSWAP_OPERATION) << PALSWAP_OPERATION.x;
        if SPRITE_TINTS && flag(base.z, PALSWAP_HAS_REACH.x) {
            own_rule |= textureLoad(instances, at, 3, 0).x;
        }
        let first = tint_of(select(view.tint_rule, own_rule, SPRITE_TINTS), select(view.tint, pose.z, SPRITE_TINTS));
        out.slope_rule = vec4u(bitcast<vec3u>(first.slope), first.rule);
        out.offset_ranges = vec4u(bitcast<vec3u>(first.offset), frame.image.entries.w);
    }
    return out;
}
