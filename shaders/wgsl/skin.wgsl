// Places the vertices of posed meshes. The layouts match `packed.rs` and `palettes.rs` in b3d-render.

struct Influence {
    @location(12) joints: vec4u,
    @location(13) weights: vec4f,
}

// Each axis is followed by one coordinate of the translation.
alias Joint = mat3x4f;

// A palette is an instance's transform, and then its joints.
@group(0) @binding(1) var<storage, read> palettes: array<Joint>;

@vertex
fn skinned_vertex(vertex: Vertex, instance: Instance, influence: Influence) -> Surface {
    return surface_at(skinned(vertex, influence, instance.palette), unboxed(instance));
}

@vertex
fn skinned_depth_vertex(vertex: Vertex, instance: Instance, influence: Influence) -> @builtin(position) vec4f {
    return depth_at(skinned(vertex, influence, instance.palette), unboxed(instance));
}

fn skinned(vertex: Vertex, influence: Influence, palette: u32) -> Vertex {
    let at = palette + 1u + influence.joints;
    let weights = influence.weights;
    let mean = palettes[at.x] * weights.x + palettes[at.y] * weights.y
        + palettes[at.z] * weights.z + palettes[at.w] * weights.w;
    let axes = mat3x3f(mean[0].xyz, mean[1].xyz, mean[2].xyz);
    var moved = vertex;
    moved.position = axes * vertex.position + vec3f(mean[0].w, mean[1].w, mean[2].w);
    moved.normal = normalize_or_zero(cofactor(axes) * vertex.normal);
    return moved;
}

// The record's own axes are those of the box around the pose, for culling.
fn unboxed(instance: Instance) -> Instance {
    let transform = palettes[instance.palette];
    var placed = instance;
    placed.x_axis = transform[0];
    placed.y_axis = transform[1];
    placed.z_axis = transform[2];
    return placed;
}
