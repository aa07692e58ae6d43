// Bloom, by a pyramid of halved images. The kernels are those of Bjørge's dual filter (SIGGRAPH 2015).

// A brighter texel counts as this, so that a highlight smaller than a pixel does not flash.
const MAX_BLOOM = 64.0;

// What the result is multiplied by, and its alpha.
@group(0) @binding(0) var<uniform> weights: vec4f;
@group(0) @binding(1) var source: texture_2d<f32>;

fn tap(uv: vec2f, x: f32, y: f32) -> vec3f {
    // Additive layers may have summed to infinity.
    let light = min(textureSampleLevel(source, linear_sampler, uv + vec2f(x, y) / vec2f(textureDimensions(source)), 0.0).rgb, vec3f(65000.0));
    return light * (MAX_BLOOM / max(max(light.r, light.g), max(light.b, MAX_BLOOM)));
}

fn corners(uv: vec2f, reach: f32) -> vec3f {
    return tap(uv, -reach, -reach) + tap(uv, reach, -reach) + tap(uv, -reach, reach) + tap(uv, reach, reach);
}

@fragment
fn downsample_fragment(point: ScreenPoint) -> @location(0) vec4f {
    return vec4f((4.0 * tap(point.uv, 0.0, 0.0) + corners(point.uv, 1.0)) / 8.0, 1.0);
}

@fragment
fn upsample_fragment(point: ScreenPoint) -> @location(0) vec4f {
    return vec4f(weights.x * corners(point.uv, 0.6) / 4.0, weights.y);
}
