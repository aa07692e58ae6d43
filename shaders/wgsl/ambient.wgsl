// Light from all around: two colours, a sky or a reflection probe. And what occludes it, and what shows through glass.

// The last level of `environments`. At a roughness of 1 the GGX lobe is a cosine, so this is the irradiance too.
const ROUGHEST_LEVEL = 5.0;
// A probe fades out over this fraction of its box.
const PROBE_FADE = 0.03;

// What a diffuse surface gathers, and what it mirrors.
struct Surroundings {
    diffuse: vec3f,
    specular: vec3f,
}

// The share of light that a dielectric reflects. A rough one's lost specular energy goes to its diffuse term.
fn dielectric_reflectance(given: Surface) -> f32 {
    let roughness = max(given.roughness, MIN_ROUGHNESS);
    let grazing = pow5(1.0 - saturate(dot(given.normal, given.towards_eye)));
    return mix(DIELECTRIC_F0, max(1.0 - roughness, DIELECTRIC_F0), grazing) * (1.0 - roughness);
}

// A white surface returns all of it, at any roughness and any mix of metal.
fn ambient_light(given: Surface, opacity: f32, around: Surroundings) -> vec3f {
    let f0 = saturate(given.color);
    let grazing = pow5(1.0 - saturate(dot(given.normal, given.towards_eye)));
    let metal = mix(f0, max(vec3f(1.0 - max(given.roughness, MIN_ROUGHNESS)), f0), grazing);
    let mirrored = dielectric_reflectance(given) * (1.0 - given.metallic);
    let scattered = opacity * (1.0 - given.metallic - mirrored);
    return given.color * scattered * around.diffuse + (metal * given.metallic + mirrored) * around.specular;
}

fn surroundings(given: Surface, receiver: ShadowReceiver) -> Surroundings {
    let roughness = max(given.roughness, MIN_ROUGHNESS);
    // The reflection vector bends towards the normal with roughness, and the reflected horizon blurs.
    let mirrored = 2.0 * saturate(dot(given.normal, given.towards_eye)) * given.normal - given.towards_eye;
    let reflection = mix(mirrored, given.normal, roughness * roughness);
    let height = clamp(reflection.y / roughness, -1.0, 1.0);
    let contrast = lights.horizon_contrast * (1.0 - roughness) * height * (1.0 - 0.5 * abs(reflection.y));
    var around = Surroundings(
        mix(lights.ground, lights.sky, 0.5 + 0.5 * given.normal.y),
        mix(lights.ground, lights.sky, 0.5 + 0.5 * height) * (1.0 + contrast),
    );
    if !has(ENVIRONMENT) {
        return around;
    }
    if lights.sky_intensity >= 0.0 {
        let sky = environment(0, given, reflection);
        around = Surroundings(sky.diffuse * lights.sky_intensity, sky.specular * lights.sky_intensity);
    }

    var probed = Surroundings();
    var remaining = 1.0;
    for (var index = 0u; index < lights.probe_count; index++) {
        let probe = lights.probes[index];
        let point = vec4f(receiver.offset, 1.0) * probe.box_from_offset;
        // The inside of a wall that lies on the box is in it, and the outside is not.
        let tested = abs(point + 2.0 * PROBE_FADE * normalize_or_zero(vec4f(receiver.normal, 0.0) * probe.box_from_offset));
        let weight = remaining * saturate((1.0 + PROBE_FADE - max(tested.x, max(tested.y, tested.z))) / PROBE_FADE);
        if weight > 0.0 {
            // Parallax correction: the reflected ray is followed to the box.
            let ray = vec4f(reflection, 0.0) * probe.box_from_offset;
            let exits = (1.0 - sign(ray) * point) / max(abs(ray), vec3f(1e-20));
            let hit = receiver.offset + reflection * max(min(exits.x, min(exits.y, exits.z)), 0.0);
            let corrected = mix(normalize_or_zero(hit - probe.center), reflection, roughness * roughness);
            let seen = environment(i32(probe.layer), given, corrected);
            probed = Surroundings(probed.diffuse + weight * seen.diffuse, probed.specular + weight * seen.specular);
            remaining -= weight;
        }
    }
    return Surroundings(probed.diffuse + remaining * around.diffuse, probed.specular + remaining * around.specular);
}

fn environment(layer: i32, given: Surface, reflection: vec3f) -> Surroundings {
    return Surroundings(
        textureSampleLevel(environments, linear_sampler, given.normal, layer, ROUGHEST_LEVEL).rgb,
        textureSampleLevel(environments, linear_sampler, reflection, layer, ROUGHEST_LEVEL * given.roughness).rgb,
    );
}

// A bilinear look-up that leaves out the texels of other surfaces.
fn screen_occlusion_at(pixel: vec2f, depth: f32) -> f32 {
    let size = ceil(0.5 * lights.viewport_size);
    let position = clamp((pixel - lights.viewport_corner) / lights.viewport_size * size - 0.5, vec2f(0.0), size - 1.0);
    // A surface that is too thin to be in any of them is not occluded.
    var sum = vec2f(1e-5);
    for (var corner = 0u; corner < 4u; corner++) {
        let at = min(floor(position) + vec2f(vec2(corner & 1u, corner >> 1u)), size - 1.0);
        let texel = textureLoad(screen_occlusion, vec2u(at), eye_index(), 0).xy;
        let nearness = 1.01 - abs(at - position);
        let gap = 50.0 * (texel.y / depth - 1.0);
        sum += vec2f(texel.x, 1.0) * (nearness.x * nearness.y / (1.0 + gap * gap * gap * gap));
    }
    return sum.x / sum.y;
}

// What is seen where a ray comes out again, once it has been refracted through the material's thickness.
fn refracted_backdrop(given: Surface, offset: vec3f) -> vec3f {
    let ray = refract(-given.towards_eye, given.normal, 1.0 / material.index_of_refraction);
    let clip = clip_of(vec4f(offset + ray * material.thickness, 1.0));
    let within = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-9)) * lights.viewport_size;
    let pixel = lights.viewport_corner + clamp(within, vec2f(0.5), lights.viewport_size - 0.5);
    // The blur is as wide as the GGX lobe, which does not bend at an index of 1.
    let spread = given.roughness * given.roughness * saturate(2.0 * material.index_of_refraction - 2.0);
    let level = log2(max(0.3 * spread * lights.viewport_size.y, 1.0));
    return textureSampleLevel(backdrop, linear_sampler, pixel / vec2f(textureDimensions(backdrop)), eye_index(), level).rgb;
}
