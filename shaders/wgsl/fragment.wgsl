// Colours the surfaces of meshes. A blended surface's colour comes out multiplied by its alpha.

@fragment
fn surface_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = base_color(surface);
    var color = base.rgb;
    if has(LIT) {
        color = compress_highlights(shade(surface, front, color) + emitted(surface));
    }

    var alpha = 1.0;
    if has(BLENDED) {
        alpha = surface.constants.z * select(1.0, saturate(base.a), has(OWN_ALPHA));
    }
    if has(COVERAGE) {
        // The edge of a cut-out is spread over one pixel, for multisampling to smooth.
        alpha = saturate((base.a - material.cutoff + 1e-4) / max(fwidth(base.a), 1e-4) + 0.5);
    } else if has(CUTOUT) && base.a < material.cutoff {
        discard;
    }

    if has(FOG) {
        let fog = saturate(length(surface.offset) * lights.fog.x + lights.fog.y);
        if has(FOG_FADES) {
            alpha *= 1.0 - fog;
        } else {
            color = mix(color, lights.fog_color, fog);
        }
    }
    return vec4f(select(color, saturate(color) * alpha, has(BLENDED)), alpha);
}

// Cuts holes in a shadow.
@fragment
fn cutout_fragment(surface: Surface) {
    if base_color(surface).a < material.cutoff {
        discard;
    }
}

fn base_color(surface: Surface) -> vec4f {
    if has(COLOR_MAP) {
        let uv = map_uv(material.color_map, surface.uvs);
        return surface.color * textureSample(color_texture, color_sampler, uv);
    }
    return surface.color;
}

fn emitted(surface: Surface) -> vec3f {
    if has(EMISSIVE_MAP) {
        let uv = map_uv(material.emissive_map, surface.uvs);
        return material.emissive * textureSample(emissive_texture, emissive_sampler, uv).rgb;
    }
    return material.emissive;
}

fn shade(surface: Surface, front: bool, color: vec3f) -> vec3f {
    let side = select(-1.0, 1.0, front);
    let outward = outward_normal(surface, side);
    var normal = outward;
    if has(NORMAL_MAP) {
        normal = mapped_normal(outward, surface.offset, surface.uvs);
    }
    var finish = surface.constants.xy;
    if has(FINISH_MAP) {
        finish *= textureSample(finish_texture, finish_sampler, map_uv(material.finish_map, surface.uvs)).bg;
    }
    let it = reflector(color, finish, normal * side, normalize_or_zero(-surface.offset));

    var light = ambient(it);
    if has(OCCLUSION_MAP) {
        let uv = map_uv(material.occlusion_map, surface.uvs);
        light *= mix(1.0, textureSample(occlusion_texture, occlusion_sampler, uv).r, material.occlusion_strength);
    }
    let receiver = Receiver(surface.offset, outward * side, surface.constants.w);
    let depth = dot(surface.offset, view.forward);
    light += from_suns(it, receiver, depth);
    if has(LOCAL_LIGHTS) {
        light += from_local_lights(it, receiver, cluster_at(surface.clip.xy, depth));
    }
    return light;
}

// The normal of the front: the triangle's own, where the mesh has none.
fn outward_normal(surface: Surface, side: f32) -> vec3f {
    var normal = surface.normal;
    if has(FLAT_TRIANGLES) {
        let of_triangle = cross(dpdx(surface.offset), dpdy(surface.offset)) * side;
        normal = select(of_triangle, normal, dot(normal, normal) > 1e-8);
    }
    return normalize_or_zero(normal);
}
