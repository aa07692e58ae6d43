// The sky, as a background and as the source of its light. The layout and the variants match `passes/environment.rs` in b3d-render.

const GRADIENT = 0u;
const ATMOSPHERE = 1u;
const PANORAMA = 2u;
const CUBE_MAP = 3u;
const TONE_MAPPED = 4u;
const FILMIC = 8u;
// The cosine of the angular radius of the sun's disc, which is drawn at twice its real size, and its brightness.
const SUN_COSINE = 0.99995;
const SUN_BRIGHTNESS = 60.0;

struct SkyParams {
    // For each eye: the right and up of the image's edges, and forward.
    axes: array<mat3x3f, 2>,
    // For an atmosphere, the first two are the direction towards the sun and its colour.
    zenith: vec3f,
    exposure: f32,
    horizon: vec3f,
    // How many samples a texel of a face takes along each side.
    taps: u32,
    ground: vec3f,
}

@group(0) @binding(0) var<uniform> sky: SkyParams;
@group(0) @binding(1) var environments: texture_cube_array<f32>;
@group(0) @binding(2) var picture: texture_2d<f32>;

fn sky_light(direction: vec3f) -> vec3f {
    let kind = variant() & 3u;
    if kind == GRADIENT {
        let fade = 1.0 - abs(direction.y);
        return mix(select(sky.ground, sky.zenith, direction.y > 0.0), sky.horizon, fade * fade * fade);
    } else if kind == ATMOSPHERE {
        return sky.horizon * atmosphere(direction, sky.zenith);
    } else if kind == PANORAMA {
        let uv = vec2f(0.5 + atan2(direction.x, direction.z) / 6.2831855, acos(clamp(direction.y, -1.0, 1.0)) / 3.1415927);
        return textureSampleLevel(picture, linear_sampler, uv, 0.0).rgb;
    }
    // Three faces across, and two down.
    let seen = on_cube_face(direction);
    let margin = 1.0 / f32(textureDimensions(picture).y);
    let uv = clamp(0.5 + vec2f(0.5, -0.5) * seen.xy / seen.z, vec2f(margin), vec2f(1.0 - margin));
    let cell = vec2f(vec2(u32(seen.w) % 3u, u32(seen.w) / 3u));
    return textureSampleLevel(picture, linear_sampler, (cell + uv) / vec2f(3.0, 2.0), 0.0).rgb;
}

@fragment
fn background_fragment(point: ScreenPoint, @builtin(view_index) number: u32) -> FrameOutput {
    current_view = number;
    let direction = direction_through(point.uv, sky.axes[eye_index()]);
    var light: vec3f;
    if (variant() & 3u) == ATMOSPHERE {
        let disc = smoothstep(0.0, 0.4, (dot(direction, sky.zenith) - SUN_COSINE) / (1.0 - SUN_COSINE)) * smoothstep(0.0, 0.005, direction.y);
        light = textureSampleLevel(environments, linear_sampler, direction, 0, 0.0).rgb;
        light += SUN_BRIGHTNESS * disc * sky.horizon * sun_transmittance(sky.zenith);
    } else {
        light = sky_light(direction);
    }
    var output: FrameOutput;
    output.color = vec4f(light, 1.0);
    if (variant() & TONE_MAPPED) != 0u {
        output.color = vec4f(tone_map(sky.exposure * light, (variant() & FILMIC) != 0u), 1.0);
        output.excess = vec4f(excess_of(sky.exposure * light), 1.0); // if EXCESS
    }
    return output;
}

// It averages all of a picture's texels, so that a small sun keeps its energy.
@fragment
fn sky_face_fragment(point: ScreenPoint) -> @location(0) vec4f {
    let texel = vec2f(dpdx(point.uv.x), dpdy(point.uv.y));
    var sum = vec3f(0.0);
    for (var index = 0u; index < sky.taps * sky.taps; index++) {
        let within = (vec2f(vec2(index % sky.taps, index / sky.taps)) + 0.5) / f32(sky.taps) - 0.5;
        sum += sky_light(direction_through(point.uv + within * texel, sky.axes[0]));
    }
    return vec4f(clamp(sum / f32(sky.taps * sky.taps), vec3f(0.0), vec3f(65000.0)), 1.0);
}
