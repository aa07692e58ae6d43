// Morph targets and linear blend skinning. The layouts match `packed.rs` and `palette_store.rs` in b3d-render.

// Each axis is followed by one coordinate of the translation.
alias Joint = mat3x4f;

// A palette is an instance's transform, and then its joints. Its morph weights come before it, twelve to a matrix, counting backwards.
@group(0) @binding(1) var<storage> palettes: array<Joint>;

// A delta is stored as a matrix: the position's with the target, and the normal's with 1 if the vertex has another.
fn morphed(point: MeshVertex, palette: u32, first_delta: u32) -> MeshVertex {
    var result = point;
    var has_more = first_delta != 0u;
    for (var index = first_delta - 1u; has_more; index++) {
        let position = palettes[index][0];
        let normal = palettes[index][1];
        let number = u32(position.w);
        let weight = palettes[palette - 1u - number / 12u][number / 4u % 3u][number % 4u];
        result.position += position.xyz * weight;
        result.normal += normal.xyz * weight;
        has_more = normal.w != 0.0;
    }
    return result;
}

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
