// Copies the instances that a view can see into the buffer that its draws read, and counts them in its
// indirect commands. The layouts match `passes/cull.rs`, `plan/draws.rs` and `instances.rs` in b3d-render.

const WORKGROUP = 64u;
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
}

struct Record {
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    color: vec4f,
    uv_scale_and_offset: vec4f,
    finish: vec2f,
    batch: u32,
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
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> records: array<Record>;
@group(0) @binding(2) var<storage, read> batches: array<Batch>;
@group(0) @binding(3) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> visible: array<Record>;

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = id.y * groups.x * WORKGROUP + id.x;
    if index >= job.record_count {
        return;
    }
    let record = records[index];
    let batch = batches[record.batch];
    if (batch.roles & job.role) == 0u || !is_in_view(record, batch) {
        return;
    }
    let count = (job.first_command + batch.first_command) * COMMAND_WORDS + INSTANCE_COUNT;
    visible[batch.first_slot + atomicAdd(&commands[count], 1u)] = record;
    for (var part = 1u; part < batch.command_count; part++) {
        atomicAdd(&commands[count + part * COMMAND_WORDS], 1u);
    }
}

// The box is tested as the transform leaves it, so stretch, shear and mirroring need no allowance.
fn is_in_view(record: Record, batch: Batch) -> bool {
    let axes = mat3x3f(record.x_axis.xyz, record.y_axis.xyz, record.z_axis.xyz);
    let center = vec3f(record.x_axis.w, record.y_axis.w, record.z_axis.w) - job.eye + axes * batch.center;
    let scale = sqrt(max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
    var clearance = 0.0;
    // The variant is the number of planes, so that the loop is unrolled.
    for (var index = 0u; index < variant(); index++) {
        let plane = job.planes[index];
        let reach = dot(abs(plane.xyz * axes), batch.half_size);
        clearance = min(clearance, dot(plane.xyz, center) + plane.w + reach);
    }
    return clearance + batch.radius * scale >= 0.0;
}
