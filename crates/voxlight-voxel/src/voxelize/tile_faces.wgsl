// Gives the nodes of the apron on one face of a tile their exact nearest points.

import NODE;
import QUERY;
import struct FaceParams;

var<uniform> params: FaceParams;
var<storage, read_write> queries: array<Query>;
var<storage, read_write> next_nodes: array<vec2u>;

// A packet is a patch of 4 x 2 nodes. Those past the face's edge repeat the last ones.
fn node_of_query(index: u32) -> vec3i {
    let packet = params.first_packet + index / PACKET;
    let uv = vec2u(packet % params.row_packets, packet / params.row_packets) * vec2u(4u, 2u) + vec2u(index % 4u, index / 4u % 2u);
    let turned = vec3i(vec2i(uv), params.layer);
    return min(select(select(turned, turned.yzx, params.axis == 1u), turned.zxy, params.axis == 0u), node_dims() - 1) - 1;
}

@compute @workgroup_size(SEARCH_THREADS)
fn ask_for_face(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.queries {
        let point = params.origin + node_middle(node_of_query(thread.x)) * params.voxel_size;
        queries[thread.x] = Query(point, params.reach * params.reach, vec3f(0.0), NO_PLACE, NO_PLACE, 0, vec2u(0u));
    }
}

@compute @workgroup_size(SEARCH_THREADS)
fn seed_face(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.queries && queries[thread.x].face != NO_PLACE {
        let node = node_of_query(thread.x);
        next_nodes[node_index(node)] = pack_point(node_middle(node) + queries[thread.x].way / params.voxel_size);
    }
}
