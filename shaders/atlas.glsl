// The lookup for palswap's atlas pages. It is GLSL ES 100, and needs `precision highp float`.

uniform sampler2D palswap_palette;
// How many entries are fixed, how many are shades, the cell where the rows start, and the palette's height.
uniform vec4 palswap_layout;

vec3 palswap_cell(float cell) {
    float line = floor(cell / 4096.0);
    vec2 place = vec2(cell - line * 4096.0, line) + 0.5;
    return texture2D(palswap_palette, place / vec2(4096.0, palswap_layout.w)).rgb;
}

float palswap_number(vec3 bytes) {
    return dot(floor(bytes * 255.0 + 0.5), vec3(1.0, 256.0, 65536.0));
}

// A fixed colour, or a shade in a row.
vec4 palswap_plain(float entry, float row) {
    float shade = entry - palswap_layout.x;
    float cell = shade < 0.0 ? entry * 2.0 : palswap_layout.z + (row * palswap_layout.y + shade) * 2.0;
    return vec4(palswap_cell(cell), palswap_cell(cell + 1.0).r);
}

// The first of a masked entry's four cells. It is negative for any other entry.
float palswap_mask(float entry) {
    float mask = entry - palswap_layout.x - palswap_layout.y;
    return mask < 0.0 ? -1.0 : palswap_layout.x * 2.0 + mask * 4.0;
}

vec3 palswap_masked(vec3 pixel, float mask, float row) {
    vec3 team = palswap_plain(palswap_number(palswap_cell(mask + 1.0)), row).rgb;
    vec3 color = palswap_cell(mask + 2.0);
    vec3 details = palswap_cell(mask + 3.0);
    float weight = details.r;
    float mode = floor(details.g * 255.0 + 0.5);
    float luma = dot(pixel, vec3(0.299, 0.587, 0.114));
    vec3 paint = team * (mode == 0.0 ? vec3(luma) : (mode == 1.0 ? pixel : color));
    if (mode == 3.0) {
        vec3 gap = abs(team - color) * 255.0;
        weight *= min(max(gap.r, max(gap.g, gap.b)) / 24.0, 1.0);
        vec3 held = max(team * 0.88 / max(max(team.r, team.g), max(team.b, 0.88)), vec3(0.08));
        float shadow = min(luma / details.b, 1.0);
        float highlight = max((luma - details.b) / (1.0 - details.b), 0.0);
        paint = held * (shadow + sqrt(shadow)) * 0.5 + (1.0 - held) * highlight;
    }
    return mix(pixel, paint, weight);
}

// The colour of a page's texel in a row of the palette: sRGB-encoded, with straight alpha.
vec4 palswap_color(vec3 texel, float row) {
    float whole_row = floor(row + 0.5);
    float entry = palswap_number(texel);
    float top = palswap_mask(entry);
    if (top < 0.0) {
        return palswap_plain(entry, whole_row);
    }
    // What is under a mask can have a mask too.
    entry = palswap_number(palswap_cell(top));
    float under = palswap_mask(entry);
    vec4 color = palswap_plain(under < 0.0 ? entry : palswap_number(palswap_cell(under)), whole_row);
    if (under >= 0.0) {
        color.rgb = palswap_masked(color.rgb, under, whole_row);
    }
    return vec4(palswap_masked(color.rgb, top, whole_row), color.a);
}
