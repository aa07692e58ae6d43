// How much of a light reaches a point, from 0 to 1.

// A point is looked up this many texels off its surface at a grazing light, and this many towards the
// light, so that the filter's outer texels do not find the surface itself.
const NORMAL_LIFT = 1.4;
const LIGHT_LIFT = 0.6;

// Where a point is looked up in a shadow map.
struct Receiver {
    offset: vec3f,
    normal: vec3f,
    // A billboard turns to the light in the map, so it looks from this far in front of itself.
    reach: f32,
}

fn billboard_step(receiver: Receiver, towards_light: vec3f) -> f32 {
    // Only the level part of a step clears an upright one.
    return receiver.reach / select(1.0, max(length(towards_light.xz), 0.1), has(UPRIGHT));
}

// The lift for a texel of one metre.
fn lift(receiver: Receiver, towards_light: vec3f) -> vec3f {
    let cosine = dot(receiver.normal, towards_light);
    return receiver.normal * (NORMAL_LIFT * sqrt(saturate(1.0 - cosine * cosine))) + towards_light * LIGHT_LIFT;
}

fn sunlight(sun: u32, receiver: Receiver, depth: f32) -> f32 {
    let towards_light = lights.suns[sun].towards_light;
    let light_from_offset = transpose(mat3x3f(
        lights.sun_shadows[sun].across,
        lights.sun_shadows[sun].down,
        towards_light,
    ));
    let point = light_from_offset * receiver.offset + vec3f(0.0, 0.0, billboard_step(receiver, towards_light));
    let lifted = light_from_offset * lift(receiver, towards_light) / lights.sun_map_texels;

    let ends = lights.cascade_ends;
    var cascade = u32(depth > ends.x) + u32(depth > ends.y) + u32(depth > ends.z);
    var unclaimed = 1.0;
    var light = 0.0;
    // A second turn is taken only where two cascades overlap. The last fades to no shadow.
    loop {
        let end = ends[cascade];
        let share = unclaimed * saturate((end - depth) / (end * lights.cascade_overlap));
        let fit = lights.sun_shadows[sun].cascades[cascade];
        let at = (point + lifted / fit.w) * vec3f(fit.ww, lights.sun_shadows[sun].depth_scale) + fit.xyz;
        light += share * filtered(sun_maps, lights.sun_map_texels, i32(sun * CASCADES + cascade), at);
        unclaimed -= share;
        cascade++;
        if unclaimed <= 0.0 || cascade == CASCADES {
            break;
        }
    }
    return light + unclaimed;
}

fn spotlight(light: LocalLight, receiver: Receiver, towards_light: vec3f) -> f32 {
    let clip_from_light = lights.spot_shadows[light.shadow];
    let point = receiver.offset - light.offset + towards_light * billboard_step(receiver, towards_light);
    let rows = transpose(clip_from_light);
    let texel = 2.0 * dot(rows[3].xyz, point) / (length(rows[0].xyz) * lights.spot_map_texels);
    let clip = clip_from_light * vec4f(point + lift(receiver, towards_light) * texel, 1.0);
    let at = clip.xyz / max(clip.w, 1e-9);
    if max(abs(at.x), abs(at.y)) > 1.0 {
        return 1.0;
    }
    return filtered(spot_maps, lights.spot_map_texels, light.shadow, vec3f(0.5 * at.xy + 0.5, at.z));
}

// A cubic B-spline over 4 × 4 texels, which shows no steps. Each bilinear comparison weighs 2 × 2 of them.
fn filtered(maps: texture_depth_2d_array, texels: f32, layer: i32, at: vec3f) -> f32 {
    let position = at.xy * texels - 0.5;
    let corner = floor(position);
    let t = position - corner;
    let s = 1.0 - t;
    let first = s * s * s / 6.0;
    let last = t * t * t / 6.0;
    let low_weight = first + 2.0 / 3.0 - t * t + 3.0 * last;
    let high_weight = 1.0 - low_weight;
    let low = (corner + 0.5 - first / low_weight) / texels;
    let high = (corner + 1.5 + last / high_weight) / texels;
    let top = mix(
        textureSampleCompareLevel(maps, shadow_sampler, low, layer, at.z),
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(high.x, low.y), layer, at.z),
        high_weight.x,
    );
    let bottom = mix(
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(low.x, high.y), layer, at.z),
        textureSampleCompareLevel(maps, shadow_sampler, high, layer, at.z),
        high_weight.x,
    );
    return mix(top, bottom, high_weight.y);
}
