// The lights and clusters of one camera. The layouts match `plan/lights.rs` and `plan/clusters.rs` in
// b3d-render.

const CASCADES = 4u;
const CLUSTERS = vec3u(24u, 14u, 24u);

struct Sun {
    towards_light: vec3f,
    color: vec3f,
}

struct SunShadow {
    u_axis: vec3f,
    v_axis: vec3f,
    // The change in depth for each metre towards the light.
    depth_scale: f32,
    // For each cascade: the eye's shadow-map UV and depth, then the change in UV for each metre.
    cascades: array<vec4f, CASCADES>,
}

// The shadow map of a spot light, or the six of a point light.
struct LocalShadow {
    // The rows of the rotation into the light's space, each followed by one of these: the focal length in half widths of a map, and the
    // scale and the shift from the reciprocal of a distance to its depth.
    rows: mat3x4f,
    first_layer: f32,
    is_cube: f32,
}

struct Probe {
    // From an offset to a box of -1 to 1, by rows.
    box_from_offset: mat3x4f,
    center: vec3f,
    layer: f32,
}

struct Lights {
    sky: vec3f,
    // How much brighter a polished surface reflects the upper half, and darker the lower.
    horizon_contrast: f32,
    ground: vec3f,
    // What layer 0 of `environments` is multiplied by, or negative if `sky` and `ground` stand in for it.
    sky_intensity: f32,
    fog_color: vec3f,
    exposure: f32,
    // Each pair is a scale and a shift: from a distance to the fog factor, and from log2(depth) to a slice.
    fog: vec2f,
    slices: vec2f,
    viewport_corner: vec2f,
    viewport_size: vec2f,
    // The view-space depth at which each cascade ends.
    cascade_ends: vec4f,
    sun_map_texels: f32,
    local_map_texels: f32,
    // The fraction of a cascade's far distance over which it blends into the next.
    cascade_overlap: f32,
    probe_count: u32,
    // All of them, and those with shadows.
    sun_counts: vec4u,
    suns: array<Sun, 8>,
    sun_shadows: array<SunShadow, 4>,
    local_shadows: array<LocalShadow, 16>,
    // Smallest first.
    probes: array<Probe, 8>,
}

struct LocalLight {
    offset: vec3f,
    // Negative for a light that follows the inverse-square law.
    inverse_range_squared: f32,
    color: vec3f,
    // Its index in `lights.local_shadows`, or negative.
    shadow: i32,
    // Dotted with (the direction to the light, 1), this runs from 0 at the cone's edge to 1 inside it.
    cone: vec4f,
}

@group(3) @binding(0) var<uniform> lights: Lights;
// A software driver reads uniforms several times faster than storage.
@group(3) @binding(1) var<uniform> local_lights: array<LocalLight, 1024>;
// Where each cluster's list starts in this same array, then where the last ends, then the lists of lights.
@group(3) @binding(2) var<storage> clusters: array<u32>;
@group(3) @binding(3) var sun_maps: texture_depth_2d_array;
@group(3) @binding(4) var local_maps: texture_depth_2d_array;
@group(3) @binding(5) var shadow_sampler: sampler_comparison;
// Each level is blurred for a roughness that is greater by the same amount.
@group(3) @binding(6) var environments: texture_cube_array<f32>;
// This and the backdrops have a layer for each eye. At half the size of the viewport: the share of ambient light that arrives, and the view-space depth.
@group(3) @binding(7) var screen_occlusion: texture_2d_array<f32>;
// What has been drawn behind glass, with mipmaps.
@group(3) @binding(8) var backdrop: texture_2d_array<f32>;
@group(3) @binding(9) var linear_sampler: sampler;
// The depth buffer as it was when the backdrop was copied, if there is water in view.
@group(3) @binding(10) var backdrop_depth: texture_2d_array<f32>;

fn cluster_at(pixel: vec2f, depth: f32) -> u32 {
    let tile = (pixel - lights.viewport_corner) / lights.viewport_size * vec2f(CLUSTERS.xy);
    let slice = log2(max(depth, 1e-9)) * lights.slices.x + lights.slices.y;
    // The upper bound comes last, so that it holds for a NaN too.
    let cell = min(vec3u(max(vec3f(tile, slice), vec3f(0.0))), CLUSTERS - 1u);
    return (cell.z * CLUSTERS.y + cell.y) * CLUSTERS.x + cell.x;
}
