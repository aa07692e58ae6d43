// What the passes that cover a viewport share. In group 0, each has a uniform at 0 and images at 1 and 2, as in
// `passes/full_screen.rs` in b3d-render.

struct ScreenPoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@group(0) @binding(3) var linear_sampler: sampler;

@vertex
fn full_screen_vertex(@builtin(vertex_index) corner: u32) -> ScreenPoint {
    let uv = 2.0 * vec2f(vec2(corner & 1u, corner >> 1u));
    return ScreenPoint(vec4f(2.0 * uv - 1.0, 0.0, 1.0), uv);
}
