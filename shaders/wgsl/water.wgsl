// Water: waves that tilt the normals of a flat surface, and the backdrop that it refracts, absorbs and mirrors.
// The layout matches `water.rs` in b3d-render. Lengths are in metres, along the world's axes.

struct Water {
    flow: vec2f,
    origin: vec2f,
    wave_height: f32,
    wavelength: f32,
    clarity: f32,
    foam_depth: f32,
}

@group(1) @binding(2) var<uniform> water: Water;

const WAVE_COUNT = 8u;
// Each train of waves is this much shorter than the last, and as steep.
const WAVE_RATIO = 0.64;
// The cosine and the sine of the golden angle, which keeps their directions apart.
const WAVE_TURN = vec2f(-0.7373689, 0.6754903);
// The cells of noise in one wavelength, along a train's direction and along its crests.
const WAVE_CELLS = vec2f(1.5, 0.8);
// The greatest ratio of the height of waves to their length. Real ones break at a seventh.
const MAX_STEEPNESS = 0.14;
// The standard deviations of `gradient_noise` and of its slope.
const NOISE_DEVIATION = 0.18;
const NOISE_SLOPE_DEVIATION = 0.51;
const WAVE_GRAVITY = 9.81;
const TWO_PI = 6.2831853;
// The optical depth of the clearest channel at a depth of `water.clarity`, which leaves 5% of the light.
const CLARITY_OPTICAL_DEPTH = 3.0;
// The surface fades in over this depth at a shore.
const SHORE_DEPTH = 0.05;
// The opacity of water that has no backdrop, and is only blended.
const BLENDED_WATER_OPACITY = 0.8;
// A reflected ray is marched in steps that start at this fraction of the fragment's depth and grow by this factor, and then bisected.
const FIRST_STEP = 0.015;
const STEP_GROWTH = 1.6;
const MARCH_STEPS = 18u;
const BISECTIONS = 4u;
// That ray follows this fraction of the waves' tilt. With one ray a pixel, the whole tilt would sparkle.
const MIRROR_TILT = 0.35;

struct Waves {
    height: f32,
    gradient: vec2f,
    // The variance of the slopes that are too small for a pixel to show.
    variance: f32,
}

fn lattice_gradient(corner: vec2f) -> vec2f {
    let bits = bitcast<vec2u>(vec2i(corner)) * vec2u(0x9E3779B1u, 0x85EBCA77u);
    let mixed = bits.x ^ bits.y;
    let hash = (mixed ^ (mixed >> 15u)) * 0xC2B2AE3Du;
    return vec2f(vec2u(hash >> 24u, (hash >> 16u) & 255u)) / 127.5 - 1.0;
}

// Perlin's noise, and then its gradient.
fn gradient_noise(point: vec2f) -> vec3f {
    let corner = floor(point);
    let within = point - corner;
    let weight = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let weight_slope = 30.0 * within * within * (within * (within - 2.0) + 1.0);
    let a = noise_corner(corner, within, vec2f(0.0, 0.0));
    let b = noise_corner(corner, within, vec2f(1.0, 0.0));
    let c = noise_corner(corner, within, vec2f(0.0, 1.0));
    let d = noise_corner(corner, within, vec2f(1.0, 1.0));
    let across = vec2f(mix(b.x - a.x, d.x - c.x, weight.y), mix(c.x - a.x, d.x - b.x, weight.x));
    return mix(mix(a, b, weight.x), mix(c, d, weight.x), weight.y) + vec3f(0.0, weight_slope * across);
}

fn noise_corner(first: vec2f, within: vec2f, corner: vec2f) -> vec3f {
    let gradient = lattice_gradient(first + corner);
    return vec3f(dot(gradient, within - corner), gradient);
}

