// All that a program's own surface or vertex function may name. `docs/shaders.md` describes it.

struct Vertex {
    // These are in the mesh's space, after skinning.
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    // Only read: where the instance is in the world.
    origin: vec3f,
}

struct Surface {
    color: vec3f,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    normal: vec3f,
    emission: vec3f,
    // The rest are only read.
    position: vec3f,
    towards_eye: vec3f,
    uv: vec2f,
    second_uv: vec2f,
    pixel: vec2f,
}

@group(1) @binding(1) var<uniform> parameters: Parameters; // if PARAMETERS
@group(2) @binding(12) var texture_0: texture_2d<f32>;
@group(2) @binding(13) var sampler_0: sampler;
@group(2) @binding(14) var texture_1: texture_2d<f32>;
@group(2) @binding(15) var sampler_1: sampler;
@group(2) @binding(16) var texture_2: texture_2d<f32>;
@group(2) @binding(17) var sampler_2: sampler;
@group(2) @binding(18) var texture_3: texture_2d<f32>;
@group(2) @binding(19) var sampler_3: sampler;

fn time() -> f32 {
    return view.seconds;
}
