// The palette lookup. Join it to any shader, and set `Renderer::bind_group` as group 0.
//
// Each texture is one long array, wrapped into rows of 2,048 texels. So frames need no padding,
// and one that is larger than a page runs on into the next.

// Twin of `Layout` in src/gpu/loaded.rs.
struct PalswapLayout {
    // Where the rows start in the palette. The first holds range numbers; the looks follow it.
    rows_start: u32,
    row_len: u32,
    page_height: u32,
    inverse_page_height: f32,
}

@group(0) @binding(0) var<uniform> palswap_layout: PalswapLayout;
@group(0) @binding(1) var palswap_atlas: texture_2d_array<u32>;
@group(0) @binding(2) var palswap_frames: texture_2d<u32>;
@group(0) @binding(3) var palswap_palette: texture_2d<f32>;

// A pipeline may turn this off for an atlas of one page, which is any under 16 MiB.
override PALSWAP_PAGED = true;

// What the lookup needs of a frame and a look. Pass both fields on as flat varyings.
struct PalswapImage {
    // In 4-bit units: the address of pixel 0,0 and the steps in x and y. Then the index mask.
    texels: vec4u,
    // The count of fixed indices, and the palette address that they count up from. Then the
    // addresses that the other indices count down from, for colours and for range numbers.
    entries: vec4u,
}

// Lengths are in pixels, from the top left corner of the untrimmed frame.
struct PalswapFrame {
    image: PalswapImage,
    size: vec2f,
    pivot: vec2f,
    // The rectangle left after trimming. It is empty if the frame is.
    art_min: vec2f,
    art_max: vec2f,
}

fn palswap_wrap(address: u32) -> vec2u {
    return vec2u(address & 2047u, address >> 11u);
}

fn palswap_halves(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

// For the vertex stage, with the numbers that `Renderer::address` gives.
// The record's twin is `record` in src/gpu/frames.rs.
fn palswap_frame(slot: u32, row: u32) -> PalswapFrame {
    let shape = textureLoad(palswap_frames, palswap_wrap(slot * 2u), 0);
    let data = textureLoad(palswap_frames, palswap_wrap(slot * 2u + 1u), 0);
    let art_size = palswap_halves(shape.z);
    let nibbles = (data.y >> 24u) & 7u;
    let mask = (1u << (nibbles * 4u)) - 1u;
    // Texels run down columns. A mirrored frame steps backwards, by wrapping around.
    let forwards = vec2u(art_size.y * nibbles, nibbles);
    let steps = select(forwards, vec2u(0u) - forwards, (vec2u(data.y) & vec2u(1u << 27u, 1u << 28u)) != vec2u(0u));
    let ranges = palswap_layout.rows_start + data.z + mask;
    let colors = ranges + (row + 1u) * palswap_layout.row_len;

    var frame: PalswapFrame;
    frame.image = PalswapImage(vec4u(data.x, steps, mask), vec4u(data.w, data.y & 0xffffffu, colors, ranges));
    frame.size = vec2f(palswap_halves(shape.x));
    frame.pivot = (vec2f(palswap_halves(shape.w)) - 32768.0) * 0.5;
    frame.art_min = vec2f(palswap_halves(shape.y));
    frame.art_max = frame.art_min + vec2f(art_size);
    return frame;
}

// The index at a pixel, which must lie within the frame's art.
fn palswap_index(image: PalswapImage, pixel: vec2u) -> u32 {
    let address = image.texels.x + pixel.x * image.texels.y + pixel.y * image.texels.z;
    let word = palswap_wrap(address >> 3u);
    var page = 0u;
    if PALSWAP_PAGED {
        page = u32((f32(word.y) + 0.5) * palswap_layout.inverse_page_height);
    }
    let bits = textureLoad(palswap_atlas, vec2u(word.x, word.y - page * palswap_layout.page_height), page, 0).r;
    return (bits >> ((address & 7u) * 4u)) & image.texels.w;
}

// The colour of an index: sRGB-encoded, with straight alpha.
fn palswap_color(image: PalswapImage, index: u32) -> vec4f {
    let address = select(image.entries.z - index, image.entries.y + index, index < image.entries.x);
    return textureLoad(palswap_palette, palswap_wrap(address), 0);
}

// The renderer's number for the range of an index, or 0 for a fixed colour.
fn palswap_range(image: PalswapImage, index: u32) -> u32 {
    let swappable = index >= image.entries.x;
    let bytes = textureLoad(palswap_palette, palswap_wrap(select(0u, image.entries.w - index, swappable)), 0).rg;
    return select(0u, u32(bytes.r * 255.0 + bytes.g * 65280.0 + 0.5), swappable);
}

// The colour at a point of the frame, moved onto the art if it lies outside.
// `art` is `vec4f(frame.art_min, frame.art_max)`.
fn palswap_lookup(image: PalswapImage, art: vec4f, point: vec2f) -> vec4f {
    return palswap_color(image, palswap_index(image, vec2u(clamp(point, art.xy, art.zw - 0.5))));
}

// For sRGB and float targets. A fitted curve stands in for the power, within 0.09% of it.
fn palswap_linear_from_encoded(c: vec3f) -> vec3f {
    let curve = ((c + 0.08965895) * c + 0.00302954) * (sqrt(c) + 0.36108812);
    return select(curve, c * (1.0 / 12.92 / 0.67238402), c <= vec3f(0.04045)) * 0.67238402;
}
