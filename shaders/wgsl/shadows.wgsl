// Shadow-map lookups. Each returns the fraction of a light that reaches a point.

// Biases against shadow acne, in texels: along the normal at a grazing angle, and towards the light. They keep
// the outer taps of the PCF kernel from hitting the receiver itself.
const NORMAL_BIAS = 2.4;
const DEPTH_BIAS = 0.6;
// Less of the kernel than this gives no light. Otherwise its rim would reach through a thin wall, and light the corners of a room.
const MIN_LIT = 0.3;

// The point that is tested against a shadow map.
struct ShadowReceiver {
    offset: vec3f,
    normal: vec3f,
    // A billboard faces the light in the shadow map, so its lookup moves this far towards the light to avoid
    // shadowing itself.
    billboard_radius: f32,
}

fn billboard_bias(receiver: ShadowReceiver, towards_light: vec3f) -> f32 {
    // For an upright billboard, only the horizontal part of the offset helps.
    return receiver.billboard_radius / select(1.0, max(length(towards_light.xz), 0.1), has(UPRIGHT));
}

// The world-space bias for a texel one metre wide.
fn bias(receiver: ShadowReceiver, towards_light: vec3f) -> vec3f {
    let cosine = dot(receiver.normal, towards_light);
    return receiver.normal * (NORMAL_BIAS * sqrt(saturate(1.0 - cosine * cosine))) + towards_light * DEPTH_BIAS;
}

fn sun_shadow(sun: u32, receiver: ShadowReceiver, depth: f32) -> f32 {
    let towards_light = lights.suns[sun].towards_light;
    let light_from_world = transpose(mat3x3f(
        lights.sun_shadows[sun].u_axis,
        lights.sun_shadows[sun].v_axis,
        towards_light,
    ));
    let point = light_from_world * receiver.offset + vec3f(0.0, 0.0, billboard_bias(receiver, towards_light));
    let biased = light_from_world * bias(receiver, towards_light) / lights.sun_map_texels;

    let ends = lights.cascade_ends;
    var cascade = u32(depth > ends.x) + u32(depth > ends.y) + u32(depth > ends.z);
    // The light so far, and the share that is left to the next cascade. The last fades to no shadow.
    var light = vec2f(0.0, 1.0);
    if has_any_suns() {
        light = add_cascade(light, sun, cascade, point, biased, depth);
        if light.y > 0.0 && cascade + 1u < CASCADES {
            light = add_cascade(light, sun, cascade + 1u, point, biased, depth);
        }
    } else {
        // The same for lavapipe, which runs every branch but can leave a loop. SwiftShader gets this loop wrong.
        loop {
            light = add_cascade(light, sun, cascade, point, biased, depth);
            cascade++;
            if light.y <= 0.0 || cascade == CASCADES {
                break;
            }
        }
    }
    return light.x + light.y;
}

fn add_cascade(light: vec2f, sun: u32, cascade: u32, point: vec3f, biased: vec3f, depth: f32) -> vec2f {
    // The ends have been read already, and on a software driver an index that differs between fragments is slow.
    let ends = lights.cascade_ends;
    let end = select(select(ends.x, ends.y, cascade == 1u), select(ends.z, ends.w, cascade == 3u), cascade > 1u);
    let projection = lights.sun_shadows[sun].cascades[cascade];
    let weight = light.y * saturate((end - depth) / (end * lights.cascade_overlap));
    let coordinates = (point + biased / projection.w) * vec3f(projection.ww, lights.sun_shadows[sun].depth_scale) + projection.xyz;
    return light + weight * vec2f(pcf(sun_maps, lights.sun_map_texels, i32(sun * CASCADES + cascade), coordinates), -1.0);
}

fn local_shadow(light: LocalLight, receiver: ShadowReceiver, towards_light: vec3f) -> f32 {
    let shadow = lights.local_shadows[light.shadow];
    let rows = mat3x3f(shadow.rows[0].xyz, shadow.rows[1].xyz, shadow.rows[2].xyz);
    let focal_length = shadow.rows[0].w;
    let is_cube = shadow.is_cube > 0.0;
    let point = (receiver.offset - light.offset + towards_light * billboard_bias(receiver, towards_light)) * rows;
    let ahead = select(point.z, on_cube_face(point).z, is_cube);
    let texel = 2.0 * ahead / (focal_length * lights.local_map_texels);
    // Away from a map's axis, even a surface that faces the light slopes in it.
    let off_axis = sqrt(saturate(1.0 - ahead * ahead / dot(point, point)));
    let biased = point + (bias(receiver, towards_light) + towards_light * (NORMAL_BIAS * off_axis)) * rows * texel;
    let seen = select(vec4f(biased, 0.0), on_cube_face(biased), is_cube);
    let reciprocal = 1.0 / max(seen.z, 1e-9);
    let across = seen.xy * vec2f(focal_length, -focal_length) * reciprocal;
    if max(abs(across.x), abs(across.y)) > 1.0 {
        return 1.0;
    }
    let depth = shadow.rows[1].w * reciprocal + shadow.rows[2].w;
    return pcf(local_maps, lights.local_map_texels, i32(shadow.first_layer + seen.w), vec3f(0.5 * across + 0.5, depth));
}

// Percentage-closer filtering with a cubic B-spline kernel over 4 × 4 texels, from four bilinear comparisons.
fn pcf(maps: texture_depth_2d_array, texels: f32, layer: i32, coordinates: vec3f) -> f32 {
    let position = coordinates.xy * texels - 0.5;
    let corner = floor(position);
    let t = position - corner;
    let s = 1.0 - t;
    let first = s * s * s * (1.0 / 6.0);
    let last = t * t * t * (1.0 / 6.0);
    let low_weight = first + 2.0 / 3.0 - t * t + 3.0 * last;
    let high_weight = 1.0 - low_weight;
    let low = (corner + 0.5 - first / low_weight) / texels;
    let high = (corner + 1.5 + last / high_weight) / texels;
    let top = mix(
        textureSampleCompareLevel(maps, shadow_sampler, low, layer, coordinates.z),
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(high.x, low.y), layer, coordinates.z),
        high_weight.x,
    );
    let bottom = mix(
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(low.x, high.y), layer, coordinates.z),
        textureSampleCompareLevel(maps, shadow_sampler, high, layer, coordinates.z),
        high_weight.x,
    );
    return max(mix(top, bottom, high_weight.y) - MIN_LIT, 0.0) * (1.0 / (1.0 - MIN_LIT));
}
