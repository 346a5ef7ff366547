// Writes posed instances' own vertices, and then the boxes of their clusters. A job's destination
// is its instance.

import crate::pool::POSE;
import crate::pool::instance::INSTANCE;

var<storage, read_write> geometry: array<vec4u>;

var<workgroup> boxes: array<Box, CLUSTER_TRIANGLES>;

@compute @workgroup_size(POSE_THREADS)
fn pose_vertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = pose_thread(group, lane);
    if thread.index < thread.job.rig.vertex_count {
        let address = instance_field(thread.job.destination, INSTANCE_POSITIONS) + thread.index;
        geometry[address] = vec4u(bitcast<vec3u>(posed_position(thread.job, thread.index)), 0u);
    }
}

// A workgroup takes a cluster, and a thread one of its triangles.
@compute @workgroup_size(POSE_THREADS)
fn refit_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = pose_thread(group, lane);
    let instance = thread.job.destination;
    let has_triangle = thread.index < instance_triangle_count(instance);
    var box = Box(vec3f(EMPTY_BOX_REACH), vec3f(-EMPTY_BOX_REACH));
    if has_triangle {
        let corners = local_corners(instance, thread.index);
        if is_finite_triangle(corners[0], corners[1], corners[2]) {
            box = Box(min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
        }
    }
    for (var stride = CLUSTER_TRIANGLES / 2u; stride > 0u; stride /= 2u) {
        if lane >= stride && lane < 2u * stride {
            boxes[lane] = box;
        }
        workgroupBarrier();
        if lane < stride {
            let other = boxes[lane + stride];
            box = Box(min(box.least, other.least), max(box.greatest, other.greatest));
        }
    }
    if lane == 0u && has_triangle {
        let address = cluster_box_address(instance, thread.index / CLUSTER_TRIANGLES);
        geometry[address] = vec4u(bitcast<vec3u>(box.least), 0u);
        geometry[address + 1u] = vec4u(bitcast<vec3u>(box.greatest), 0u);
    }
}
