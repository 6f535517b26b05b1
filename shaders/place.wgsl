// The sprite pipeline's vertex stage.

// In pixels. It settles which texel a pixel takes when its centre falls between two.
const NUDGE = 1.0 / 64.0;

fn rotate(v: vec2f, axis: vec2f) -> vec2f {
    return vec2f(v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x);
}

fn skewed(v: vec2f, skew: f32) -> vec2f {
    return vec2f(v.x + v.y * skew, v.y);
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

// From the pivot to a point of the frame, in the world but before the sprite's rotation.
fn from_pivot(sprite: Instance, point: vec2f) -> vec2f {
    return skewed((select(point, sprite.frame.size - point, sprite.flip) - sprite.pivot) * sprite.scale, sprite.skew);
}

fn place(instance: u32, vertex: u32) -> Varyings {
    let sprite = read_instance(instance, vertex);
    let art = sprite.art;
    let screen_scale = sprite.scale * view.zoom;
    var axis = rotate(sprite.axis, view.axis);
    let is_upright = axis.x * axis.y == 0.0 && sprite.skew == 0.0;
    let filtered = filtering(sprite, is_upright);
    let point = select(filtered.quad.xy, filtered.quad.zw, vec2<bool>(flag(vertex, 0u), flag(vertex, 1u)));

    // The camera comes off first, while the numbers are still exact.
    let position = sprite.position - view.center;
    let local = from_pivot(sprite, point);
    var screen = rotate(position + rotate(local, sprite.axis), view.axis) + view.middle;
    if filtered.is_speck {
        let quarter = select(vec2f(0.0, sign(axis.y)), vec2f(sign(axis.x), 0.0), abs(axis.x) >= abs(axis.y)) * abs(view.zoom);
        screen += rotate(local - from_pivot(sprite, (art.xy + art.zw) * 0.5), quarter - axis);
        axis = quarter;
    }
    let is_smooth = view.min_footprint > 0.0;
    if is_upright && !is_smooth {
        // Each axis goes by itself, so that a nine-slice's stretched edges stay in line with its corners.
        let is_whole = screen_scale == round(screen_scale);
        let origin = settled(rotate(position, view.axis) + view.middle) - rotate(sprite.pivot * sprite.scale, axis);
        let sharp = nearest_corner(origin) + rotate(local + sprite.pivot * sprite.scale, axis);
        screen = select(screen, sharp, select(is_whole, is_whole.yx, axis.x == 0.0));
    }
    // A rasteriser may move corners to a sixteenth of a pixel, and would drag the art along. So they
    // are moved here, and the point with them. Tiles under a turned camera keep their exact corners,
    // which they share with their neighbours, and so do edges that MSAA is to smooth.
    var corner = select(round(screen * 16.0) / 16.0, screen, !sprite.is_turned && !is_shaped(sprite));
    if is_upright && !(MULTISAMPLED && is_smooth) {
        corner = nearest_corner(screen);
    }
    let slide = skewed(rotate(corner - screen + select(NUDGE, 0.0, FILTERED), vec2f(axis.x, -axis.y)), -sprite.skew) / (screen_scale * view.zoom);
    let clip = corner / view.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    let visible = all(art.xy < art.zw) && sprite.opacity != 0.0 && all(screen_scale != vec2f(0.0));

    var out: Varyings;
    let image = sprite.frame.image;
    out.position = select(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(clip, sprite.depth, 1.0), visible);
    out.point_last = vec4f((point - art.xy + select(slide, -slide, sprite.flip)) * filtered.reduction - 0.5, filtered.size - 1.0);
    out.texels = vec4u(image.texels.x + dot(bitcast<vec2u>(vec2i(art.xy)), image.texels.yz), image.texels.yzw);
    out.entries_opacity = vec4u(image.entries.xyz, bitcast<u32>(sprite.opacity));
    out.offset_ranges.w = image.entries.w;
    if SPRITE_TINTS || BATCH_TINT {
        let first = tint_of(select(view.tint_rule, sprite.tint_rule, SPRITE_TINTS), select(view.tint, sprite.tint, SPRITE_TINTS));
        out.slope_rule = vec4u(bitcast<vec3u>(first.slope), first.rule);
        out.offset_ranges = vec4u(bitcast<vec3u>(first.offset), image.entries.w);
    }
    // A reduced picture has the masks in it already.
    if FIRST_MASK && filtered.picture.x == 0u {
        first_mask = palswap_mask(sprite.slot, sprite.row, 0u, vec2i(art.xy));
        if SECOND_MASK {
            second_mask = palswap_mask(sprite.slot, sprite.row, 1u, vec2i(art.xy));
        }
    }
    outline = sprite.outline;
    out.window = filtered.window;
    out.footprint_nudge = filtered.footprint_nudge;
    out.picture = filtered.picture;
    return out;
}
