// The sprite pipeline's fragment stage. Its colours are premultiplied, and in the target's space.

fn image_of(in: Varyings) -> PalswapImage {
    return PalswapImage(in.texels, vec4u(in.entries_opacity.xyz, in.offset_ranges.w));
}

// An encoded colour as the viewer sees it, in the target's space.
fn in_target(rgb: vec3f) -> vec3f {
    let seen = palswap_seen(rgb);
    if LINEAR_TARGET {
        return palswap_linear_from_encoded(seen);
    }
    return seen;
}

// How much of a tint a pixel takes, given its own range and its masks' weights.
fn reach(rule: u32, range: u32, weights: vec2f) -> f32 {
    let limit = tint_range(rule);
    let is_except = palswap_bits(rule, PALSWAP_EXCEPT) != 0u;
    var amount = f32(limit == 0u || (range == limit) != is_except);
    if FIRST_MASK {
        amount = mix(amount, f32(limit == 0u || (palswap_mask_range(first_mask) == limit) != is_except), weights.x);
    }
    if SECOND_MASK {
        amount = mix(amount, f32(limit == 0u || (palswap_mask_range(second_mask) == limit) != is_except), weights.y);
    }
    return amount;
}

// The tinted colour of the texel nearest to a point, times a weight.
fn tap(in: Varyings, point: vec2f, weight: f32) -> vec4f {
    let nearest = vec2i(point + 0.5);
    var texel = vec2u(nearest);
    if OUTLINES {
        texel = vec2u(within_outline(in, nearest));
    }
    var image = image_of(in);
    // A reduced picture is an image with a fixed colour for each of its texels.
    var index = texel.x * in.picture.y + texel.y;
    if ALL_REDUCED || (SOME_REDUCED && in.picture.x != 0u) {
        image.entries = vec4u(0xffffffffu, in.picture.x, 0u, 0u);
    } else {
        index = palswap_index(image, texel);
    }
    let color = palswap_true_color(image, index);
    var rgb = color.rgb;
    var weights = vec2f(0.0);
    if FIRST_MASK {
        let first = palswap_mask_texel(first_mask, texel);
        rgb = palswap_masked(rgb, first_mask, first);
        weights.x = first.a;
    }
    if SECOND_MASK {
        let second = palswap_mask_texel(second_mask, texel);
        rgb = palswap_masked(rgb, second_mask, second);
        weights.y = second.a;
    }
    if SPRITE_TINTS || BATCH_TINT {
        let first = Tint(bitcast<vec3f>(in.slope_rule.xyz), bitcast<vec3f>(in.offset_ranges.xyz), in.slope_rule.w);
        var range = 0u;
        if tint_range(first.rule | view.tint_rule) != 0u {
            range = palswap_range(image, index);
        }
        rgb = tinted(rgb, reach(first.rule, range, weights), first);
        if SPRITE_TINTS && BATCH_TINT {
            rgb = tinted(rgb, reach(view.tint_rule, range, weights), tint_of(view.tint_rule, view.tint));
        }
    }
    if OUTLINES {
        let alpha = select(0.0, color.a, all(vec2i(texel) == nearest));
        return over_outline(in, nearest, vec4f(in_target(rgb), 1.0) * alpha, alpha) * weight;
    }
    return vec4f(in_target(rgb), 1.0) * (color.a * weight);
}

// The two corners of the pixel's footprint, within the window.
fn covered(in: Varyings) -> vec4f {
    let center = clamp(in.point_last.xy + 0.5, in.window.xy, in.window.zw);
    let reach = in.footprint_nudge.xy * 0.5;
    return vec4f(max(center - reach, in.window.xy), min(center + reach, in.window.zw));
}

