// The sprite pipeline's fragment stage.

// The texel nearest to a point on the art: tinted, in the target's space, premultiplied and weighted.
fn tap(in: Varyings, point: vec2f, weight: f32) -> vec4f {
    let image = PalswapImage(in.texels, vec4u(in.entries_opacity.xyz, in.offset_ranges.w));
    let index = palswap_index(image, vec2u(vec2i(point + 0.5)));
    let color = palswap_true_color(image, index);
    var rgb = color.rgb;
    if SPRITE_TINTS || BATCH_TINT {
        let first = Tint(bitcast<vec3f>(in.slope_rule.xyz), bitcast<vec3f>(in.offset_ranges.xyz), in.slope_rule.w);
        var range = 0u;
        if tint_range(first.rule | view.tint_rule) != 0u {
            range = palswap_range(image, index);
        }
        rgb = tinted(rgb, range, first);
        if SPRITE_TINTS && BATCH_TINT {
            rgb = tinted(rgb, range, tint_of(view.tint_rule, view.tint));
        }
    }
    rgb = palswap_seen(rgb);
    if LINEAR_TARGET {
        rgb = palswap_linear_from_encoded(rgb);
    }
    let opacity = bitcast<f32>(in.entries_opacity.w) * color.a * weight;
    return vec4f(rgb * abs(opacity), max(opacity, 0.0));
}

// The mean of the art over the pixel's footprint: one tap where that lies within a texel, and a
// tap for each texel that it touches beyond.
fn area(in: Varyings) -> vec4f {
    let center = clamp(in.point_last.xy + 0.5, in.window.xy, in.window.zw);
    let low = max(center - in.footprint * 0.5, in.window.xy);
    let high = min(center + in.footprint * 0.5, in.window.zw);
    // A sliver too thin to see is not worth a tap.
    let sliver = min(in.footprint, vec2f(1.0)) / 1024.0;
    let first = max(floor(low + sliver), vec2f(0.0));
    let end = min(high - sliver, round(in.point_last.zw) + 1.0);

    var sum = vec4f(0.0);
    var texel = first;
    while all(texel < end) {
        let cover = min(texel + 1.0, high) - max(texel, low);
        sum += tap(in, texel, cover.x * cover.y);
        texel = select(vec2f(first.x, texel.y + 1.0), vec2f(texel.x + 1.0, texel.y), texel.x + 1.0 < end.x);
    }
    return sum / ((high.x - low.x) * (high.y - low.y));
}

// What `area` gives when the footprint is at most one texel, without its loop.
fn four_taps(in: Varyings) -> vec4f {
    let point = clamp(in.point_last.xy, in.window.xy, in.window.zw - 1.0);
    let corner = floor(point);
    let beyond = saturate((point - corner - 0.5) / in.footprint + 0.5);
    // The two columns and the two rows, each with its weight, which is 0 off the art.
    let wanted = vec4f(corner, corner + 1.0);
    let at = clamp(wanted, vec4f(0.0), round(in.point_last.zw).xyxy);
    let weight = select(vec4f(0.0), vec4f(1.0 - beyond, beyond), at == wanted);
    let share = weight.xzxz * weight.yyww;
    return tap(in, at.xy, share.x) + tap(in, at.zy, share.y) + tap(in, at.xw, share.z) + tap(in, at.zw, share.w);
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
    if DISCARD_CLEAR && all(color == vec4f(0.0)) {
        discard;
    }
    return color;
}
