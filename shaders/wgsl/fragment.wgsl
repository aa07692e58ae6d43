// The fragment shaders of meshes. A blended surface outputs premultiplied alpha.

@fragment
fn surface_fragment(interpolated: Varyings, @builtin(front_facing) front: bool, @builtin(view_index) number: u32) -> FrameOutput {
    current_view = number;
    let fragment = interpolated; // unless TERRAIN
    let fragment = with_terrain_normal(interpolated); // if TERRAIN
    // A program's surface function may discard, after which derivatives are undefined.
    let side = select(-1.0, 1.0, front);
    let receiver = ShadowReceiver(fragment.covered, normalize_or_zero(geometric_normal(fragment, side)) * side, fragment.constants.w);
    let baked = baked_light(fragment.uvs);
    let given = surface_at(fragment, front);
    var color = given.color;
    var excess = vec3f(0.0);
    if has(LIT) {
        let light = lights.exposure * (shade(fragment, receiver, baked, given) + given.emission);
        color = tone_map(light, has(FILMIC));
        excess = excess_of(light);
    } else {
        color += given.emission; // if CUSTOM
    }

    var alpha = 1.0;
    if has(BLENDED) {
        alpha = fragment.constants.z * select(1.0, saturate(given.alpha), has(MATERIAL_ALPHA));
    }
    if has(ALPHA_TO_COVERAGE) {
        // Sharpens alpha to a ramp one pixel wide, for alpha to coverage.
        alpha = saturate((given.alpha - material.cutoff + 1e-4) / max(fwidth(given.alpha), 1e-4) + 0.5);
    } else if has(CUTOUT) && given.alpha < material.cutoff {
        discard;
    }
    if is_terrain_hole(fragment.cell) { discard; } // if TERRAIN

    var transmitted = 0.0;
    var behind = vec3f(0.0);
    let tint = saturate(dot(given.color, vec3f(1.0 / 3.0)));
    if has(GLASS) {
        transmitted = material.transmission * (1.0 - given.metallic) * (1.0 - dielectric_reflectance(given));
        if material.index_of_refraction > 0.0 {
            behind = refracted_backdrop(given, fragment.offset);
            color += transmitted * given.color * behind;
        } else {
            let opacity = 1.0 - transmitted * tint;
            color /= max(opacity, 1e-3);
            excess /= max(opacity, 1e-3);
            alpha *= opacity;
            transmitted = 0.0;
        }
    }
    if has(FOG) {
        let fog = saturate(length(view_ray(fragment.offset)) * lights.fog.x + lights.fog.y);
        if has(FOG_FADES) {
            alpha *= 1.0 - fog;
        } else {
            // What is behind glass has its fog already.
            color = mix(color, mix(lights.fog_color, behind, transmitted), fog);
            excess *= 1.0 - fog;
        }
    }

    var output: FrameOutput;
    output.color = vec4f(select(color, saturate(color) * alpha, has(BLENDED)), alpha);
    // A multiplicative blend scales both parts of the frame alike. The excess behind glass is not refracted.
    output.excess = select(vec4f(excess * select(1.0, alpha, has(BLENDED)), alpha * (1.0 - transmitted * tint)), output.color, has(MULTIPLIES)); // if EXCESS
    return output;
}

// Alpha-tests a surface, for depth alone.
@fragment
fn cutout_fragment(fragment: Varyings, @builtin(front_facing) front: bool, @builtin(view_index) number: u32) {
    current_view = number;
    if surface_at(fragment, front).alpha < material.cutoff && has(CUTOUT) {
        discard;
    }
    if is_terrain_hole(fragment.cell) { discard; } // if TERRAIN
}

