// What every pass knows of the scene. The layouts match `views.rs` and `instances.rs` in b3d-render.
// An "offset" is a world-space position minus the eye's, which keeps its precision far from the origin.

const MAX_DIRECTIONAL_LIGHTS = 8u;

struct DirectionalLight {
    towards_light: vec3f,
    color: vec3f,
}

struct View {
    clip_from_offset: mat4x4f,
    eye: vec3f,
    light_count: u32,
    sky: vec3f,
    ground: vec3f,
    lights: array<DirectionalLight, MAX_DIRECTIONAL_LIGHTS>,
}

const FULL_BRIGHT = 1u;
const MIRRORED = 2u;

struct Instance {
    x_axis: vec3f,
    x: f32,
    y_axis: vec3f,
    y: f32,
    z_axis: vec3f,
    z: f32,
    color: vec4f,
    uv_scale: vec2f,
    uv_offset: vec2f,
    flags: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> instances: array<Instance>;

fn instance_offset(instance: Instance, position: vec3f) -> vec3f {
    let origin = vec3f(instance.x, instance.y, instance.z) - view.eye;
    return origin + mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis) * position;
}

// A unit normal in world space, or zero if `normal` is zero.
// The cofactor matrix is the inverse transpose times the determinant, but exists at zero scale too.
fn instance_normal(instance: Instance, normal: vec3f) -> vec3f {
    let cofactor = mat3x3f(
        cross(instance.y_axis, instance.z_axis),
        cross(instance.z_axis, instance.x_axis),
        cross(instance.x_axis, instance.y_axis),
    );
    let determinant_sign = select(1.0, -1.0, (instance.flags & MIRRORED) != 0u);
    return normalize_or_zero(cofactor * normal) * determinant_sign;
}

fn normalize_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-37));
}