// Octaves of noise, each of which travels at the speed of deep-water waves of its length, √(g λ / 2π). `footprint` is the size of a pixel.
fn waves_at(point: vec2f, footprint: f32) -> Waves {
    var sum = Waves(0.0, vec2f(0.0), 0.0);
    var direction = vec2f(0.8, 0.6);
    var wavelength = water.wavelength;
    // An octave's amplitude for each metre of its length. The significant height of the sum, 4σ, is then `wave_height`.
    let steepness = min(water.wave_height / water.wavelength, MAX_STEEPNESS) * (sqrt(1.0 - WAVE_RATIO * WAVE_RATIO) / (4.0 * NOISE_DEVIATION));
    let slope_deviation = steepness * NOISE_SLOPE_DEVIATION * length(WAVE_CELLS);
    for (var index = 0u; index < WAVE_COUNT; index++) {
        let axes = mat2x2f(direction, vec2f(-direction.y, direction.x));
        let travelled = vec2f(sqrt(WAVE_GRAVITY / TWO_PI * wavelength) * view.seconds, 0.0);
        let noise = gradient_noise((point * axes - travelled) / wavelength * WAVE_CELLS + 17.3 * f32(index));
        let shown = 1.0 - smoothstep(0.15, 0.6, footprint / wavelength);
        sum.height += shown * steepness * wavelength * noise.x;
        sum.gradient += shown * steepness * (axes * (noise.yz * WAVE_CELLS));
        sum.variance += slope_deviation * slope_deviation * (1.0 - shown * shown);
        direction = axes * WAVE_TURN;
        wavelength *= WAVE_RATIO;
    }
    return sum;
}

// The share of the surface that foam covers, over a `depth` of water.
fn foam_at(point: vec2f, waves: Waves, depth: f32, footprint: f32) -> f32 {
    let moved = point + waves.gradient * 0.3;
    let noise = 1.6 * abs(gradient_noise(moved * 2.5).x) + 1.2 * abs(gradient_noise(moved * 9.0).x);
    let amount = saturate(1.0 - (depth + waves.height) / max(water.foam_depth, 1e-6)) * f32(water.foam_depth > 0.0);
    return 0.8 * mix(smoothstep(0.0, 0.45, 0.9 * amount - noise), amount * amount, saturate(4.0 * footprint));
}

fn within_viewport(pixel: vec2f) -> vec2f {
    return clamp(pixel, lights.viewport_corner + 0.5, lights.viewport_corner + lights.viewport_size - 0.5);
}

fn pixel_of(offset: vec3f) -> vec2f {
    let clip = clip_of(vec4f(offset, 1.0));
    return lights.viewport_corner + (0.5 + 0.5 * clip.xy / max(clip.w, 1e-9)) * lights.viewport_size;
}

// The view-space depth of the backdrop.
fn backdrop_depth_at(pixel: vec2f) -> f32 {
    let stored = textureLoad(backdrop_depth, vec2u(within_viewport(pixel)), eye_index(), 0).r;
    let slope = clip_of(vec4f(eye_forward(), 0.0)).zw;
    let intercept = clip_of(vec4f(eye_offset(), 1.0)).zw;
    return (intercept.x - stored * intercept.y) / (stored * slope.y - slope.x);
}

// What lies behind the surface.
struct Seabed {
    color: vec3f,
    // How far it is below the surface, straight behind the fragment and where the refracted ray ends.
    depth: f32,
    refracted_depth: f32,
}

