// Culling, in two steps. `sift` lists the instances whose balls touch a volume, and reads little of each.
// `gather` tests the boxes of those against one view within that volume, copies the records that pass to the
// buffer that its draws read, and counts them in its indirect commands.
// The layouts match `passes/cull.rs` and `record.rs` in b3d-render.

const WORKGROUP = 64u;
// The most workgroups in a row that every adapter allows.
const MAX_ROW = 65535u;
// The words in an indirect command, and the place of its instance count among them.
const COMMAND_WORDS = 5u;
const INSTANCE_COUNT = 1u;

struct Job {
    // Inside is where each, dotted with (offset from the eye, 1), is not negative.
    planes: array<vec4f, 12>,
    eye: vec3f,
    record_count: u32,
    // The bit that a batch has if this kind of view draws it.
    role: u32,
    first_command: u32,
    tally: u32,
}

// An indirect dispatch of `gather`, and the length of the list.
struct Tally {
    workgroups: atomic<u32>,
    rows: u32,
    layers: u32,
    count: atomic<u32>,
}

struct Placement {
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    finish: u32,
    palette: u32,
    batch: u32,
    // No squared length grows by more than this factor.
    stretch_squared: f32,
}

struct Paint {
    color: vec4f,
    uv_scale_and_offset: vec4f,
}

struct Record {
    placement: Placement,
    paint: Paint,
}

struct Batch {
    center: vec3f,
    // For a billboard, which has no box: the radius about its origin before scaling.
    radius: f32,
    half_size: vec3f,
    roles: u32,
    first_slot: u32,
    first_command: u32,
    command_count: u32,
    // The radius about the origin that holds it all, or negative if no view draws it.
    reach: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> placements: array<Placement>;
@group(0) @binding(2) var<storage, read> batches: array<Batch>;
@group(0) @binding(3) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> visible: array<Record>;
@group(0) @binding(5) var<storage, read_write> tallies: array<Tally>;
@group(0) @binding(6) var<storage, read_write> sifted: array<u32>;
@group(0) @binding(7) var<storage, read> paints: array<Paint>;

// The variant of both is the number of planes, so that the loops over them are unrolled.
@compute @workgroup_size(WORKGROUP)
fn sift(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * MAX_ROW * WORKGROUP + id.x;
    if index >= job.record_count {
        return;
    }
    let placed = &placements[index];
    let origin = vec3f(placed.x_axis.w, placed.y_axis.w, placed.z_axis.w) - job.eye;
    let reach = batches[placed.batch].reach;
    var clearance = 0.0;
    for (var plane = 0u; plane < variant(); plane++) {
        clearance = min(clearance, dot(job.planes[plane], vec4f(origin, 1.0)));
    }
    if reach >= 0.0 && clearance + reach * sqrt(placed.stretch_squared) >= 0.0 {
        let place = atomicAdd(&tallies[job.tally].count, 1u);
        sifted[place] = index;
        if place % WORKGROUP == 0u && place < MAX_ROW * WORKGROUP {
            atomicAdd(&tallies[job.tally].workgroups, 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    let listed = atomicLoad(&tallies[job.tally].count);
    for (var place = id.x; place < listed; place += MAX_ROW * WORKGROUP) {
        let index = sifted[place];
        let placed = placements[index];
        let batch = batches[placed.batch];
        if (batch.roles & job.role) != 0u && is_in_view(placed, batch) {
            let count = (job.first_command + batch.first_command) * COMMAND_WORDS + INSTANCE_COUNT;
            visible[batch.first_slot + atomicAdd(&commands[count], 1u)] = Record(placed, paints[index]);
            for (var part = 1u; part < batch.command_count; part++) {
                atomicAdd(&commands[count + part * COMMAND_WORDS], 1u);
            }
        }
    }
}

// The box is tested as the transform leaves it, so stretch, shear and mirroring need no allowance.
fn is_in_view(placed: Placement, batch: Batch) -> bool {
    let axes = mat3x3f(placed.x_axis.xyz, placed.y_axis.xyz, placed.z_axis.xyz);
    let center = vec3f(placed.x_axis.w, placed.y_axis.w, placed.z_axis.w) - job.eye + axes * batch.center;
    let scale = sqrt(max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
    var clearance = 0.0;
    for (var index = 0u; index < variant(); index++) {
        let plane = job.planes[index];
        let reach = dot(abs(plane.xyz * axes), batch.half_size);
        clearance = min(clearance, dot(plane.xyz, center) + plane.w + reach);
    }
    return clearance + batch.radius * scale >= 0.0;
}
