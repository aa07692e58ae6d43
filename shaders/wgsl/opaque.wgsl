// Opaque, instanced meshes. The layouts match `passes/opaque.rs` in b3d-render.

struct Material {
    base_color: vec4f,
    unlit: u32,
}

var<immediate> material: Material;
@group(1) @binding(0) var color_texture: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // Read once for each instance, from the list of those that this draw shows.
    @location(4) instance: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
    @location(4) @interpolate(flat) unlit: u32,
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Surface {
    let instance = instances[vertex.instance];
    let offset = instance_offset(instance, vertex.position);
    return Surface(
        view.clip_from_offset * vec4f(offset, 1.0),
        offset,
        instance_normal(instance, vertex.normal),
        vertex.uv * instance.uv_scale + instance.uv_offset,
        (vertex.color * material.base_color * instance.color).rgb,
        material.unlit | (instance.flags & FULL_BRIGHT),
    );
}

@fragment
fn plain_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade(surface, front, surface.color);
}

@fragment
fn textured_fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade(surface, front, surface.color * textureSample(color_texture, color_sampler, surface.uv).rgb);
}

fn shade(surface: Surface, front: bool, color: vec3f) -> vec4f {
    let lit = compress_highlights(color * light_on(visible_normal(surface, front)));
    return vec4f(select(lit, color, surface.unlit != 0u), 1.0);
}

// The normal of the side that the camera sees: the triangle's own, where the mesh has none.
fn visible_normal(surface: Surface, front: bool) -> vec3f {
    let of_triangle = cross(dpdx(surface.offset), dpdy(surface.offset));
    let of_vertices = select(-surface.normal, surface.normal, front);
    return normalize_or_zero(select(of_triangle, of_vertices, dot(of_vertices, of_vertices) > 1e-8));
}
