// Outlines. An outlined sprite's art lies one texel in from each edge of what is drawn.
// Twin of src/bake/compose.rs.

fn is_outlined() -> bool {
    return OUTLINES && any(outline != vec2u());
}

// The nearest texel of the art.
fn within_outline(in: Varyings, texel: vec2i) -> vec2i {
    let margin = i32(is_outlined());
    return clamp(texel, vec2i(margin), vec2i(in.point_last.zw + 0.5) - margin);
}

// A texel's premultiplied colour, over the outline if that passes there. `alpha` is the art's own.
fn over_outline(in: Varyings, texel: vec2i, color: vec4f, alpha: f32) -> vec4f {
    var is_edge = false;
    // Other sprites, and solid texels, skip the loop.
    for (var side = select(4, 0, is_outlined() && alpha < 0.5); side < 4; side++) {
        let next = texel + vec2i(side & 1, 1 - (side & 1)) * ((side & 2) - 1);
        let on_art = within_outline(in, next);
        let next_alpha = palswap_true_color(image_of(in), palswap_index(image_of(in), vec2u(on_art))).a;
        is_edge = is_edge || (all(next == on_art) && next_alpha > 0.5);
    }
    let line = palswap_bytes(outline.x) / 255.0;
    let art = color * f32(outline.y == 0u);
    return art + vec4f(in_target(line.rgb), 1.0) * (line.a * (1.0 - art.a) * f32(is_edge));
}
