// The lookup for what `palswap export` writes. Import both images with no sRGB decoding and no
// compression. The result is sRGB-encoded, with straight alpha.

struct Lookup {
    // The row of the look, from `rows` in the JSON.
    row: i32,
    // The sheet's `lines_per_row` and `max_index`, from the JSON.
    lines_per_row: i32,
    max_index: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> lookup: Lookup;
@group(0) @binding(1) var indices: texture_2d<f32>;
@group(0) @binding(2) var palette: texture_2d<f32>;

@fragment
fn palswap_fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(indices));
    let texel = clamp(vec2i(uv * vec2f(size)), vec2i(0), size - 1);
    let stored = textureLoad(indices, texel, 0).rgb;
    var index = i32(stored.r * lookup.max_index + 0.5);
    if lookup.max_index > 65535.0 {
        index = dot(vec3i(stored * 255.0 + 0.5), vec3i(65536, 256, 1));
    }
    return textureLoad(palette, vec2i(index & 2047, lookup.row * lookup.lines_per_row + (index >> 11u)), 0);
}
