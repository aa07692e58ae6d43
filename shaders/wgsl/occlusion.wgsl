// Ground-truth ambient occlusion (Jimenez, Wu, Pesce and Jarabo 2016), from depth alone. The layout matches
// `passes/occlusion.rs` in b3d-render.

const DIRECTIONS = 4u;
const STEPS = 4u;
// A horizon counts from this sine upwards, so that the facets of a curve do not occlude each other.
const MIN_SINE = 0.1;

struct OcclusionParams {
    // For each eye, from a texel to view-space X and Y: a scale and a shift, at a depth of 1 unless the camera is orthographic.
    to_view: array<vec4f, 2>,
    // View-space depth is (x + y d) / (z + w d) for a depth d in the buffer.
    to_depth: vec4f,
    size: vec2f,
    orthographic: f32,
    strength: f32,
    // The radius is the first in metres, or else the second in texels.
    radius: vec2f,
}

@group(0) @binding(0) var<uniform> params: OcclusionParams;
@group(0) @binding(1) var depths: texture_depth_2d_array;
@group(0) @binding(2) var noisy: texture_2d_array<f32>;

fn view_position(texel: vec2f) -> vec3f {
    let stored = textureLoad(depths, vec2u(clamp(texel, vec2f(0.0), params.size - 1.0)), eye_index(), 0);
    let depth = (params.to_depth.x + params.to_depth.y * stored) / (params.to_depth.z + params.to_depth.w * stored);
    return vec3f(((texel + 0.5) * params.to_view[eye_index()].xy + params.to_view[eye_index()].zw) * select(depth, 1.0, params.orthographic > 0.0), depth);
}

fn is_inside(texel: vec2f) -> bool {
    return all(texel >= vec2f(0.0)) && all(texel < params.size);
}

// Towards the neighbour that is more likely on the same surface.
fn slope(texel: vec2f, center: vec3f, along: vec2f) -> vec3f {
    let after = view_position(texel + along) - center;
    let before = center - view_position(texel - along);
    return select(before, after, !is_inside(texel - along) || (is_inside(texel + along) && abs(after.z) < abs(before.z)));
}

@fragment
fn occlusion_fragment(point: ScreenPoint, @builtin(view_index) number: u32) -> @location(0) vec2f {
    current_view = number;
    let texel = floor(point.clip.xy);
    let center = view_position(texel);
    let texel_width = params.to_view[eye_index()].x * select(center.z, 1.0, params.orthographic > 0.0);
    let normal = normalize(cross(slope(texel, center, vec2f(1.0, 0.0)) / texel_width, slope(texel, center, vec2f(0.0, 1.0)) / texel_width));
    let reach = min(select(params.radius.y, params.radius.x / texel_width, params.radius.x > 0.0), params.size.y);

    // The sixteen texels that the blur averages each have their own directions and distances.
    let cell = vec2u(texel) & vec2(3u);
    let turn = (f32(cell.x * 4u + ((cell.x + cell.y) & 3u)) + 0.5) / 16.0;
    let jitter = (f32(cell.y * 4u + cell.x) + 0.5) / 16.0;
    var direction = vec2f(cos(1.5707964 * turn), sin(1.5707964 * turn));
    let towards_eye = select(-normalize(center), vec3f(0.0, 0.0, -1.0), params.orthographic > 0.0);
    // The light that arrives, and the light that would with nothing in the way.
    var light = vec2f(0.0);
    for (var spoke = 0u; spoke < DIRECTIONS; spoke++) {
        // Angles are in the plane of the eye and this direction, and are measured from the eye.
        let along = vec3f(direction.x, -direction.y, 0.0);
        let slant = vec2f(dot(normal, towards_eye), dot(normal, normalize(along - towards_eye * dot(along, towards_eye))));
        // Not by atan2, which SwiftShader gets wrong at -0.
        let level = -clamp(slant.y / max(length(slant), 1e-6), -1.0, 1.0);
        let tilt = -asin(level);
        var horizon = level;
        for (var index = 0u; index < STEPS; index++) {
            let share = (f32(index) + jitter) / f32(STEPS);
            let other = round(texel + direction * (1.0 + share * share * reach));
            let ray = (view_position(other) - center) / (texel_width * reach);
            let unit = normalize(ray);
            let weight = saturate(1.5 - 1.5 * dot(ray, ray)) * saturate(dot(unit, normal) / MIN_SINE - 1.0);
            horizon = max(horizon, select(level, mix(level, dot(unit, towards_eye), weight), is_inside(other)));
        }
        let angles = acos(clamp(vec2f(horizon, level), vec2f(-1.0), vec2f(1.0)));
        light += length(slant) * (cos(tilt) - cos(2.0 * angles - tilt) - 2.0 * angles * level);
        direction = vec2f(-direction.y, direction.x);
    }
    return vec2f(select(1.0, saturate(light.x / light.y), light.y > 0.0), center.z);
}

// Variant 0 blurs across, and 1 down. The kernel is a tent of 7 texels, which cancels a pattern that repeats every 4 even on a gradient.
@fragment
fn blur_fragment(point: ScreenPoint, @builtin(view_index) number: u32) -> @location(0) vec2f {
    current_view = number;
    let texel = floor(point.clip.xy);
    let depth = textureLoad(noisy, vec2u(texel), eye_index(), 0).y;
    // Three texels of a slope of 80° still count in full.
    let tolerance = 17.0 * params.to_view[eye_index()].x * select(depth, 1.0, params.orthographic > 0.0);
    let along = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), variant() == 1u);
    var sum = vec2f(0.0);
    for (var step = -3.0; step <= 3.0; step += 1.0) {
        let other = textureLoad(noisy, vec2u(clamp(texel + step * along, vec2f(0.0), params.size - 1.0)), eye_index(), 0).xy;
        sum += vec2f(other.x, 1.0) * (4.0 - abs(step)) * saturate(2.0 - abs(other.y - depth) / tolerance);
    }
    return vec2f(pow(max(sum.x / sum.y, 1e-6), select(1.0, params.strength, variant() == 1u)), depth);
}
