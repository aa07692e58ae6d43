// The vertex shaders of instanced meshes. The layouts match `passes/vertex_layouts.rs` in b3d-render.

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) second_uv: vec2f,
    @location(12) joints: vec4u, // if SKINNED
    @location(13) weights: vec4f, // if SKINNED
    @location(14) first_delta: u32, // if SKINNED
    @location(15) tangent: vec4f, // if TANGENTS
}

// Each axis is followed by one coordinate of the translation.
struct Instance {
    @location(5) x_axis: vec4f,
    @location(6) y_axis: vec4f,
    @location(7) z_axis: vec4f,
    @location(8) color: vec4f,
    @location(9) uv_scale_and_offset: vec4f,
    // Negative where the material's is kept.
    @location(10) finish: vec2f,
    // Its index in `palettes`, if it is posed.
    @location(11) palette: u32,
    @location(12) terrain_patch: vec4u, // if TERRAIN
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // Metallic, roughness, the instance's alpha, and the distance of a billboard's vertex from its origin.
    @location(4) @interpolate(flat) constants: vec4f,
    // The offset again. At an edge, the centre of a pixel may lie outside the triangle, and so beyond a wall that shadows it.
    @location(5) @interpolate(perspective, centroid) covered: vec3f,
    @location(6) tangent: vec4f, // if TANGENTS
    @location(7) local: vec3f, // if TERRAIN
    @location(8) @interpolate(perspective, centroid) cell: vec2f, // if TERRAIN
    @location(9) @interpolate(flat) x_axis: vec3f, // if TERRAIN
    @location(10) @interpolate(flat) y_axis: vec3f, // if TERRAIN
    @location(11) @interpolate(flat) z_axis: vec3f, // if TERRAIN
}

@vertex
fn mesh_vertex(given: MeshVertex, record: Instance, @builtin(view_index) number: u32) -> Varyings {
    current_view = number;
    let instance = placed(record);
    let point = deformed(given, record, instance);
    let axes = instance_axes(instance);
    var output: Varyings;
    output.offset = instance_origin(instance) + axes * point.position;
    output.covered = output.offset;
    output.clip = clip_of(vec4f(output.offset, 1.0));
    output.normal = transform_normal(axes, point.normal);
    output.uvs = vec4f(point.uv * instance.uv_scale_and_offset.xy + instance.uv_scale_and_offset.zw, point.second_uv);
    output.color = point.color * material.base_color * vec4f(instance.color.rgb, 1.0);
    var billboard_radius = 0.0;
    if has(FACING | UPRIGHT) {
        billboard_radius = length(axes * (point.position * vec3f(1.0, f32(has(FACING)), 1.0)));
    }
    let finish = select(instance.finish, material.finish, instance.finish.x < 0.0);
    output.constants = vec4f(finish, saturate(instance.color.a), billboard_radius);
    output.tangent = transform_tangent(axes, point.tangent, instance.uv_scale_and_offset.xy); // if TANGENTS
    output = with_terrain_space(output, terrain_vertex(given, record.terrain_patch).position, axes); // if TERRAIN
    return output;
}

@vertex
fn depth_vertex(given: MeshVertex, record: Instance, @builtin(view_index) number: u32) -> @builtin(position) vec4f {
    current_view = number;
    let instance = placed(record);
    let offset = instance_origin(instance) + instance_axes(instance) * deformed(given, record, instance).position;
    return clip_of(vec4f(offset, 1.0));
}

// A posed record holds the transform of the pose's AABB, for culling. The instance's own is first in its palette.
fn placed(record: Instance) -> Instance {
    var instance = record;
    instance.x_axis = palettes[record.palette][0]; // if SKINNED
    instance.y_axis = palettes[record.palette][1]; // if SKINNED
    instance.z_axis = palettes[record.palette][2]; // if SKINNED
    return instance;
}

// After the morph targets, the skin and the program's own vertex function.
fn deformed(given: MeshVertex, record: Instance, instance: Instance) -> MeshVertex {
    var point = given;
    point = terrain_vertex(point, record.terrain_patch); // if TERRAIN
    point = morphed(point, record.palette, point.first_delta); // if SKINNED
    point = skinned(point, record.palette, point.joints, point.weights); // if SKINNED
    var own = Vertex(point.position, point.normal, point.uv, point.color, vec3f(instance.x_axis.w, instance.y_axis.w, instance.z_axis.w));
    own = vertex(own); // if VERTEX
    point.position = own.position;
    point.normal = own.normal;
    point.uv = own.uv;
    point.color = own.color;
    return point;
}

fn instance_origin(instance: Instance) -> vec3f {
    return vec3f(instance.x_axis.w, instance.y_axis.w, instance.z_axis.w) - view.eye;
}

fn instance_axes(instance: Instance) -> mat3x3f {
    let axes = mat3x3f(instance.x_axis.xyz, instance.y_axis.xyz, instance.z_axis.xyz);
    if !has(FACING | UPRIGHT) {
        return axes;
    }
    let scale = vec3f(length(axes[0]) * material.handedness, length(axes[1]), length(axes[2]));
    if has(UPRIGHT) {
        let up = vec3f(0.0, 1.0, 0.0);
        return mat3x3f(view.horizontal_right * scale.x, up * scale.y, cross(view.horizontal_right, up) * scale.z);
    }
    // Roll is recovered from the heights of the X and Y axes. The small term gives a roll of 0 at a pitch of
    // ±90°.
    let roll_sine = normalize_or_zero(axes[0]).y * material.handedness;
    let roll = normalize(vec2f(normalize_or_zero(axes[1]).y + 1e-4, roll_sine));
    let right = view.right * roll.x + view.up * roll.y;
    let up = view.up * roll.x - view.right * roll.y;
    return mat3x3f(right * scale.x, up * scale.y, view.forward * scale.z);
}

// A unit normal in world space, or zero if `normal` is zero.
fn transform_normal(axes: mat3x3f, normal: vec3f) -> vec3f {
    return normalize_or_zero(cofactor(axes) * normal) * material.handedness;
}

// A UV scale that is negative reverses the image, and so its tangent or its bitangent.
fn transform_tangent(axes: mat3x3f, tangent: vec4f, uv_scale: vec2f) -> vec4f {
    let side = select(vec2f(1.0), vec2f(-1.0), uv_scale < vec2f(0.0));
    return vec4f(normalize_or_zero(axes * tangent.xyz) * side.x, tangent.w * material.handedness * side.x * side.y);
}

// The inverse transpose times the determinant, which is defined even at zero scale.
fn cofactor(axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}
