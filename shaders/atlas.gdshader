
// The row comes with the vertex, so that teams share a draw: set a sprite's `self_modulate` to
// `Color8(row % 256, row / 256, 0)`. Its alpha is still the opacity.
varying flat vec2 row_and_opacity;

void vertex() {
    row_and_opacity = vec2(round(COLOR.r * 255.0) + round(COLOR.g * 255.0) * 256.0, COLOR.a);
}

void fragment() {
    ivec2 texel = ivec2(UV / TEXTURE_PIXEL_SIZE);
    COLOR = palswap_color(texelFetch(TEXTURE, texel, 0).rgb, row_and_opacity.x);
    COLOR.a *= row_and_opacity.y;
}
