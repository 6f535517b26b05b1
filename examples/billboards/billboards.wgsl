// Follows `palswap::LOOKUP_WGSL`, which declares group 0.

// Twin of `Eye` in main.rs.
struct Eye {
    // Where the eye is, in the plane of the ground, and how high.
    position: vec3f,
    aspect: f32,
    // The cosine and sine of its heading, and of how far it looks down.
    heading: vec2f,
    pitch: vec2f,
}

@group(1) @binding(0) var<uniform> eye: Eye;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) point: vec2f,
    @location(1) @interpolate(flat, either) texels: vec4u,
    @location(2) @interpolate(flat, either) entries: vec4u,
    @location(3) @interpolate(flat, either) art: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) place: vec2f,
    @location(1) address: vec2u,
    @location(2) stands: u32,
) -> Varyings {
    let frame = palswap_frame(address.x, address.y);
    let point = select(frame.art_min, frame.art_max, vec2<bool>((corner & 1u) == 1u, corner >= 2u));
    let local = point - frame.pivot;

    // A tile lies on the ground. Anything else stands on it and faces the eye.
    let ground = place + select(local, vec2f(0.0), stands == 1u) - eye.position.xy;
    let across = dot(ground, vec2f(-eye.heading.y, eye.heading.x));
    let ahead = dot(ground, eye.heading);
    var view = vec3f(across, ahead * eye.pitch.y - eye.position.z * eye.pitch.x, ahead * eye.pitch.x + eye.position.z * eye.pitch.y);
    view += select(vec3f(0.0), vec3f(local.x, -local.y, 0.0), stands == 1u);

    let clip = vec4f(view.x * 2.4 / eye.aspect, view.y * 2.4, view.z - 1.0, view.z);
    return Varyings(clip, point, frame.image.texels, frame.image.entries, vec4f(frame.art_min, frame.art_max));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = palswap_lookup(PalswapImage(in.texels, in.entries), in.art, in.point);
    let fog = smoothstep(260.0, 620.0, 1.0 / in.position.w);
    return vec4f(mix(color.rgb, vec3f(0.659, 0.816, 0.941), fog), color.a);
}
