// The view of a pass: a camera's or a light's. The layout matches `plan/view.rs` in b3d-render. Rendering is
// camera-relative, to keep precision far from the origin: an "offset" is a world-space position minus the
// eye's, and `view_projection` takes offsets to clip space.

// In a stereo pass, the view is one that encloses both eyes, and offsets are from that.
struct StereoEye {
    view_projection: mat4x4f,
    offset: vec3f,
    forward: vec3f,
}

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
    eyes: array<StereoEye, 2>,
}

@group(0) @binding(0) var<uniform> view: View;

fn clip_of(offset: vec4f) -> vec4f {
    if is_stereo() {
        return view.eyes[current_view].view_projection * offset;
    }
    return view.view_projection * offset;
}

fn eye_offset() -> vec3f {
    if is_stereo() {
        return view.eyes[current_view].offset;
    }
    return vec3f(0.0);
}

fn eye_forward() -> vec3f {
    if is_stereo() {
        return view.eyes[current_view].forward;
    }
    return view.forward;
}

// View-space depth, for the eye that is being drawn.
fn depth_of(offset: vec3f) -> f32 {
    return dot(offset - eye_offset(), eye_forward());
}

fn normalize_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-37));
}

// The ray from the eye to a point. An orthographic camera's rays are parallel.
fn ray_to(offset: vec3f) -> vec3f {
    return select(offset - eye_offset(), view.forward * dot(offset, view.forward), view.orthographic > 0.0);
}