// The mean of the art over the pixel's footprint, with a tap for each texel that it touches.
fn area(in: Varyings) -> vec4f {
    let box = covered(in);
    // A sliver too thin to see is not worth a tap.
    let sliver = min(in.footprint_nudge.xy, vec2f(1.0)) / 1024.0;
    let last = round(in.point_last.zw);
    let first = clamp(floor(box.xy + sliver), vec2f(0.0), last);
    let end = min(box.zw - sliver, last + 1.0);

    // Testing only at the end is much faster on software drivers. Off the art, the first tap has no weight.
    var sum = vec4f(0.0);
    var texel = first;
    loop {
        let cover = max(min(texel + 1.0, box.zw) - max(texel, box.xy), vec2f(0.0));
        sum += tap(in, texel, cover.x * cover.y);
        texel = select(vec2f(first.x, texel.y + 1.0), vec2f(texel.x + 1.0, texel.y), texel.x + 1.0 < end.x);
        if !(texel.y < end.y) {
            break;
        }
    }
    return sum / ((box.z - box.x) * (box.w - box.y));
}

// What `area` gives when the footprint touches at most two texels each way, without its loop.
fn four_taps(in: Varyings) -> vec4f {
    let box = covered(in);
    let last = round(in.point_last.zw);
    let first = clamp(floor(box.xy), vec2f(0.0), last);
    // The two columns and the two rows, each with its weight, which is 0 off the art.
    let at = vec4f(first, min(first + 1.0, last));
    let weight = max(min(box.zwzw, at + 1.0) - max(box.xyxy, vec4f(first, first + 1.0)), vec4f(0.0));
    let share = weight.xzxz * weight.yyww / ((box.z - box.x) * (box.w - box.y));
    return tap(in, at.xy, share.x) + tap(in, at.zy, share.y) + tap(in, at.xw, share.z) + tap(in, at.zw, share.w);
}

// The alpha of a sprite that is cut out, at one point: none beyond its window, and for a shaped tile its texel's.
fn alpha_at(in: Varyings, point: vec2f, mean: f32) -> f32 {
    let size = vec2f(palswap_halves(in.picture.z));
    let texel = floor(point * size / (round(in.point_last.zw) + 1.0));
    // What stands on a tile keeps its soft edges.
    let ground = size.y - f32(in.picture.w);
    var alpha = mean;
    if in.picture.w != 0u && (texel.y >= ground || ground <= 0.0) {
        let on_art = clamp(texel, vec2f(0.0), size - 1.0);
        alpha = select(0.0, palswap_true_color(image_of(in), palswap_index(image_of(in), vec2u(on_art))).a, all(texel == on_art));
    }
    return select(0.0, alpha, all(point >= in.window.xy) && all(point < in.window.zw));
}

// Gives the whole pixel to the one sprite that lies under its centre, where no edge of a quad can.
// Rounding could leave a pixel to neither neighbour, so opaque ones overlap by a hair.
fn cut_out(in: Varyings, mean: vec4f, opacity: f32) -> vec4f {
    let nudge = in.footprint_nudge.zw;
    let ahead = alpha_at(in, in.point_last.xy + 0.5 + nudge, mean.a);
    let behind = alpha_at(in, in.point_last.xy + 0.5 - nudge, mean.a);
    let alpha = select(ahead, behind, behind * opacity > 0.999);
    return mean * select(alpha / max(mean.a, 1e-12), 1.0, nudge.x == 0.0);
}

fn shade(in: Varyings) -> vec4f {
    var color: vec4f;
    if FOUR_TAPS {
        color = four_taps(in);
    } else if FILTERED {
        color = area(in);
    } else {
        color = tap(in, clamp(in.point_last.xy, vec2f(0.0), in.point_last.zw), 1.0);
    }
    let opacity = bitcast<f32>(in.entries_opacity.w);
    if CUTS_OUT {
        color = cut_out(in, color, opacity);
    }
    if DISCARD_CLEAR && color.a == 0.0 {
        discard;
    }
    if STRAIGHT_ALPHA {
        return vec4f(color.rgb / color.a, color.a * abs(opacity));
    }
    return finished(color) * vec4f(vec3f(abs(opacity)), max(opacity, 0.0));
}
