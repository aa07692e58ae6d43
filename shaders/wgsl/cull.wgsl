// Frustum culling, in two steps. `coarse_cull` lists the instances whose bounding spheres intersect a frustum,
// and reads little of each. `fine_cull` tests their boxes against one view within that frustum, compacts the
// visible records into the buffer that its draws read, and counts them in its indirect commands. The layouts
// match `passes/cull.rs`, `level.rs` and `gpu_instance.rs` in b3d-render.
//
// The levels of detail of a batch share its range of records. `fine_cull` chooses and counts them, and once the counts are
// known, `place_levels` copies the records.
//
// With occlusion culling, `fine_cull` runs twice: for the occluders, whose depths are then drawn, and for what those do not hide.

const WORKGROUP = 64u;
// The most workgroups along one axis that every adapter allows.
const MAX_WORKGROUPS = 65535u;
// The words in an indirect command, and the index of its instance count among them.
const COMMAND_WORDS = 5u;
const INSTANCE_COUNT = 1u;
const FIRST_INSTANCE = 4u;
const SHADOW_VIEW = 2u;
// A bit beside those of the kinds of view, for a batch that occlusion culling applies to.
const OCCLUDABLE = 4u;
// The bits of the variant above the number of planes.
const OCCLUDERS_ONLY = 16u;
const UNOCCLUDED_ONLY = 32u;
// An occluder's bounding sphere spans at least this fraction of the view's height.
const MIN_OCCLUDER_SIZE = 0.1;
// A candidate's choice is its level, shifted by this, plus its index among the visible instances of that level.
const LEVEL_SHIFT = 28u;
const CULLED = 0xffffffffu;

struct LevelSelector {
    eye: vec3f,
    error_per_metre: f32,
    error: f32,
}

struct CullParams {
    // Camera-relative, with normals that point inwards: `plane · (offset, 1)` is the signed distance.
    planes: array<vec4f, 12>,
    eye: vec3f,
    record_count: u32,
    // The bit that a batch has if this kind of view draws it.
    view_kind: u32,
    first_command: u32,
    dispatch: u32,
    layers: u32,
    selector: LevelSelector,
    // Where the choices of levels start in `candidates`.
    first_choice: u32,
    // The camera's, for occlusion culling.
    view_projection: mat4x4f,
    // The size of the view in tiles, and their number in a row.
    view_tiles: vec2f,
    tile_columns: u32,
    // The size in clip space of a metre along the view's up.
    vertical_scale: f32,
}

// An indirect dispatch of `fine_cull`, and the number of its candidates.
struct FineDispatch {
    workgroups: atomic<u32>,
    rows: u32,
    layers: u32,
    count: atomic<u32>,
}

struct InstanceTransform {
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    finish: u32,
    palette: u32,
    batch: u32,
    // An upper bound on the squared scale: the squared Frobenius norm of the axes.
    stretch_squared: f32,
}

struct InstanceAppearance {
    color: vec4f,
    uv_scale_and_offset: vec4f,
}

struct GpuInstance {
    transform: InstanceTransform,
    appearance: InstanceAppearance,
}

struct GpuBatch {
    center: vec3f,
    // For a billboard, which has no box: the radius about its origin before scaling.
    radius: f32,
    half_size: vec3f,
    view_kinds: u32,
    first_slot: u32,
    first_command: u32,
    command_count: u32,
    // The radius of its bounding sphere about the origin, or negative if no view draws it.
    bounding_radius: f32,
    layers: u32,
    // The index in `batches` of the next level of detail, or 0.
    next_level: u32,
    // The conditions of this level.
    level_error: f32,
    level_distance: f32,
}

@group(0) @binding(0) var<uniform> params: CullParams;
@group(0) @binding(1) var<storage, read> transforms: array<InstanceTransform>;
@group(0) @binding(2) var<storage, read> batches: array<GpuBatch>;
@group(0) @binding(3) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> visible: array<GpuInstance>;
@group(0) @binding(5) var<storage, read_write> dispatches: array<FineDispatch>;
@group(0) @binding(6) var<storage, read_write> candidates: array<u32>;
@group(0) @binding(7) var<storage, read> appearances: array<InstanceAppearance>;
@group(0) @binding(8) var<storage, read> tiles: array<f32>;

