
// Team colour on smoothly shaded art. Twin of src/pack/mask.rs.

const PALSWAP_MIX_LUMA = 0u;
const PALSWAP_MIX_MULTIPLY = 1u;
const PALSWAP_MIX_LIKE = 3u;
const PALSWAP_DARKEST = 0.08;
const PALSWAP_LIGHTEST = 0.88;
const PALSWAP_NEAR_SOURCE = 24.0;

// One of a frame's masks, in a look. Pass both fields on as flat varyings.
struct PalswapMask {
    // In 4-bit units: the address of its first texel, and the steps in x and y. Then its first colour's address.
    texels: vec4u,
    // Its corner and its size, in halves. The team's colour, with its strength as alpha. Then the
    // index mask in the low half, the range's number, and the mix in the top four bits.
    details: vec4u,
}

fn palswap_bytes(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
}

// For the vertex stage: mask 0 or 1 of a frame, which changes nothing if the frame lacks it.
// `origin` is the pixel of the frame that the fragment stage counts from.
// The record's twin is `mask_record` in src/layout/frames.rs.
fn palswap_mask(slot: u32, row: u32, number: u32, origin: vec2i) -> PalswapMask {
    let exists = number < palswap_layout.mask_planes && slot < palswap_layout.frame_count;
    let place = select(0u, slot + (number + 1u) * palswap_layout.frame_count, exists);
    let record = palswap_record(place, row, exists);
    let image = record.image;
    let kind = palswap_bits(record.edges, PALSWAP_MIX);

    let team = round(palswap_true_color(image, image.texels.w).rgb * 255.0);
    let gap = abs(team - palswap_bytes(textureLoad(palswap_frames, palswap_wrap(place * 2u), 0).w).rgb);
    let strength = select(1.0, saturate(max(gap.r, max(gap.g, gap.b)) / PALSWAP_NEAR_SOURCE), kind == PALSWAP_MIX_LIKE);
    let color = dot(vec4u(vec4f(team, strength * 255.0) + 0.5), vec4u(1u) << vec4u(0u, 8u, 16u, 24u));

    let halves = vec2u(1u, 1u << 16u);
    let corner = dot(bitcast<vec2u>(vec2i(record.art_min) - origin) & vec2u(0xffffu), halves);
    let size = dot(vec2u(record.art_max - record.art_min), halves);
    let rule = image.texels.w | (palswap_range(image, image.texels.w) << 16u) | (kind << 28u);
    let first = image.texels.x + dot(vec2u(record.art_min), image.texels.yz);
    return PalswapMask(vec4u(first, image.texels.yz, image.entries.y), vec4u(corner, size, color, rule));
}

// The renderer's number for a mask's range.
fn palswap_mask_range(mask: PalswapMask) -> u32 {
    return (mask.details.w >> 16u) & 0xfffu;
}

// A mask's colour at a pixel, with its weight as alpha.
fn palswap_mask_texel(mask: PalswapMask, pixel: vec2u) -> vec4f {
    let at = (pixel - palswap_halves(mask.details.x)) & vec2u(0xffffu);
    let is_inside = all(at < palswap_halves(mask.details.y));
    let image = PalswapImage(vec4u(mask.texels.xyz, mask.details.w & 0xffffu), vec4u());
    let texel = palswap_entry(mask.texels.w + palswap_index(image, at * u32(is_inside)));
    return vec4f(texel.rgb, select(0.0, texel.a, is_inside));
}

// An encoded colour, mixed with the team's by one of the mask's texels.
fn palswap_masked(rgb: vec3f, mask: PalswapMask, texel: vec4f) -> vec3f {
    let team = palswap_bytes(mask.details.z) * (1.0 / 255.0);
    let kind = mask.details.w >> 28u;
    let luma = dot(rgb, vec3f(0.299, 0.587, 0.114));
    var paint = team.rgb * select(select(texel.rgb, rgb, kind == PALSWAP_MIX_MULTIPLY), vec3f(luma), kind == PALSWAP_MIX_LUMA);
    if kind == PALSWAP_MIX_LIKE {
        let dimming = PALSWAP_LIGHTEST / max(max(team.r, team.g), max(team.b, PALSWAP_LIGHTEST));
        let held = max(team.rgb * dimming, vec3f(PALSWAP_DARKEST));
        // Off the mask, its grey can be black.
        let shadow = min(luma / max(texel.r, 1e-3), 1.0);
        let highlight = max((luma - texel.r) / max(1.0 - texel.r, 1e-3), 0.0);
        paint = held * ((shadow + sqrt(shadow)) * 0.5) + (1.0 - held) * highlight;
    }
    return rgb + (paint - rgb) * (texel.a * team.a);
}