// `tilt` is what the waves add to the surface's normal.
fn seabed_behind(fragment: Varyings, normal: vec3f, tilt: vec3f) -> Seabed {
    let pixel = fragment.clip.xy;
    let own = depth_of(fragment.offset);
    let depth_per_metre = abs(dot(view_ray(fragment.offset), normal)) / own;
    var behind = backdrop_depth_at(pixel);
    // The copy has one sample of each pixel. On the outline of something in front, a neighbour has what the others see.
    if behind < own {
        behind = max(
            max(backdrop_depth_at(pixel + vec2f(1.0, 0.0)), backdrop_depth_at(pixel - vec2f(1.0, 0.0))),
            max(backdrop_depth_at(pixel + vec2f(0.0, 1.0)), backdrop_depth_at(pixel - vec2f(0.0, 1.0))),
        );
    }
    let depth = max(behind - own, 0.0) * depth_per_metre;

    // A ray turns by about 1 - 1/n of the tilt. The shift is bounded, since the backdrop has only what is in view.
    let shift = tilt * ((1.0 - 1.0 / material.index_of_refraction) * min(behind - own, min(2.0 * water.wavelength, 0.5 * own)));
    let refracted = within_viewport(pixel_of(fragment.offset - shift));
    let refracted_depth = (backdrop_depth_at(refracted) - own) * depth_per_metre;
    // What is in front of the water must not show in it.
    let is_behind = refracted_depth > 0.0;
    let uv = select(pixel, refracted, is_behind) / vec2f(textureDimensions(backdrop));
    return Seabed(textureSampleLevel(backdrop, linear_sampler, uv, eye_index(), 0.0).rgb, depth, select(depth, refracted_depth, is_behind));
}

// How far a point is behind the backdrop.
fn depth_behind_backdrop(offset: vec3f) -> f32 {
    return depth_of(offset) - backdrop_depth_at(pixel_of(offset));
}

// A screen-space reflection: the colour that a ray meets in the backdrop, and how far that is to be trusted over the sky.
fn reflected_backdrop(start: vec3f, ray: vec3f) -> vec4f {
    var before = 0.0;
    var after = FIRST_STEP * depth_of(start);
    var has_hit = false;
    for (var index = 0u; index < MARCH_STEPS && !has_hit; index++) {
        let behind = depth_behind_backdrop(start + ray * after);
        // Much farther behind, the ray has passed something and not met it.
        has_hit = behind > 0.0 && behind < 1.5 * (after - before);
        before = select(after, before, has_hit);
        after = select(after * STEP_GROWTH, after, has_hit);
    }
    for (var index = 0u; index < BISECTIONS; index++) {
        let middle = 0.5 * (before + after);
        let is_behind = depth_behind_backdrop(start + ray * middle) > 0.0;
        before = select(middle, before, is_behind);
        after = select(after, middle, is_behind);
    }
    let end = start + ray * after;
    let pixel = pixel_of(end);
    let from_middle = abs(2.0 * (pixel - lights.viewport_corner) / lights.viewport_size - 1.0);
    // Just beyond the sides, the edge of the picture is a better guess than the sky.
    let in_view = saturate((vec2f(1.5, 1.0) - from_middle) * vec2f(3.0, 6.0));
    // With no sky, the camera's clear colour stands in for one.
    has_hit |= lights.sky_intensity < 0.0 && textureLoad(backdrop_depth, vec2u(within_viewport(pixel)), eye_index(), 0).r == 0.0;
    let color = textureSampleLevel(backdrop, linear_sampler, within_viewport(pixel) / vec2f(textureDimensions(backdrop)), eye_index(), 0.0).rgb;
    return vec4f(color, select(0.0, in_view.x * in_view.y, has_hit && depth_of(end) > 0.0));
}

// Beer-Lambert absorption, which is least in the water's own colour.
fn water_transmittance(color: vec3f, path: f32) -> vec3f {
    let hue = color / max(max(color.r, color.g), max(color.b, 1e-6));
    return exp(-CLARITY_OPTICAL_DEPTH * (2.0 - hue) * (path / water.clarity));
}

