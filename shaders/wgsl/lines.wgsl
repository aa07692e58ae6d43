// World-space lines. The layout matches `passes/lines.rs` in b3d-render.

// Lines are drawn this fraction of their distance nearer to the eye, so that one which lies on a surface shows.
const DEPTH_BIAS = 0.004;
// The opacity of the occluded parts of a line.
const HIDDEN_ALPHA = 0.15;

struct LineVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

// The variant is 1 for the hidden parts of lines.
@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(view_index) number: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
) -> LineVaryings {
    current_view = number;
    let point = select(start, end, index == 1u) - view.eye;
    let offset = point - DEPTH_BIAS * ray_to(point);
    let alpha = saturate(color.a) * select(1.0, HIDDEN_ALPHA, variant() == 1u);
    return LineVaryings(clip_of(vec4f(offset, 1.0)), vec4f(saturate(color.rgb) * alpha, alpha));
}

struct LineOutput {
    @location(0) color: vec4f,
    @location(1) excess: vec4f, // if EXCESS
}

@fragment
fn line_fragment(fragment: LineVaryings) -> LineOutput {
    var output: LineOutput;
    output.color = fragment.color;
    return output;
}
