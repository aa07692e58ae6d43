// The faces of a cube map, in the order +X, -X, +Y, -Y, +Z, -Z. They match `CUBE_FACES` in b3d-render.

// A direction as the camera of its face sees it: right, up and forward. The fourth component is the face.
fn on_cube_face(direction: vec3f) -> vec4f {
    let size = abs(direction);
    let side = select(vec3f(1.0), vec3f(-1.0), direction < vec3f(0.0));
    let on_x = vec4f(-side.x * direction.z, direction.y, size.x, 0.5 - 0.5 * side.x);
    let on_y = vec4f(direction.x, -side.y * direction.z, size.y, 2.5 - 0.5 * side.y);
    let on_z = vec4f(side.z * direction.x, direction.y, size.z, 4.5 - 0.5 * side.z);
    return select(select(on_z, on_y, size.y > size.z), on_x, size.x > max(size.y, size.z));
}

// The unit direction through a point of an image, for a camera's scaled right, up and forward.
fn direction_through(uv: vec2f, axes: mat3x3f) -> vec3f {
    return normalize(axes * vec3f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1.0));
}
