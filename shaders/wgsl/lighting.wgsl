// Metallic-roughness reflection, in linear light. Lights are scaled by π, so that one of intensity 1 gives
// a surface that faces it the surface's own colour.

// What paint, wood and stone reflect when seen square on.
const DIELECTRIC_REFLECTANCE = 0.04;
// The share of a light that is left to scatter once a rough surface has had its highlight.
const SCATTERED = 0.98;
// A smoother surface has a highlight smaller than a pixel, which sparkles.
const MIN_ROUGHNESS = 0.08;
// A highlight this strong has lost half of its tint, as a glint does that the screen is too dim to show.
const GLINT = 10.0;
// Lit colours up to this brightness reach the screen unchanged.
const HIGHLIGHT_KNEE = 0.8;

struct Reflector {
    normal: vec3f,
    towards_eye: vec3f,
    diffuse: vec3f,
    reflectance: vec3f,
    metallic: f32,
    roughness: f32,
}

fn reflector(color: vec3f, finish: vec2f, normal: vec3f, towards_eye: vec3f) -> Reflector {
    let reflectance = mix(vec3f(DIELECTRIC_REFLECTANCE), saturate(color), finish.x);
    let roughness = max(finish.y, MIN_ROUGHNESS);
    return Reflector(normal, towards_eye, color * (1.0 - finish.x), reflectance, finish.x, roughness);
}

fn fifth_power(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

// Lambert, and a GGX highlight with Smith's masking and Schlick's Fresnel term.
fn reflected(it: Reflector, towards_light: vec3f) -> vec3f {
    let lit = saturate(dot(it.normal, towards_light));
    let seen = saturate(dot(it.normal, it.towards_eye));
    let halfway = normalize_or_zero(towards_light + it.towards_eye);
    let aligned = saturate(dot(it.normal, halfway));
    let slope = it.roughness * it.roughness;
    let spread = aligned * aligned * (slope * slope - 1.0) + 1.0;
    let masking = max(mix(2.0 * lit * seen, lit + seen, slope), 1e-4);
    let highlight = 0.5 * slope * slope / (spread * spread * masking);
    let palest = vec3f(max(it.reflectance.r, max(it.reflectance.g, it.reflectance.b)));
    let tint = mix(it.reflectance, palest, highlight / (highlight + GLINT));
    let fresnel = mix(tint, vec3f(1.0), fifth_power(1.0 - saturate(dot(halfway, towards_light))));
    return (it.diffuse * SCATTERED + fresnel * highlight) * lit;
}

fn ambient(it: Reflector) -> vec3f {
    let seen = saturate(dot(it.normal, it.towards_eye));
    let at_edge = max(vec3f(1.0 - it.roughness), it.reflectance);
    // Light that a rough paint fails to mirror goes into the paint, where a metal's is mirrored again.
    let dulling = 1.0 - it.roughness * (1.0 - it.metallic);
    let mirrored = mix(it.reflectance, at_edge, fifth_power(1.0 - seen)) * dulling;
    // A polished surface shows a sharp horizon.
    let rise = mix(2.0 * seen * it.normal.y - it.towards_eye.y, it.normal.y, it.roughness * it.roughness);
    let in_mirror = mix(lights.ground, lights.sky, saturate(0.5 + 0.5 * rise / it.roughness));
    let all_round = mix(lights.ground, lights.sky, 0.5 + 0.5 * it.normal.y);
    return mix(it.diffuse * all_round, in_mirror, mirrored);
}

fn from_suns(it: Reflector, receiver: Receiver, depth: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var sun = 0u; sun < sun_count(); sun++) {
        var light = lights.suns[sun].color;
        if sun < shadowed_sun_count() {
            light *= sunlight(sun, receiver, depth);
        }
        sum += light * reflected(it, lights.suns[sun].towards_light);
    }
    return sum;
}

fn from_local_lights(it: Reflector, receiver: Receiver, cluster: u32) -> vec3f {
    var sum = vec3f(0.0);
    let end = clusters[cluster + 1u];
    for (var entry = clusters[cluster]; entry < end; entry++) {
        let light = local_lights[clusters[entry]];
        let to_light = light.offset - receiver.offset;
        let towards_light = normalize_or_zero(to_light);
        let in_range = saturate(1.0 - dot(to_light, to_light) * light.inverse_range_squared);
        let in_cone = smoothstep(0.0, 1.0, dot(light.cone, vec4f(towards_light, 1.0)));
        var strength = in_range * in_range * in_cone;
        if has(SPOT_SHADOWS) && light.shadow >= 0 && strength > 0.0 {
            strength *= spotlight(light, receiver, towards_light);
        }
        sum += light.color * strength * reflected(it, towards_light);
    }
    return sum;
}

// Eases brightness past the knee towards 1. Clipping instead would flatten pale surfaces and shift hues.
fn compress_highlights(unbounded: vec3f) -> vec3f {
    let color = min(unbounded, vec3f(1e18));
    let peak = max(max(color.r, color.g), max(color.b, HIGHLIGHT_KNEE));
    let headroom = 1.0 - HIGHLIGHT_KNEE;
    let excess = peak - HIGHLIGHT_KNEE;
    return color * ((HIGHLIGHT_KNEE + headroom * excess / (headroom + excess)) / peak);
}
