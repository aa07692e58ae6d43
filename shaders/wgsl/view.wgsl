// The view of a pass: a camera's or a light's. The layout matches `plan/view.rs` in b3d-render. Rendering is
// camera-relative, to keep precision far from the origin: an "offset" is a world-space position minus the
// eye's, and `view_projection` takes offsets to clip space.

struct View {
    view_projection: mat4x4f,
    eye: vec3f,
    // 1 for an orthographic camera, else 0.
    orthographic: f32,
    right: vec3f,
    seconds: f32,
    up: vec3f,
    forward: vec3f,
    // What `right` would be with no roll.
    horizontal_right: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;

fn normalize_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-37));
}

// The ray from the eye to a point. An orthographic camera's rays are parallel.
fn ray_to(offset: vec3f) -> vec3f {
    return select(offset, view.forward * dot(offset, view.forward), view.orthographic > 0.0);
}
