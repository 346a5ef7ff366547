// Feeds a batch of a mesh to the walker. The importer's `params` has a field `scatter`.

import WALK;
import FOLD;
import BATCH;
import struct Scatter;
import const SCATTER_THREADS;

// Subtracting first leaves no multiply-add to fuse, so every triangle that shares a vertex gets
// the same bits for it.
fn grid_vertex(vertex: u32) -> vec3f {
    return (positions[vertex].xyz - params.scatter.origin) * params.scatter.scale;
}

fn slab_low() -> vec3i {
    return vec3i(0, 0, params.scatter.first_slice);
}

fn slab_high() -> vec3i {
    return vec3i(params.scatter.dims.xy - 1, params.scatter.last_slice);
}

fn grid_triangle(triangle: u32) -> WalkTriangle {
    let corners = corner_indices(triangle);
    return WalkTriangle(grid_vertex(corners.x), grid_vertex(corners.y), grid_vertex(corners.z), slab_low(), slab_high());
}

// Decides ties. A triangle that only touches a layer of voxels stays out of it, and one that lies
// on the border between two layers takes the one behind it, unless that is off the grid. So a box
// on voxel borders fills exactly its own voxels.
fn settle_on_borders(triangle: WalkTriangle) -> WalkTriangle {
    var t = triangle;
    var low = floor(min(t.a, min(t.b, t.c)) + params.scatter.tie);
    var high = floor(max(t.a, max(t.b, t.c)) - params.scatter.tie);
    let on_border = low > high;
    if any(on_border) {
        let faces_up = cross(t.b - t.a, t.c - t.a) > vec3f(0.0);
        let below = (faces_up & (low != vec3f(0.0))) | (low == vec3f(params.scatter.dims));
        let layer = select(low, high, below);
        t.a = select(t.a, layer + 0.5, on_border);
        t.b = select(t.b, layer + 0.5, on_border);
        t.c = select(t.c, layer + 0.5, on_border);
        low = select(low, layer, on_border);
        high = select(high, layer, on_border);
    }
    t.low = max(t.low, vec3i(low));
    t.high = min(t.high, vec3i(high));
    return t;
}

// The row that holds a voxel, counted from the slab's first.
fn slab_row(voxel: vec3i) -> u32 {
    return u32((voxel.z - params.scatter.first_slice) * params.scatter.dims.y + voxel.y);
}

fn slab_word(voxel: vec3i) -> u32 {
    return slab_row(voxel) * (u32(params.scatter.dims.x + 31) >> 5u) + (u32(voxel.x) >> 5u);
}

fn scatter_rules(run_bits: u32, thin: bool, margin: f32) -> WalkRules {
    return WalkRules(run_bits, thin, margin, params.scatter.own_runs, params.scatter.lane_runs);
}

@compute @workgroup_size(SCATTER_THREADS)
fn scatter_triangles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    scatter_share(group, lane);
}

fn scatter_share(group: vec3u, lane: u32) {
    let thread = folded_group(group) * SCATTER_THREADS + lane;
    let bits = params.scatter.lane_bits;
    let item = vec2u(params.scatter.first_triangle + (thread >> bits), 0u);
    if item.x < params.scatter.end_triangle {
        walk_triangle_together(item, walk_load(item), thread & ((1u << bits) - 1u), bits);
    }
}
