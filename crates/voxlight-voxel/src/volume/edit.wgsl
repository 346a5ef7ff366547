// Joins a shape to a region of a volume, or takes it away. All lengths are in voxels.

import CUBOID;
import struct EditParams;
import const EDIT_SIDE;

var<uniform> params: EditParams;
var edited: texture_storage_3d<r32float, read_write>;
// A mesh's distances over the region, in its own units.
var<storage> distances: array<f32>;

fn apply_shape(thread: vec3u, shape: f32) {
    let voxel = params.low + thread;
    // Carving is adding to the empty space.
    let joined = params.sign * min(params.sign * textureLoad(edited, voxel).x, shape);
    textureStore(edited, voxel, vec4f(clamp(joined, -params.reach, params.reach)));
}

@compute @workgroup_size(EDIT_SIDE, EDIT_SIDE, EDIT_SIDE)
fn clear_volume(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread < params.size) {
        textureStore(edited, params.low + thread, vec4f(params.reach));
    }
}

// A box that is grown by a radius, which is a sphere if the box is a point.
@compute @workgroup_size(EDIT_SIDE, EDIT_SIDE, EDIT_SIDE)
fn edit_with_cuboid(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread < params.size) {
        let local = params.to_shape * vec4f(vec3f(params.low + thread) + 0.5, 1.0);
        apply_shape(thread, cuboid_distance(local.xyz, params.half_size) - params.radius);
    }
}

@compute @workgroup_size(EDIT_SIDE, EDIT_SIDE, EDIT_SIDE)
fn edit_with_distances(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread < params.size) {
        let index = (thread.z * params.size.y + thread.y) * params.size.x + thread.x;
        apply_shape(thread, distances[index] / params.voxel_size);
    }
}
