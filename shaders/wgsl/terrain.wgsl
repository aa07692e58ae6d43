// Terrain: the vertices of its patches, its normals and holes, and its layers. The layouts match `terrain.rs`,
// `plan/patches.rs` and `mesh_store/terrain.rs` in b3d-render. A terrain's space has cells of 1 × 1.

// The bits of `terrain_variant()`: three for each layer, then the number of layers, then whether there are holes and a splat map.
const LAYER_NORMAL_MAP = 1u;
const LAYER_SPLAT = 2u;
const LAYER_TRIPLANAR = 4u;
const LAYER_COUNT_SHIFT = 24u;
const TERRAIN_HOLES = 1u << 28;
const TERRAIN_SPLAT_MAP = 1u << 29;

// Each band is a least value, a greatest, and the reciprocal of the width over which the layer fades beyond them.
struct TerrainLayer {
    height_band: vec3f,
    repeats_per_metre: f32,
    // In radians.
    slope_band: vec3f,
    splat_channel: f32,
}

@group(1) @binding(2) var<uniform> terrain_layers: array<TerrainLayer, 6>;

@group(2) @binding(20) var layer_sampler: sampler;
@group(2) @binding(21) var clamping_sampler: sampler;
// A texel for each corner of a cell.
@group(2) @binding(22) var terrain_heights: texture_2d<f32>;
// A texel for each cell, padded to whole patches: the mean of dh/dx and of dh/dz.
@group(2) @binding(23) var terrain_gradients: texture_2d<f32>;
@group(2) @binding(24) var terrain_holes: texture_2d<f32>;
@group(2) @binding(25) var splat_map: texture_2d<f32>;
@group(2) @binding(26) var layer_color_0: texture_2d<f32>;
@group(2) @binding(27) var layer_normal_0: texture_2d<f32>;
@group(2) @binding(28) var layer_color_1: texture_2d<f32>;
@group(2) @binding(29) var layer_normal_1: texture_2d<f32>;
@group(2) @binding(30) var layer_color_2: texture_2d<f32>;
@group(2) @binding(31) var layer_normal_2: texture_2d<f32>;
@group(2) @binding(32) var layer_color_3: texture_2d<f32>;
@group(2) @binding(33) var layer_normal_3: texture_2d<f32>;
@group(2) @binding(34) var layer_color_4: texture_2d<f32>;
@group(2) @binding(35) var layer_normal_4: texture_2d<f32>;
@group(2) @binding(36) var layer_color_5: texture_2d<f32>;
@group(2) @binding(37) var layer_normal_5: texture_2d<f32>;

// `given` is a vertex of the shared grid. `placement` is the patch's first column and row, its level, and a byte for
// each side that holds how many levels coarser the neighbour there is.
fn terrain_vertex(given: MeshVertex, placement: vec4u) -> MeshVertex {
    // A vertex of a stitching strip has its side in Y, from 1. It snaps to the nearest vertex of that neighbour.
    let side = u32(given.position.y);
    let coarser = select(0u, (placement.w >> (8u * (max(side, 1u) - 1u))) & 255u, side != 0u);
    let index = (vec2u(given.position.xz) + (1u << coarser) / 2u) >> vec2u(coarser);
    let cells = textureDimensions(terrain_heights) - 1u;
    let corner = min(placement.xy + (index << vec2u(coarser + placement.z)), cells);

    var point = given;
    point.position = vec3f(f32(corner.x), textureLoad(terrain_heights, corner, 0).r, f32(corner.y));
    point.uv = vec2f(vec2u(corner.x, cells.y - corner.y)) / vec2f(cells);
    point.second_uv = point.uv;
    // Only a program's vertex function reads this. Fragments find their own.
    let gradient = textureSampleLevel(terrain_gradients, clamping_sampler, gradient_uv(point.position), 0.0).xy;
    point.normal = normalize(vec3f(-gradient.x, 1.0, -gradient.y));
    return point;
}

fn with_terrain_space(given: Varyings, local: vec3f, axes: mat3x3f) -> Varyings {
    var output = given;
    output.local = local;
    output.cell = local.xz;
    output.x_axis = axes[0];
    output.y_axis = axes[1];
    output.z_axis = axes[2];
    return output;
}

fn gradient_uv(local: vec3f) -> vec2f {
    return local.xz / vec2f(textureDimensions(terrain_gradients));
}

// The normal comes from the full height field and not from the patch, so it is the same at every level of detail.
fn with_terrain_normal(given: Varyings) -> Varyings {
    let gradient = textureSample(terrain_gradients, clamping_sampler, gradient_uv(given.local)).xy;
    var fragment = given;
    fragment.normal = transform_normal(mat3x3f(given.x_axis, given.y_axis, given.z_axis), vec3f(-gradient.x, 1.0, -gradient.y));
    return fragment;
}