@fragment
fn water_fragment(interpolated: Varyings, @builtin(front_facing) front: bool, @builtin(view_index) number: u32) -> FrameOutput {
    current_view = number;
    let side = select(-1.0, 1.0, front);
    let level = normalize_or_zero(geometric_normal(interpolated, side));
    let point = (view.eye.xz - water.origin - water.flow * view.seconds) + interpolated.offset.xz;
    // The geometric mean of a pixel's sides would alias along the view, and the longer would flatten the water too soon.
    let sides = vec2f(length(dpdx(interpolated.offset)), length(dpdy(interpolated.offset)));
    let footprint = mix(sqrt(sides.x * sides.y), max(sides.x, sides.y), 0.3);
    let waves = waves_at(point, footprint);
    let tilt = -vec3f(waves.gradient.x, 0.0, waves.gradient.y);

    var fragment = interpolated;
    fragment.normal = normalize_or_zero(level + tilt);
    let baked = baked_light(fragment.uvs);
    var given = surface_at(fragment, front);
    let has_backdrop = material.index_of_refraction > 0.0;
    var seabed = Seabed(vec3f(0.0), 1e9, 1e9);
    if has_backdrop {
        seabed = seabed_behind(fragment, level, tilt);
    }

    // The fraction of the backdrop that is seen, and how far the surface has faded in.
    var transmittance: vec3f;
    var presence = 1.0;
    // What is mirrored from the backdrop, and the light of the sky that this takes the place of.
    var mirrored = vec4f(0.0);
    var hidden_sky = vec3f(0.0);
    let receiver = ShadowReceiver(fragment.covered, level, 0.0);
    let eta = 1.0 / max(material.index_of_refraction, 1.0);
    let cosine = saturate(dot(given.normal, given.towards_eye));
    if front {
        // Slopes that would reflect the ground are hidden behind other waves.
        let below_horizon = max(-dot(reflect(-given.towards_eye, given.normal), level), 0.0);
        given.normal = normalize_or_zero(given.normal + level * below_horizon / max(cosine + dot(given.towards_eye, level), 0.05));
        // Waves that are smaller than a pixel widen the highlight.
        let alpha = given.roughness * given.roughness;
        given.roughness = min(sqrt(sqrt(alpha * alpha + 0.25 * waves.variance)), 1.0);

        let refracted_cosine = sqrt(1.0 - eta * eta * (1.0 - cosine * cosine));
        let clear = water_transmittance(given.color, seabed.refracted_depth / max(refracted_cosine, 0.5));
        let foam = foam_at(point, waves, seabed.depth, footprint);
        given.color = mix(given.color * (1.0 - clear), vec3f(0.9), foam);
        given.roughness = mix(given.roughness, 1.0, foam);
        let reflectance = dielectric_reflectance(given);
        transmittance = clear * ((1.0 - foam) * (1.0 - reflectance));
        if has_backdrop {
            mirrored = reflected_backdrop(fragment.offset, reflect(-given.towards_eye, normalize_or_zero(mix(level, given.normal, MIRROR_TILT))));
            mirrored.a *= reflectance;
            hidden_sky = surroundings(given, receiver).specular * (mirrored.a * baked.a);
        }
        presence = smoothstep(0.0, SHORE_DEPTH, seabed.depth);
    } else {
        // Beyond Snell's window all the light is reflected, and shows the colour of the depths.
        let refracted_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (eta * eta)));
        let reflectance = mix(DIELECTRIC_F0, 1.0, pow5(1.0 - refracted_cosine));
        transmittance = water_transmittance(given.color, 0.04 * water.clarity) * ((1.0 - reflectance) * f32(has_backdrop));
        given.color *= reflectance * (0.6 + 1.2 * cosine);
        given.normal = -given.normal;
        given.towards_eye = given.normal;
        given.roughness = 1.0;
    }

    let light = lights.exposure * (max(shade(fragment, receiver, baked, given) - hidden_sky, vec3f(0.0)) + given.emission);
    var color = tone_map(light, has(FILMIC)) + transmittance * seabed.color + mirrored.rgb * mirrored.a;
    var excess = excess_of(light);
    if has(FOG) {
        // The backdrop has its fog already.
        let fog = saturate(length(view_ray(fragment.offset)) * lights.fog.x + lights.fog.y);
        color = mix(color, mix(lights.fog_color, seabed.color, transmittance), fog);
        excess *= 1.0 - fog;
    }

    let alpha = fragment.constants.z * presence * select(BLENDED_WATER_OPACITY, 1.0, has_backdrop);
    var output: FrameOutput;
    output.color = vec4f(saturate(color) * alpha, alpha);
    output.excess = vec4f(excess * alpha, alpha * (1.0 - transmittance.g)); // if EXCESS
    return output;
}
