// Walks the tree of `mesh/tree.rs` for eight queries at once, which share every load.
//
// A walk has no stack, and stops after WALK_ROUNDS to go on in the next dispatch: a point in the
// middle of a sphere visits every leaf, and drivers cut long loops short. The importer defines:
//
//   fn start_packet(first: u32)            Loads its own state for the queries from `first`.
//   fn is_wanted(node: TreeNode) -> bool
//   fn try_triangle(place: u32)
//   fn stop_packet(first: u32)             Saves that state.

import QUERY;
import struct SearchParams;
import struct TreeNode;
import struct TreeTriangle;
import const LEAF_TRIANGLES;
import const ROUND_NODES;
import const WALK_ROUNDS;

var<uniform> params: SearchParams;
var<storage> nodes: array<TreeNode>;
var<storage> triangles: array<TreeTriangle>;
var<storage, read_write> queries: array<Query>;
// For each packet: its next node or 0, and a bit for each level at which a sibling is still to come.
var<storage, read_write> walks: array<vec2u>;
// The workgroups of each dispatch, which are none until the one before asks for it.
var<storage, read_write> next_groups: array<vec4u>;

// Four points.
struct Quad {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

var<private> first_quad: Quad;
var<private> second_quad: Quad;

fn load_quad(first: u32) -> Quad {
    let points = transpose(mat4x3f(queries[first].point, queries[first + 1u].point, queries[first + 2u].point, queries[first + 3u].point));
    return Quad(points[0], points[1], points[2]);
}

// The next sibling that is still to come.
fn walk_on(walk: vec2u) -> vec2u {
    let levels = firstTrailingBit(walk.y) & 31u;
    return select(vec2u((walk.x >> levels) ^ 1u, (walk.y >> levels) ^ 1u), vec2u(0u), walk.y == 0u);
}

@compute @workgroup_size(SEARCH_THREADS)
fn walk_tree(@builtin(global_invocation_id) thread: vec3u) {
    let packet = thread.x;
    if packet >= params.packets {
        return;
    }
    var walk = select(walks[packet], vec2u(1u, 0u), params.turn == 0u);
    if walk.x == 0u {
        return;
    }
    first_quad = load_quad(PACKET * packet);
    second_quad = load_quad(PACKET * packet + 4u);
    start_packet(PACKET * packet);
    let middle = vec3f(first_quad.x.w, first_quad.y.w, first_quad.z.w);
    let leaves = params.leaves;
    let triangle_count = params.triangles;
    for (var rounds = 0u; rounds < WALK_ROUNDS && walk.x != 0u; rounds++) {
        var first = triangle_count;
        for (var steps = 0u; steps < ROUND_NODES && walk.x != 0u && first == triangle_count; steps++) {
            let node = nodes[walk.x];
            let wanted = is_wanted(node);
            let is_leaf = walk.x >= leaves;
            let along = select(select(middle.z, middle.y, node.axis == 1u), middle.x, node.axis == 0u);
            first = select(first, (walk.x - leaves) * LEAF_TRIANGLES, wanted && is_leaf);
            walk = select(walk_on(walk), 2u * walk + vec2u(u32(along > node.split), 1u), wanted && !is_leaf);
        }
        for (var place = first; place < min(first + LEAF_TRIANGLES, triangle_count); place++) {
            try_triangle(place);
        }
    }
    stop_packet(PACKET * packet);
    walks[packet] = walk;
    if walk.x != 0u {
        next_groups[params.turn + 1u] = vec4u((params.packets + SEARCH_THREADS - 1u) / SEARCH_THREADS, 1u, 1u, 0u);
    }
}
