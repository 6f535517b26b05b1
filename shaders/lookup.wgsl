// The palette lookup. Join it to any shader, and set `Renderer::bind_group` as its group.
// PALSWAP_GROUP, and the bit fields of src/layout/fields.rs, are put in front of this file.
//
// Each texture is one long array, wrapped into rows of 2,048 texels. So frames need no padding,
// and one that is larger than a page runs on into the next.

// Twin of `Uniform` in src/layout/mirror.rs. src/layout/palette.rs has the parts of the palette.
struct PalswapLayout {
    // A row of range numbers, which each look's row follows.
    ranges_start: u32,
    row_len: u32,
    // Each look's cycling shades.
    cycling_start: u32,
    cycling_len: u32,
    page_height: u32,
    inverse_page_height: f32,
    frame_count: u32,
    // Whether the scheme simulates colour blindness, and if so what that does to linear RGB.
    simulates: u32,
    vision: mat3x3f,
    // The reduced pictures, and the count of chains in their table.
    reduced_start: u32,
    reduced_chains: u32,
    // How many masks each slot has a record for, after all the frames' records.
    mask_planes: u32,
    padding: u32,
}

@group(PALSWAP_GROUP) @binding(0) var<uniform> palswap_layout: PalswapLayout;
@group(PALSWAP_GROUP) @binding(1) var palswap_atlas: texture_2d_array<u32>;
@group(PALSWAP_GROUP) @binding(2) var palswap_frames: texture_2d<u32>;
@group(PALSWAP_GROUP) @binding(3) var palswap_palette: texture_2d<f32>;

// A pipeline may turn this off for an atlas of one page, which is any under 16 MiB.
override PALSWAP_PAGED = true;
// And this for frames with no links, which only art that cycles or has many soft edges needs.
override PALSWAP_LINKS = true;
// And this while the scheme simulates nothing.
override PALSWAP_VISION = true;

const PALSWAP_TO_LINKS = 0x80000000u;

// What the lookup needs of a frame and a look. Pass both fields on as flat varyings.
struct PalswapImage {
    // In 4-bit units: the address of pixel 0,0 and the steps in x and y. Then the index mask.
    texels: vec4u,
    // The count of fixed indices, and the palette address that they count up from. Then the
    // addresses that the other indices count down from, for colours and for range numbers.
    // With links, those two are PALSWAP_TO_LINKS plus the address of the links, and the look.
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
    // Which edges may meet a neighbour's, in the bit fields of src/layout/fields.rs.
    edges: u32,
}

fn palswap_wrap(address: u32) -> vec2u {
    return vec2u(address & 2047u, address >> 11u);
}

fn palswap_halves(word: u32) -> vec2u {
    return vec2u(word & 0xffffu, word >> 16u);
}

// A field is its first bit and its width.
fn palswap_bits(word: u32, field: vec2u) -> u32 {
    return (word >> field.x) & ((1u << field.y) - 1u);
}

fn palswap_entry(address: u32) -> vec4f {
    return textureLoad(palswap_palette, palswap_wrap(address), 0);
}

// The number that an entry holds in place of a colour.
fn palswap_number(entry: vec4f) -> u32 {
    return dot(vec3u(entry.rgb * 255.0 + 0.5), vec3u(1u, 1u << 8u, 1u << 16u));
}

// For the vertex stage, with the numbers that `Renderer::address` gives.
// The record's twin is `record` in src/layout/frames.rs.
fn palswap_frame(slot: u32, row: u32) -> PalswapFrame {
    return palswap_record(slot, row, slot < palswap_layout.frame_count);
}

