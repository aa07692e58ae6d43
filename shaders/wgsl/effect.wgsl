// Runs a program's own full-screen effect.

@group(0) @binding(0) var<uniform> effect_seconds: vec4f;
@group(0) @binding(1) var frame_texture: texture_2d<f32>;

@fragment
fn effect_fragment(point: ScreenPoint) -> @location(0) vec4f {
    let color: vec3f = effect(point.uv); // if EFFECT
    return vec4f(color, 1.0);
}