fn is_terrain_hole(cell: vec2f) -> bool {
    if (terrain_variant() & TERRAIN_HOLES) == 0u {
        return false;
    }
    let last = textureDimensions(terrain_heights) - 2u;
    return textureLoad(terrain_holes, min(vec2u(max(cell, vec2f(0.0))), last), 0).r > 0.5;
}

// A point along the terrain's own axes, after its scale.
struct LayerPoint {
    metres: vec3f,
    normal: vec3f,
    // Before the scale.
    height: f32,
    slope: f32,
    splat: vec4f,
}

struct LayerSum {
    color: vec3f,
    // What the normal maps add to the normal.
    tilt: vec3f,
    // The weight that is left for lower layers.
    remaining: f32,
    // What the layers with no splat channel have left, which the splat map shares out below them.
    shared_weight: f32,
}

fn layer_count() -> u32 {
    return (terrain_variant() >> LAYER_COUNT_SHIFT) & 15u;
}

fn layer_has(index: u32, feature: u32) -> bool {
    return ((terrain_variant() >> (3u * index)) & feature) != 0u;
}

// The tilt is in the world's space.
fn blend_terrain_layers(fragment: Varyings) -> LayerSum {
    var sum = LayerSum(vec3f(f32(layer_count() == 0u)), vec3f(0.0), 1.0, 1.0);
    let rotation = mat3x3f(normalize_or_zero(fragment.x_axis), normalize_or_zero(fragment.y_axis), normalize_or_zero(fragment.z_axis));
    let scale = vec3f(length(fragment.x_axis), length(fragment.y_axis), length(fragment.z_axis));
    let normal = fragment.normal * rotation;
    let slope = atan2(length(normal.xz), max(normal.y, 1e-6));
    var point = LayerPoint(fragment.local * scale, normal, fragment.local.y, slope, vec4f(0.0));
    if (terrain_variant() & TERRAIN_SPLAT_MAP) != 0u {
        point.splat = textureSample(splat_map, clamping_sampler, fragment.uvs.zw);
    }
    // From the top down. Lavapipe cannot index an array of textures.
    sum = add_layer(sum, point, 5u, layer_color_5, layer_normal_5);
    sum = add_layer(sum, point, 4u, layer_color_4, layer_normal_4);
    sum = add_layer(sum, point, 3u, layer_color_3, layer_normal_3);
    sum = add_layer(sum, point, 2u, layer_color_2, layer_normal_2);
    sum = add_layer(sum, point, 1u, layer_color_1, layer_normal_1);
    sum = add_layer(sum, point, 0u, layer_color_0, layer_normal_0);
    sum.tilt = rotation * sum.tilt;
    return sum;
}

fn band_coverage(value: f32, band: vec3f) -> f32 {
    return 1.0 - smoothstep(0.0, 1.0, max(band.x - value, value - band.y) * band.z);
}

fn add_layer(above: LayerSum, point: LayerPoint, index: u32, colors: texture_2d<f32>, normals: texture_2d<f32>) -> LayerSum {
    var sum = above;
    if index < layer_count() {
        let settings = terrain_layers[index];
        var weight = sum.remaining;
        if index > 0u {
            let coverage = band_coverage(point.height, settings.height_band) * band_coverage(point.slope, settings.slope_band);
            if layer_has(index, LAYER_SPLAT) {
                let share = dot(point.splat, vec4f(vec4f(0.0, 1.0, 2.0, 3.0) == vec4f(settings.splat_channel)));
                weight = min(weight, share * sum.shared_weight);
            } else {
                sum.shared_weight *= 1.0 - coverage;
            }
            weight *= coverage;
        }
        sum.remaining -= weight;

        let position = point.metres * settings.repeats_per_metre;
        var weights = vec3f(0.0, weight, 0.0);
        if layer_has(index, LAYER_TRIPLANAR) {
            let squared = point.normal * point.normal;
            let facing = squared * squared;
            weights = facing * (weight / max(facing.x + facing.y + facing.z, 1e-6));
            sum = add_projection(sum, index, colors, normals, position, vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), weights.x);
            sum = add_projection(sum, index, colors, normals, position, vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), weights.z);
        }
        sum = add_projection(sum, index, colors, normals, position, vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), weights.y);
    }
    return sum;
}

// `right` and `up` are the directions of the image.
fn add_projection(before: LayerSum, index: u32, colors: texture_2d<f32>, normals: texture_2d<f32>, position: vec3f, right: vec3f, up: vec3f, weight: f32) -> LayerSum {
    var sum = before;
    let uv = vec2f(dot(position, right), -dot(position, up));
    sum.color += weight * textureSample(colors, layer_sampler, uv).rgb;
    if layer_has(index, LAYER_NORMAL_MAP) {
        let texel = 2.0 * textureSample(normals, layer_sampler, uv).xyz - 1.0;
        sum.tilt += (right * texel.x + up * texel.y) * (weight / max(texel.z, 0.1));
    }
    return sum;
}
