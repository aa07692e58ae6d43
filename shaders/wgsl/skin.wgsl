// Linear blend skinning. The layouts match `packed.rs` and `palette_store.rs` in b3d-render.

// Each axis is followed by one coordinate of the translation.
alias Joint = mat3x4f;

// A palette is an instance's transform, and then its joints.
@group(0) @binding(1) var<storage> palettes: array<Joint>;

fn skinned(point: MeshVertex, palette: u32, joints: vec4u, weights: vec4f) -> MeshVertex {
    let indices = palette + 1u + joints;
    let blended = palettes[indices.x] * weights.x + palettes[indices.y] * weights.y
        + palettes[indices.z] * weights.z + palettes[indices.w] * weights.w;
    let axes = mat3x3f(blended[0].xyz, blended[1].xyz, blended[2].xyz);
    var result = point;
    result.position = axes * point.position + vec3f(blended[0].w, blended[1].w, blended[2].w);
    result.normal = normalize_or_zero(cofactor(axes) * point.normal);
    result.tangent = vec4f(axes * point.tangent.xyz, point.tangent.w); // if TANGENTS
    return result;
}