// One that does not exist is empty.
fn palswap_record(place: u32, row: u32, exists: bool) -> PalswapFrame {
    let shape = select(vec4u(), textureLoad(palswap_frames, palswap_wrap(place * 2u), 0), exists);
    let data = textureLoad(palswap_frames, palswap_wrap(place * 2u + 1u), 0);
    let art_size = palswap_halves(shape.z);
    let nibbles = palswap_bits(data.y, PALSWAP_NIBBLES);
    let mask = (1u << (nibbles * 4u)) - 1u;
    // Texels run down columns. A mirrored frame steps backwards, by wrapping around.
    let forwards = vec2u(art_size.y * nibbles, nibbles);
    // Before wgpu 31, a `select` among vectors of integers does not compile on WebGL2.
    let flip = (vec2u(palswap_bits(data.y, PALSWAP_STORED_FLIP)) >> vec2u(0u, 1u)) & vec2u(1u);
    let steps = forwards - forwards * flip * 2u;
    let ranges = palswap_layout.ranges_start + data.z + mask;
    var swappable = vec2u(ranges + (row + 1u) * palswap_layout.row_len, ranges);
    if PALSWAP_LINKS && palswap_bits(data.y, PALSWAP_LINKED) != 0u {
        swappable = vec2u(PALSWAP_TO_LINKS + data.z + mask, row);
    }
    let fixed = vec2u(palswap_bits(data.w, PALSWAP_FIXED_COUNT), palswap_bits(data.y, PALSWAP_FIXED_START));

    var frame: PalswapFrame;
    frame.image = PalswapImage(vec4u(data.x, steps, mask), vec4u(fixed, swappable));
    frame.size = vec2f(palswap_halves(shape.x));
    frame.pivot = (vec2f(palswap_halves(shape.w)) - 32768.0) * 0.5;
    frame.art_min = vec2f(palswap_halves(shape.y));
    frame.art_max = frame.art_min + vec2f(art_size);
    frame.edges = data.w;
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

fn palswap_is_link(image: PalswapImage, index: u32) -> bool {
    return PALSWAP_LINKS && index >= image.entries.x && image.entries.z >= PALSWAP_TO_LINKS;
}

// `palswap_color` before any simulation, for tinting.
fn palswap_true_color(image: PalswapImage, index: u32) -> vec4f {
    let top = select(image.entries.z, image.entries.z & ~PALSWAP_TO_LINKS, PALSWAP_LINKS);
    var color = palswap_entry(select(top - index, image.entries.y + index, index < image.entries.x));
    if palswap_is_link(image, index) {
        let column = palswap_number(color);
        let look = image.entries.w;
        let cycling = palswap_layout.cycling_start + look * palswap_layout.cycling_len;
        let row = palswap_layout.ranges_start + (look + 1u) * palswap_layout.row_len - palswap_layout.cycling_len;
        color = palswap_entry(select(row, cycling, column < palswap_layout.cycling_len) + column) * vec4f(1.0, 1.0, 1.0, color.a);
    }
    return color;
}

// An encoded colour as the scheme's viewer sees it. Twin of `Vision::simulate`.
fn palswap_seen(rgb: vec3f) -> vec3f {
    if PALSWAP_VISION && palswap_layout.simulates != 0u {
        let linear = select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
        let seen = saturate(palswap_layout.vision * linear);
        return select(1.055 * pow(max(seen, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055, seen * 12.92, seen <= vec3f(0.0031308));
    }
    return rgb;
}

// The colour of an index: sRGB-encoded, with straight alpha.
fn palswap_color(image: PalswapImage, index: u32) -> vec4f {
    let color = palswap_true_color(image, index);
    return vec4f(palswap_seen(color.rgb), color.a);
}

// The renderer's number for the range of an index, or 0 for a fixed colour.
fn palswap_range(image: PalswapImage, index: u32) -> u32 {
    let swappable = index >= image.entries.x;
    var address = select(0u, image.entries.w - index, swappable);
    if palswap_is_link(image, index) {
        let column = palswap_number(palswap_entry(image.entries.z - PALSWAP_TO_LINKS - index));
        address = palswap_layout.ranges_start - palswap_layout.cycling_len + column;
    }
    return select(0u, palswap_number(palswap_entry(address)), swappable);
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
