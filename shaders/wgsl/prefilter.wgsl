// Blurs an environment for each roughness, by filtered importance sampling of the GGX lobe (Křivánek and Colbert 2008). The
// layout matches `passes/environment.rs` in b3d-render.

struct PrefilterParams {
    axes: mat3x3f,
    roughness: f32,
    samples: u32,
}

@group(0) @binding(0) var<uniform> params: PrefilterParams;
@group(0) @binding(1) var source: texture_cube_array<f32>;
// The two parts of a frame.
@group(0) @binding(1) var frame_color: texture_2d<f32>;
@group(0) @binding(2) var frame_excess: texture_2d<f32>;

@fragment
fn probe_face_fragment(point: ScreenPoint) -> @location(0) vec4f {
    let texel = vec2u(point.clip.xy);
    return vec4f(min(textureLoad(frame_color, texel, 0).rgb + textureLoad(frame_excess, texel, 0).rgb, vec3f(65000.0)), 1.0);
}

// The eye is taken to lie along the normal.
@fragment
fn prefilter_fragment(point: ScreenPoint) -> @location(0) vec4f {
    let normal = direction_through(point.uv, params.axes);
    let tangent = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999)));
    let frame = mat3x3f(tangent, cross(normal, tangent), normal);
    let alpha_squared = pow(max(params.roughness, 1e-3), 4.0);
    let side = f32(textureDimensions(source).x);
    var sum = vec4f(0.0);
    for (var index = 0u; index < params.samples; index++) {
        // A Fibonacci spiral over the half vectors that reflect above the surface.
        let share = (f32(index) + 0.5) / f32(params.samples) / (1.0 + alpha_squared);
        let denominator = 1.0 + (alpha_squared - 1.0) * share;
        let sine_squared = alpha_squared * share / denominator;
        let angle = 2.3999632 * f32(index);
        let across = 2.0 * sqrt(sine_squared * (1.0 - sine_squared));
        let ray = vec3f(across * cos(angle), across * sin(angle), 1.0 - 2.0 * sine_squared);
        // The solid angle of this sample, over that of a texel.
        let texels = 6.0 * side * side * alpha_squared / (denominator * denominator * f32(params.samples) * (1.0 + alpha_squared));
        sum += vec4f(textureSampleLevel(source, linear_sampler, frame * ray, 0, max(0.5 * log2(texels), 0.0)).rgb, 1.0) * ray.z;
    }
    return sum / sum.a;
}
