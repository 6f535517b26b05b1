// Setting a sprite up for the filter: what it reads, how widely, and which edges are hard.

// The widest footprint without a reduced picture, in texels. It bounds the taps of one pixel.
const MAX_FOOTPRINT = 64.0;
// In pixels. Turned footprints do not tile, so a sprite this small would twinkle. It takes the nearest quarter turn.
const SPECK = 4.0;
const FAR = 1e6;
// In pixels. It settles who takes a pixel on a cut edge. It is no simple fraction, so no zoom makes it whole texels.
const HAIR = 0.0113;

struct Filtering {
    // What to cover, in the frame's pixels.
    quad: vec4f,
    // The size of what is read, and its texels for each of the art's.
    size: vec2f,
    reduction: vec2f,
    is_speck: bool,
    // As in `Varyings`.
    window: vec4f,
    footprint_nudge: vec4f,
    picture: vec4u,
}

fn sides(word: u32, field: vec2u) -> vec4<bool> {
    return (vec4u(word >> field.x) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
}

// The sides on which the frame is taken to go on in a neighbour. src/layout/edges.rs reads them from the art.
fn tiled_sides(frame: PalswapFrame, scale: vec2f) -> vec4<bool> {
    let art = frame.art_max - frame.art_min;
    // An even scale under 1 may only be the world's unit.
    let size = art * select(abs(scale), max(abs(scale), vec2f(1.0)), abs(scale.x) == abs(scale.y));
    let width = min(size.x, size.y);
    let is_thin = width < 4.0 || (width < 8.0 && max(size.x, size.y) >= width * 3.0);
    // On a large sprite a hard edge changes too little of the whole to flicker.
    let is_large = art * abs(scale * view.zoom) >= vec2f(8.0);
    return (sides(frame.edges, PALSWAP_FILLED) | (sides(frame.edges, PALSWAP_REACHED) & is_large.xyxy)) & vec4<bool>(!is_thin);
}

// How many rows of the art, from its bottom, are a tile that is cut out along its outline. Twin of `Ground`.
fn ground_rows(frame: PalswapFrame) -> f32 {
    let art = frame.art_max - frame.art_min;
    let rows = vec4f(0.0, art.y, frame.size.x * 0.5 + 1.0, art.x);
    return min(rows[palswap_bits(frame.edges, PALSWAP_GROUND)], art.y);
}

fn is_shaped(sprite: Instance) -> bool {
    return palswap_bits(sprite.frame.edges, PALSWAP_GROUND) != 0u && !sprite.is_turned;
}

// `is_upright` is on the screen.
fn filtering(sprite: Instance, is_upright: bool) -> Filtering {
    let art = sprite.art;
    let art_size = art.zw - art.xy;
    var out = Filtering(art, art_size, vec2f(1.0), false, vec4f(), vec4f(), vec4u());
    if !FILTERED {
        return out;
    }
    if SOME_REDUCED && !sprite.needs_texels {
        let found = find_picture(sprite.slot, sprite.row, sprite.scale);
        if found.start != 0u {
            out.size = vec2f(found.size);
            out.reduction = out.size / art_size;
            out.picture = vec4u(found.start, found.size.y, 0u, 0u);
        }
    }

    // The filter stops at an edge that meets a neighbour, because two half-covered pixels would leave a seam.
    let is_cropped = (art == sprite.crop) & (sprite.crop != vec4f(0.0, 0.0, sprite.frame.size));
    let hard = is_cropped | (tiled_sides(sprite.frame, sprite.scale) & vec4<bool>(!sprite.is_turned));
    out.window = select(vec4f(-FAR, -FAR, FAR, FAR), vec4f(0.0, 0.0, out.size), hard);

    let pixel = 1.0 / (sprite.scale * view.zoom);
    let widest = select(FAR, MAX_FOOTPRINT, out.picture.x == 0u);
    let footprint = clamp(abs(pixel), vec2f(max(view.min_footprint, 1e-3)), vec2f(widest));
    let is_cut_out = is_shaped(sprite) || (sprite.is_turned && any(is_cropped));
    let hair = select(rotate(vec2f(HAIR), sprite.axis * vec2f(1.0, -1.0)), vec2f(HAIR), sprite.is_turned) * pixel;
    let nudge = select(vec2f(0.0), select(hair, -hair, sprite.flip), CUTS_OUT && is_cut_out);
    out.footprint_nudge = vec4f(footprint, nudge) * out.reduction.xyxy;
    let ground = max(ground_rows(sprite.frame) - (sprite.frame.art_max.y - art.w), 0.0);
    out.picture.z = dot(vec2u(art_size), vec2u(1u, 1u << 16u));
    out.picture.w = select(0u, u32(ground), is_shaped(sprite));

    // Half the footprint, and room for corners to move. With MSAA, a pixel whose centre needs shading
    // must be covered whole.
    let margin = footprint * select(0.5625, 1.25, MULTISAMPLED);
    // Under a turned camera, a corner on a larger tile's edge could leave a crack. Opaque tiles overlap it.
    let is_opaque = flag(sprite.frame.edges, PALSWAP_OPAQUE.x) && sprite.opacity > 0.999;
    let overlap = select(vec2f(0.0), 0.1 * abs(pixel), is_opaque && !is_upright && !any(is_cropped));
    out.quad += select(margin.xyxy, overlap.xyxy, hard & vec4<bool>(!is_cut_out)) * vec4f(-1.0, -1.0, 1.0, 1.0);
    out.is_speck = !is_upright && !is_cut_out && !any(hard) && all(art_size <= SPECK * abs(pixel));
    return out;
}