// The material and its maps, and then the program's own surface function.
fn surface_at(fragment: Varyings, front: bool) -> Surface {
    var base = fragment.color;
    if has(COLOR_MAP) {
        base *= textureSample(color_texture, color_sampler, map_uv(material.color_map, fragment.uvs));
    }
    var finish = fragment.constants.xy;
    if has(FINISH_MAP) {
        finish *= textureSample(finish_texture, finish_sampler, map_uv(material.finish_map, fragment.uvs)).bg;
    }
    var emission = material.emissive;
    if has(EMISSIVE_MAP) {
        emission *= textureSample(emissive_texture, emissive_sampler, map_uv(material.emissive_map, fragment.uvs)).rgb;
    }
    let side = select(-1.0, 1.0, front);
    var normal = normalize_or_zero(geometric_normal(fragment, side));
    if has(NORMAL_MAP) {
        var tangent = vec4f(0.0);
        tangent = fragment.tangent; // if TANGENTS
        normal = mapped_normal(geometric_normal(fragment, side), tangent, fragment.offset, fragment.uvs);
    }
    let painted = blend_terrain_layers(fragment); // if TERRAIN
    base *= vec4f(painted.color, 1.0); // if TERRAIN
    normal = normalize_or_zero(normal + painted.tilt); // if TERRAIN
    let towards_eye = normalize_or_zero(-view_ray(fragment.offset));
    var given = Surface(
        base.rgb, base.a, finish.x, finish.y, normal * side, emission,
        view.eye + fragment.offset, towards_eye, fragment.uvs.xy, fragment.uvs.zw, fragment.clip.xy,
    );
    given = surface(given); // if SURFACE
    given.metallic = saturate(given.metallic); // if CUSTOM
    given.roughness = saturate(given.roughness); // if CUSTOM
    given.normal = normalize_or_zero(given.normal); // if CUSTOM
    given.towards_eye = towards_eye;
    return given;
}

// The light map's light, and the share of ambient light that the occlusion map leaves.
fn baked_light(uvs: vec4f) -> vec4f {
    var light = vec3f(0.0);
    if has(LIGHT_MAP) {
        light = material.light_map.v.w * textureSample(light_texture, light_sampler, map_uv(material.light_map, uvs)).rgb;
    }
    var share = 1.0;
    if has(OCCLUSION_MAP) {
        share = mix(1.0, textureSample(occlusion_texture, occlusion_sampler, map_uv(material.occlusion_map, uvs)).r, material.occlusion_strength);
    }
    return vec4f(light, share);
}

fn shade(fragment: Varyings, receiver: ShadowReceiver, baked: vec4f, given: Surface) -> vec3f {
    var depth = select(depth_of(fragment.offset), 1.0 / fragment.clip.w, has(PERSPECTIVE));
    let opacity = select(1.0, 1.0 - material.transmission, has(GLASS));

    var around = surroundings(given, receiver);
    if has(LIGHT_MAP) {
        around.diffuse = baked.rgb;
    }
    var light = ambient_light(given, opacity, around) * baked.a;
    if has(SCREEN_OCCLUSION) {
        light *= screen_occlusion_at(fragment.clip.xy, depth);
    }

    // Two eyes share the cascades and the clusters of the view that encloses them.
    var pixel = fragment.clip.xy;
    if is_stereo() {
        let clip = view.view_projection * vec4f(fragment.offset, 1.0);
        pixel = (0.5 + 0.5 * clip.xy / clip.w) * lights.viewport_size;
        depth = clip.w;
    }
    let inputs = brdf_inputs(given, opacity);
    light += directional_lighting(inputs, receiver, depth);
    if has(LOCAL_LIGHTS) {
        light += local_lighting(inputs, fragment.offset, receiver, cluster_at(pixel, depth));
    }
    return light;
}

// The normal of the front face, before normal mapping. Where the mesh has none, it is the triangle's, from
// derivatives.
fn geometric_normal(fragment: Varyings, side: f32) -> vec3f {
    if has(FLAT_TRIANGLES) {
        let of_triangle = normalize_or_zero(cross(dpdx(fragment.offset), dpdy(fragment.offset)) * side);
        return select(of_triangle, fragment.normal, dot(fragment.normal, fragment.normal) > 1e-8);
    }
    return fragment.normal;
}

fn view_ray(offset: vec3f) -> vec3f {
    return select(ray_to(offset), offset - eye_offset(), has(PERSPECTIVE));
}