// The variant has the number of planes, so that the loops over them are unrolled.
fn plane_count() -> u32 {
    return variant() % OCCLUDERS_ONLY;
}

@compute @workgroup_size(WORKGROUP)
fn coarse_cull(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * MAX_WORKGROUPS * WORKGROUP + id.x;
    if index >= params.record_count {
        return;
    }
    let transform = &transforms[index];
    let origin = vec3f(transform.x_axis.w, transform.y_axis.w, transform.z_axis.w) - params.eye;
    let bounding_radius = batches[transform.batch].bounding_radius;
    var min_distance = 0.0;
    for (var plane = 0u; plane < plane_count(); plane++) {
        min_distance = min(min_distance, dot(params.planes[plane], vec4f(origin, 1.0)));
    }
    if bounding_radius >= 0.0 && min_distance + bounding_radius * sqrt(transform.stretch_squared) >= 0.0 {
        let slot = atomicAdd(&dispatches[params.dispatch].count, 1u);
        candidates[slot] = index;
        if slot % WORKGROUP == 0u && slot < MAX_WORKGROUPS * WORKGROUP {
            atomicAdd(&dispatches[params.dispatch].workgroups, 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn fine_cull(@builtin(global_invocation_id) id: vec3u) {
    let candidate_count = atomicLoad(&dispatches[params.dispatch].count);
    for (var slot = id.x; slot < candidate_count; slot += MAX_WORKGROUPS * WORKGROUP) {
        let index = candidates[slot];
        let transform = transforms[index];
        let batch = batches[transform.batch];
        var is_visible = (batch.view_kinds & params.view_kind) != 0u && is_on_layer(batch) && intersects_frustum(transform, batch);
        let is_occludable = (batch.view_kinds & OCCLUDABLE) != 0u;
        if (variant() & OCCLUDERS_ONLY) != 0u {
            is_visible = is_visible && is_occludable && is_occluder(transform, batch);
        }
        if (variant() & UNOCCLUDED_ONLY) != 0u {
            is_visible = is_visible && !(is_occludable && is_occluded(transform, batch));
        }
        if batch.next_level != 0u {
            var choice = CULLED;
            if is_visible {
                choice = count_in_level(transform, batch);
            }
            candidates[params.first_choice + slot] = choice;
        } else if is_visible {
            visible[batch.first_slot + count_instance(batch)] = GpuInstance(transform, appearances[index]);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn place_levels(@builtin(global_invocation_id) id: vec3u) {
    let candidate_count = atomicLoad(&dispatches[params.dispatch].count);
    for (var slot = id.x; slot < candidate_count; slot += MAX_WORKGROUPS * WORKGROUP) {
        let index = candidates[slot];
        let choice = candidates[params.first_choice + slot];
        var level = transforms[index].batch;
        if batches[level].next_level == 0u || choice == CULLED {
            continue;
        }
        var first = 0u;
        for (var earlier = choice >> LEVEL_SHIFT; earlier > 0u; earlier--) {
            if batches[level].command_count > 0u {
                first += atomicLoad(&commands[command_word(batches[level].first_command, INSTANCE_COUNT)]);
            }
            level = batches[level].next_level;
        }
        let rank = choice & ((1u << LEVEL_SHIFT) - 1u);
        visible[batches[level].first_slot + first + rank] = GpuInstance(transforms[index], appearances[index]);
        for (var part = 0u; rank == 0u && part < batches[level].command_count; part++) {
            atomicStore(&commands[command_word(batches[level].first_command + part, FIRST_INSTANCE)], first);
        }
    }
}

fn command_word(command: u32, word: u32) -> u32 {
    return (params.first_command + command) * COMMAND_WORDS + word;
}

// Adds an instance to the command of each part, and returns how many there were before.
fn count_instance(batch: GpuBatch) -> u32 {
    for (var part = 1u; part < batch.command_count; part++) {
        atomicAdd(&commands[command_word(batch.first_command + part, INSTANCE_COUNT)], 1u);
    }
    return atomicAdd(&commands[command_word(batch.first_command, INSTANCE_COUNT)], 1u);
}

// Chooses an instance's level of detail, counts it there, and returns the choice.
fn count_in_level(transform: InstanceTransform, batch: GpuBatch) -> u32 {
    let selector = params.selector;
    let scale = largest_scale(axes_of(transform));
    let distance = length(center_from(selector.eye, transform, batch));
    let tolerated = selector.error + selector.error_per_metre * max(distance - scale * length(batch.half_size), 0.0);
    var chosen = transform.batch;
    var level = 0u;
    for (var next = batch.next_level; next != 0u; next = batches[next].next_level) {
        if distance < batches[next].level_distance || batches[next].level_error * scale > tolerated {
            break;
        }
        chosen = next;
        level++;
    }
    if batches[chosen].command_count == 0u {
        return CULLED;
    }
    return (level << LEVEL_SHIFT) | count_instance(batches[chosen]);
}

fn axes_of(transform: InstanceTransform) -> mat3x3f {
    return mat3x3f(transform.x_axis.xyz, transform.y_axis.xyz, transform.z_axis.xyz);
}

fn axis_lengths(axes: mat3x3f) -> vec3f {
    return vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
}

fn largest_scale(axes: mat3x3f) -> f32 {
    return sqrt(max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
}

fn center_from(eye: vec3f, transform: InstanceTransform, batch: GpuBatch) -> vec3f {
    return vec3f(transform.x_axis.w, transform.y_axis.w, transform.z_axis.w) - eye + axes_of(transform) * batch.center;
}

fn is_occluder(transform: InstanceTransform, batch: GpuBatch) -> bool {
    let radius = length(batch.half_size * axis_lengths(axes_of(transform))) + batch.radius * largest_scale(axes_of(transform));
    let clip = params.view_projection * vec4f(center_from(params.eye, transform, batch), 1.0);
    return radius * params.vertical_scale >= MIN_OCCLUDER_SIZE * clip.w;
}

// Whether the nearest corner of its box is behind the occluders in every tile that the box covers.
fn is_occluded(transform: InstanceTransform, batch: GpuBatch) -> bool {
    let axes = axes_of(transform);
    let matrix = params.view_projection;
    let center = matrix * vec4f(center_from(params.eye, transform, batch), 1.0);
    let radius = batch.radius * largest_scale(axes);
    let padding = radius * (abs(matrix[0]) + abs(matrix[1]) + abs(matrix[2]));
    var low = vec2f(1.0);
    var high = vec3f(-1.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        let clip = center + matrix * vec4f(axes * (batch.half_size * side), 0.0);
        let w = clip.w + vec2f(-padding.w, padding.w);
        if !(w.x > 0.0) {
            return false;
        }
        let least = clip.xy - padding.xy;
        let most = clip.xyz + padding.xyz;
        low = min(low, min(least / w.x, least / w.y));
        high = max(high, max(most / w.x, most / w.y));
    }
    // The margin keeps rounding from hiding a flat occluder behind itself.
    let nearest = high.z * 1.001;
    let last_tile = vec2u(ceil(params.view_tiles)) - 1u;
    let first = min(vec2u(saturate(0.5 * low + 0.5) * params.view_tiles), last_tile);
    let last = min(vec2u(saturate(0.5 * high.xy + 0.5) * params.view_tiles), last_tile);
    for (var row = first.y; row <= last.y; row++) {
        for (var column = first.x; column <= last.x; column++) {
            if !(nearest < tiles[row * params.tile_columns + column]) {
                return false;
            }
        }
    }
    return true;
}

// A shadow map sees every layer.
fn is_on_layer(batch: GpuBatch) -> bool {
    return params.view_kind == SHADOW_VIEW || (batch.layers & params.layers) != 0u;
}

// The transformed box itself is tested, so scale, shear and mirroring need no margin.
fn intersects_frustum(transform: InstanceTransform, batch: GpuBatch) -> bool {
    let axes = axes_of(transform);
    let center = center_from(params.eye, transform, batch);
    var min_distance = 0.0;
    for (var index = 0u; index < plane_count(); index++) {
        let plane = params.planes[index];
        let projected_extent = dot(abs(plane.xyz * axes), batch.half_size);
        min_distance = min(min_distance, dot(plane.xyz, center) + plane.w + projected_extent);
    }
    return min_distance + batch.radius * largest_scale(axes) >= 0.0;
}
