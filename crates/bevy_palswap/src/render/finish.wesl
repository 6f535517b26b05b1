// What Bevy's sprites do to a colour after sampling it. The core's WGSL follows this file.

@if(TONEMAP_IN_SHADER)
import bevy_core_pipeline::tonemapping::tone_mapping;
@if(TONEMAP_IN_SHADER)
import bevy_sprite_render::render::sprite_view_bindings::view as bevy_view;
@if(SRGB_OUTPUT)
import bevy_render::color_operations::linear_to_srgb;
@if(OKLAB_OUTPUT)
import bevy_render::color_operations::linear_rgb_to_oklab;

@if(TONEMAP_IN_SHADER || SRGB_OUTPUT || OKLAB_OUTPUT)
fn finished(premultiplied: vec4f) -> vec4f {
    var rgb = premultiplied.rgb / max(premultiplied.a, 1e-12);
    @if(TONEMAP_IN_SHADER)
    rgb = tone_mapping(vec4f(rgb, 1.0), bevy_view.color_grading).rgb;
    @if(SRGB_OUTPUT)
    rgb = linear_to_srgb(rgb);
    @if(OKLAB_OUTPUT)
    rgb = linear_rgb_to_oklab(rgb);
    return select(vec4f(0.0), vec4f(rgb, 1.0) * premultiplied.a, premultiplied.a > 0.0);
}

@else
fn finished(premultiplied: vec4f) -> vec4f {
    return premultiplied;
}

