// Figures and glyphs over the finished frame. The layout and the constants match `overlay_quads.rs` in b3d-render.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;
@group(0) @binding(2) var glyph_atlas: texture_2d<f32>;

const EDGE_HARD = 0.0;
const EDGE_OVAL = 2.0;
const FILL_GLYPH = 1.0;
const FILL_IMAGE = 2.0;
const MAX_TAPS = 8.0;

struct QuadVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) local: vec2f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) bounds: vec4f,
    @location(3) @interpolate(flat) uv_bounds: vec4f,
    @location(4) @interpolate(flat) clip: vec4f,
    @location(5) @interpolate(flat) color: vec4f,
    @location(6) @interpolate(flat) style: vec4f,
}

@vertex
fn quad_vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) area: vec4f,
    @location(1) bounds: vec4f,
    @location(2) uvs: vec4f,
    @location(3) uv_bounds: vec4f,
    @location(4) clip: vec4f,
    @location(5) color: vec4f,
    @location(6) transform: vec4f,
    @location(7) style: vec4f,
) -> QuadVaryings {
    let is_far = vec2((corner & 1u) != 0u, corner > 1u);
    let local = select(area.xy, area.zw, is_far);
    let pixel = transform.x * local + transform.y * vec2f(-local.y, local.x);
    let position = vec4f(pixel * transform.zw - 1.0, 0.0, 1.0);
    return QuadVaryings(position, local, select(uvs.xy, uvs.zw, is_far), bounds, uv_bounds, clip, saturate(color), style);
}

// How much of the pixel at `point` lies in the figure, once that has shrunk by `inset`. It comes from the signed distance.
fn coverage(point: vec2f, bounds: vec4f, style: vec4f, inset: f32) -> f32 {
    let low = bounds.xy + inset;
    let high = bounds.zw - inset;
    let half = 0.5 * (high - low);
    var distance: f32;
    if style.x == EDGE_OVAL {
        // The ellipse's equation over the length of its gradient.
        let unit = (point - low - half) / max(half, vec2f(1e-3));
        let gradient = length(unit / max(half, vec2f(1e-3)));
        distance = select(-min(half.x, half.y), length(unit) * (length(unit) - 1.0) / gradient, gradient > 0.0);
    } else {
        let radius = max(style.z - inset, 0.0);
        let beyond = max(low - point, point - high) + radius;
        distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    }
    // What is thinner than a pixel is fainter.
    return saturate(min(0.5 - distance, 2.0 * min(half.x, half.y)));
}

// The texels beyond the bounds are the opposite edge, or another sprite.
fn sample_level(uv: vec2f, level: f32, bounds: vec4f) -> vec4f {
    let margin = min(0.5 / vec2f(max(textureDimensions(image) >> vec2(u32(level)), vec2(1u))), 0.5 * (bounds.zw - bounds.xy));
    return textureSampleLevel(image, image_sampler, min(max(uv, bounds.xy + margin), bounds.zw - margin), level);
}

// Anisotropic trilinear filtering, tap by tap, since the sampler's own would reach beyond the bounds.
fn sample_within(uv: vec2f, uv_dx: vec2f, uv_dy: vec2f, bounds: vec4f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    // A pixel's footprint, in texels along each axis of the image.
    let footprint = max(size * sqrt(uv_dx * uv_dx + uv_dy * uv_dy), vec2f(1.0));
    let major = max(footprint.x, footprint.y);
    let taps = min(round(major / min(footprint.x, footprint.y)), MAX_TAPS);
    let along = select(vec2f(0.0, major), vec2f(major, 0.0), footprint.x > footprint.y) / size;
    let level = clamp(log2(major / taps), 0.0, f32(textureNumLevels(image) - 1u));
    var sum = vec4f(0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let at = uv + along * (tap / taps - 0.5);
        sum += mix(sample_level(at, floor(level), bounds), sample_level(at, ceil(level), bounds), fract(level));
    }
    return sum / taps;
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}

// The target holds sRGB values and does not decode them, so alpha mixes as in a paint program.
@fragment
fn quad_fragment(quad: QuadVaryings) -> @location(0) vec4f {
    let uv_dx = dpdx(quad.uv);
    let uv_dy = dpdy(quad.uv);
    var color = quad.color;
    if quad.style.y == FILL_IMAGE {
        color *= sample_within(quad.uv, uv_dx, uv_dy, quad.uv_bounds);
    } else if quad.style.y == FILL_GLYPH {
        color.a *= textureLoad(glyph_atlas, vec2u(quad.uv * vec2f(textureDimensions(glyph_atlas))), 0).r;
    }
    if quad.style.x != EDGE_HARD {
        var covered = coverage(quad.local, quad.bounds, quad.style, 0.0);
        if quad.style.w >= 0.0 {
            covered = saturate(covered - coverage(quad.local, quad.bounds, quad.style, quad.style.w));
        }
        let is_within_clip = all(quad.pixel.xy >= quad.clip.xy) && all(quad.pixel.xy < quad.clip.zw);
        color.a *= select(0.0, covered, is_within_clip);
    }
    return vec4f(encode_srgb(color.rgb) * color.a, color.a);
}
