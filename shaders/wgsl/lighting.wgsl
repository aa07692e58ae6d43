// The metallic-roughness BRDF and the light loops, in linear light. The BRDF is multiplied by π,
// so that a light of intensity 1 gives a surface that faces it the surface's own colour. `docs/renderer.md` has
// the equations and their sources.

// The reflectance of a dielectric at normal incidence.
const DIELECTRIC_F0 = 0.04;
// Scales the diffuse term, to leave room for the specular term of a rough surface.
const DIFFUSE_SCALE = 0.98;
// A smoother surface has a highlight smaller than a pixel, which aliases.
const MIN_ROUGHNESS = 0.08;
// The value of D × V at which a highlight is half desaturated, as if it were overexposed.
const SPECULAR_DESATURATION = 10.0;

struct BrdfInputs {
    normal: vec3f,
    towards_eye: vec3f,
    diffuse: vec3f,
    f0: vec3f,
    roughness: f32,
}

// `opacity` is the share of the light that enters a dielectric which is scattered, and not transmitted.
fn brdf_inputs(given: Surface, opacity: f32) -> BrdfInputs {
    let f0 = mix(vec3f(DIELECTRIC_F0), saturate(given.color), given.metallic);
    let diffuse = given.color * ((1.0 - given.metallic) * opacity);
    return BrdfInputs(given.normal, given.towards_eye, diffuse, f0, max(given.roughness, MIN_ROUGHNESS));
}

fn pow5(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

// π × BRDF × (n · l). Lambertian diffuse, and microfacet specular with the GGX distribution D, an approximation
// of the height-correlated Smith visibility V, and Schlick's Fresnel term. `specular` is π × D × V.
fn brdf_times_cosine(surface: BrdfInputs, towards_light: vec3f) -> vec3f {
    let n_dot_l = saturate(dot(surface.normal, towards_light));
    let n_dot_v = saturate(dot(surface.normal, surface.towards_eye));
    let half_vector = normalize_or_zero(towards_light + surface.towards_eye);
    let n_dot_h = saturate(dot(surface.normal, half_vector));
    let alpha = surface.roughness * surface.roughness;
    let d_denominator = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    let v_denominator = max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha), 1e-4);
    let specular = 0.5 * alpha * alpha / (d_denominator * d_denominator * v_denominator);
    let white_f0 = vec3f(max(surface.f0.r, max(surface.f0.g, surface.f0.b)));
    let desaturated_f0 = mix(surface.f0, white_f0, specular / (specular + SPECULAR_DESATURATION));
    let fresnel = mix(desaturated_f0, vec3f(1.0), pow5(1.0 - saturate(dot(half_vector, towards_light))));
    return (surface.diffuse * DIFFUSE_SCALE + fresnel * specular) * n_dot_l;
}

fn directional_lighting(surface: BrdfInputs, receiver: ShadowReceiver, depth: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var sun = 0u; sun < sun_count(); sun++) {
        var light = lights.suns[sun].color;
        if sun < shadowed_sun_count() {
            light *= sun_shadow(sun, receiver, depth);
        }
        sum += light * brdf_times_cosine(surface, lights.suns[sun].towards_light);
    }
    return sum;
}

fn local_lighting(surface: BrdfInputs, offset: vec3f, receiver: ShadowReceiver, cluster: u32) -> vec3f {
    var sum = vec3f(0.0);
    let end = clusters[cluster + 1u];
    for (var entry = clusters[cluster]; entry < end; entry++) {
        let light = local_lights[clusters[entry]];
        let to_light = light.offset - offset;
        let towards_light = normalize_or_zero(to_light);
        let distance_squared = dot(to_light, to_light);
        let fraction = distance_squared * light.inverse_range_squared;
        let window = saturate(1.0 - fraction);
        // The light is taken to be a centimetre in radius, so that it is finite at its centre.
        let inverse_square = saturate(1.0 - fraction * fraction) / max(distance_squared, 1e-4);
        let range_falloff = select(window * window, inverse_square, light.inverse_range_squared < 0.0);
        let cone_falloff = smoothstep(0.0, 1.0, dot(light.cone, vec4f(towards_light, 1.0)));
        var attenuation = range_falloff * cone_falloff;
        if has(LOCAL_SHADOWS) && light.shadow >= 0 && attenuation > 0.0 {
            attenuation *= local_shadow(light, receiver, towards_light);
        }
        sum += light.color * attenuation * brdf_times_cosine(surface, towards_light);
    }
    return sum;
}
