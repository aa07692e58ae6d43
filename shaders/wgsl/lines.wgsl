// World-space lines. The layout matches `passes/lines.rs` in b3d-render.

// Lines are drawn this share of the way to the eye, so that one which lies on a surface shows.
const NEARER = 0.004;
// How much of a line shows through what hides it.
const HIDDEN_ALPHA = 0.15;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

// The variant is 1 for the hidden parts of lines.
@vertex
fn line_vertex(
    @builtin(vertex_index) end: u32,
    @location(0) start: vec3f,
    @location(1) finish: vec3f,
    @location(2) color: vec4f,
) -> Point {
    let offset = (select(start, finish, end == 1u) - view.eye) * (1.0 - NEARER);
    let alpha = saturate(color.a) * select(1.0, HIDDEN_ALPHA, variant() == 1u);
    return Point(view.clip_from_offset * vec4f(offset, 1.0), vec4f(saturate(color.rgb) * alpha, alpha));
}

@fragment
fn line_fragment(point: Point) -> @location(0) vec4f {
    return point.color;
}
