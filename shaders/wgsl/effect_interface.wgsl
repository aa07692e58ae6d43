// All that a program's own full-screen effect may name. `docs/shaders.md` describes it.

@group(0) @binding(4) var<uniform> parameters: Parameters; // if PARAMETERS
@group(1) @binding(12) var texture_0: texture_2d<f32>;
@group(1) @binding(13) var sampler_0: sampler;
@group(1) @binding(14) var texture_1: texture_2d<f32>;
@group(1) @binding(15) var sampler_1: sampler;
@group(1) @binding(16) var texture_2: texture_2d<f32>;
@group(1) @binding(17) var sampler_2: sampler;
@group(1) @binding(18) var texture_3: texture_2d<f32>;
@group(1) @binding(19) var sampler_3: sampler;

fn frame_color(uv: vec2f) -> vec3f {
    return textureSampleLevel(frame_texture, linear_sampler, uv, 0.0).rgb;
}

fn frame_size() -> vec2f {
    return vec2f(textureDimensions(frame_texture));
}

fn time() -> f32 {
    return effect_seconds.x;
}
