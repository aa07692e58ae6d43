// The material of one draw. The layout matches `plan/draws.rs` in b3d-render.

// The rows of a UV transform. `u.w` is 1 for a map that follows the second texture coordinates.
struct Map {
    u: vec4f,
    v: vec4f,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    // Metallic, then roughness.
    finish: vec2f,
    normal_scale: f32,
    occlusion_strength: f32,
    color_map: Map,
    finish_map: Map,
    normal_map: Map,
    occlusion_map: Map,
    emissive_map: Map,
    // Its `v.w` is its intensity.
    light_map: Map,
    // -1 if the draw's instances are mirrored, else 1.
    handedness: f32,
    transmission: f32,
    // 0 for glass that has no backdrop, and is only blended.
    index_of_refraction: f32,
    thickness: f32,
}

@group(1) @binding(0) var<uniform> material: Material;

@group(2) @binding(0) var color_texture: texture_2d<f32>;
@group(2) @binding(1) var color_sampler: sampler;
@group(2) @binding(2) var finish_texture: texture_2d<f32>;
@group(2) @binding(3) var finish_sampler: sampler;
@group(2) @binding(4) var normal_texture: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emissive_texture: texture_2d<f32>;
@group(2) @binding(9) var emissive_sampler: sampler;
@group(2) @binding(10) var light_texture: texture_2d<f32>;
@group(2) @binding(11) var light_sampler: sampler;

fn map_uv(map: Map, uv_sets: vec4f) -> vec2f {
    let uv = vec3f(select(uv_sets.xy, uv_sets.zw, map.u.w != 0.0), 1.0);
    return vec2f(dot(map.u.xyz, uv), dot(map.v.xyz, uv));
}

// Applies the normal map. As MikkTSpace asks, the interpolated frame is not normalised.
fn mapped_normal(normal: vec3f, tangent: vec4f, offset: vec3f, uv_sets: vec4f) -> vec3f {
    let uv = map_uv(material.normal_map, uv_sets);
    var frame = mat3x3f(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    if !has(HAS_TANGENTS) {
        frame = derived_frame(normalize_or_zero(normal), offset, uv);
    }
    let texel = 2.0 * textureSample(normal_texture, normal_sampler, uv).xyz - 1.0;
    return normalize_or_zero(frame * (texel * vec3f(vec2f(material.normal_scale), 1.0)));
}

// A tangent frame from screen-space derivatives of the position and the UVs.
fn derived_frame(normal: vec3f, offset: vec3f, uv: vec2f) -> mat3x3f {
    let duv_dx = dpdx(uv);
    let duv_dy = dpdy(uv);
    let winding = sign(duv_dx.x * duv_dy.y - duv_dy.x * duv_dx.y);
    let dp_du = (dpdx(offset) * duv_dy.y - dpdy(offset) * duv_dx.y) * winding;
    let dp_dv = (dpdy(offset) * duv_dx.x - dpdx(offset) * duv_dy.x) * winding;
    let tangent = normalize_or_zero(dp_du - normal * dot(normal, dp_du));
    return mat3x3f(tangent, normalize_or_zero(normal * dot(normal, dp_dv) - dp_dv), normal);
}
