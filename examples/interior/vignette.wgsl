// Darkens the corners of the picture, as a lens does.

fn effect(uv: vec2f) -> vec3f {
    let offset = uv - 0.5;
    return frame_color(uv) * (1.0 - 0.9 * dot(offset, offset));
}
