// Finding a frame's reduced picture. src/layout/reduced has the table, and the twin of the key.

const PICTURE_HEADER = 4u;

struct Picture {
    // The palette address of its colours, which run down columns. It is 0 if there is no picture.
    start: u32,
    size: vec2u,
}

fn table_word(place: u32) -> u32 {
    return dot(vec4u(palswap_entry(palswap_layout.reduced_start + place) * 255.0 + 0.5), vec4u(1u) << vec4u(0u, 8u, 16u, 24u));
}

fn scale_class(scale: vec2f) -> vec2i {
    return bitcast<vec2i>(abs(scale)) >> vec2u(20u);
}

fn find_picture(slot: u32, row: u32, scale: vec2f) -> Picture {
    let product = (scale_class(scale) + scale_class(vec2f(view.zoom))) >> vec2u(2u);
    let level = vec2u(clamp(508 - product, vec2i(0), vec2i(31)));
    let frame = slot | (level.x << PALSWAP_LEVEL_X.x) | (level.y << PALSWAP_LEVEL_Y.x) | (u32(LINEAR_TARGET) << PALSWAP_IS_LINEAR.x);
    var place = table_word((((frame + row * 0x85ebca6bu) * 0x9e3779b1u) >> 16u) % palswap_layout.reduced_chains);
    while place != 0u && (table_word(place) != frame || table_word(place + 1u) != row) {
        place = table_word(place + 2u);
    }
    let start = select(palswap_layout.reduced_start + place + PICTURE_HEADER, 0u, place == 0u);
    return Picture(start, palswap_halves(table_word(place + 3u)));
}
