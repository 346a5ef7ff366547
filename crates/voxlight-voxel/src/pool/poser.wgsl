// Morph targets, then linear blend skinning. `Mesh::posed` is the same on the CPU.

import voxlight_plan::FOLD;
import const self::POSE_THREADS;
import struct self::PoseParams;
import struct self::PoseJob;
import struct self::RigLayout;

var<uniform> params: PoseParams;
var<storage> rigs: array<vec4u>;
// In the order of their first workgroups.
var<storage> pose_jobs: array<PoseJob>;
var<storage> poses: array<vec4f>;

struct PoseThread {
    job: PoseJob,
    // Counts the job's threads. It may be past the last that the job asked for.
    index: u32,
}

// The directions are not normalised. Those that the mesh lacks are zero.
struct PosedVertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

fn pose_thread(workgroup: vec3u, lane: u32) -> PoseThread {
    let group = folded_group(workgroup);
    var low = 0u;
    var high = params.job_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_reached = pose_jobs[middle].first_group <= group;
        low = select(low, middle, is_reached);
        high = select(middle, high, is_reached);
    }
    let job = pose_jobs[low];
    return PoseThread(job, (group - job.first_group) * POSE_THREADS + lane);
}

// One quad of a vertex's record, with its weighted deltas added. A position's w is of no use.
fn morphed(job: PoseJob, vertex: u32, quad: u32) -> vec4f {
    let record = job.rig.rest + vertex * job.rig.record_quads;
    let end = job.rig.rest + rigs[record + job.rig.record_quads].w;
    var value = bitcast<vec4f>(rigs[record + quad]);
    for (var delta = job.rig.rest + rigs[record].w; delta < end; delta += job.rig.record_quads) {
        let shape = rigs[delta].w;
        let weight = poses[job.morph_weights + shape / 4u][shape % 4u];
        if weight != 0.0 {
            value += vec4f(weight * bitcast<vec3f>(rigs[delta + quad].xyz), 0.0);
        }
    }
    return value;
}

fn joint_rows(job: PoseJob, joint: u32) -> mat3x4f {
    let address = job.joints + 3u * joint;
    return mat3x4f(poses[address], poses[address + 1u], poses[address + 2u]);
}

// The weighted mean of a vertex's joints, for `vec4f(position, 1.0) * rows`.
fn skinning_rows(job: PoseJob, vertex: u32) -> mat3x4f {
    if job.is_skinned == 0u {
        return mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));
    }
    var sum = mat3x4f();
    var total = 0.0;
    for (var index = 0u; index < job.rig.influence_sets; index++) {
        let packed = rigs[job.rig.influences + vertex * job.rig.influence_sets + index];
        let halves = vec4u(0u, 16u, 0u, 16u);
        let joints = (packed.xxyy >> halves) & vec4u(0xffffu);
        let weights = vec4f((packed.zzww >> halves) & vec4u(0xffffu)) / 65535.0;
        sum += joint_rows(job, joints.x) * weights.x + joint_rows(job, joints.y) * weights.y;
        sum += joint_rows(job, joints.z) * weights.z + joint_rows(job, joints.w) * weights.w;
        total += dot(weights, vec4f(1.0));
    }
    if total == 0.0 {
        return joint_rows(job, 0u);
    }
    return sum * (1.0 / total);
}

fn posed_position(job: PoseJob, vertex: u32) -> vec3f {
    return vec4f(morphed(job, vertex, 0u).xyz, 1.0) * skinning_rows(job, vertex);
}

// Only for `Posed::Surface`.
fn posed_vertex(job: PoseJob, vertex: u32) -> PosedVertex {
    let rows = skinning_rows(job, vertex);
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    // The cofactors are the inverse transpose times the determinant.
    let normal = morphed(job, vertex, 1u).xyz * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let tangent = morphed(job, vertex, 2u);
    return PosedVertex(
        vec4f(morphed(job, vertex, 0u).xyz, 1.0) * rows,
        normal * sign(dot(x, cross(y, z))),
        vec4f(vec4f(tangent.xyz, 0.0) * rows, tangent.w),
    );
}

// Compilers may assume that floats are finite, so this looks at the bits.
fn is_finite_triangle(a: vec3f, b: vec3f, c: vec3f) -> bool {
    let exponent = vec3u(0x7f800000u);
    return all((bitcast<vec3u>(a + b + c) & exponent) != exponent);
}
