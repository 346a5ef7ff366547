// Meshes a region of a volume: Gibson 1998, "Constrained Elastic Surface Nets". Each face between
// a solid and an empty voxel is a quad, and each voxel corner on the surface is a vertex. Leaving
// the vertices on the corners gives blocks.

import FIELD;
import struct MeshParams;
import const MESH_SIDE;

struct MeshOutput {
    // The five words of an indexed indirect draw.
    drawn_indices: atomic<u32>,
    instances: u32,
    firsts: array<u32, 3>,
    // These count on past the room that there is.
    vertices: atomic<u32>,
    quads: atomic<u32>,
    padding: u32,
    // Room for the vertices, then for the indices.
    words: array<u32>,
}

var<uniform> params: MeshParams;
var<storage, read_write> output: MeshOutput;
// For each voxel corner on the surface, its vertex.
var<storage, read_write> corner_vertices: array<u32>;

fn corner_slot(corner: vec3u) -> u32 {
    return (corner.z * (params.size.y + 1u) + corner.y) * (params.size.x + 1u) + corner.x;
}

fn is_beyond(corner: vec3u) -> bool {
    return any(corner.xy > params.size.xy) || corner.z >= params.end_slice;
}

fn octant(index: u32) -> vec3u {
    return vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
}

@compute @workgroup_size(MESH_SIDE, MESH_SIDE, MESH_SIDE)
fn place_vertices(@builtin(global_invocation_id) id: vec3u) {
    let thread = id + vec3u(0u, 0u, params.first_slice);
    if is_beyond(thread) {
        return;
    }
    if all(thread == vec3u(0u)) {
        output.instances = 1u;
    }
    let corner = vec3i(params.low + thread);
    var around: array<f32, 8>;
    var solid = 0u;
    for (var i = 0u; i < 8u; i++) {
        around[i] = voxel_distance(corner - 1 + vec3i(octant(i)));
        solid += u32(around[i] < 0.0);
    }
    if solid % 8u == 0u {
        return;
    }
    // The sum of the points where the surface crosses between two of the voxels, and their number.
    var crossings = vec4f(0.0);
    var slope = vec3f(0.0);
    for (var i = 0u; i < 8u; i++) {
        let centre = vec3f(octant(i)) - 0.5;
        slope += centre * around[i];
        for (var axis = 1u; axis < 8u; axis *= 2u) {
            let next = around[i | axis];
            if (around[i] < 0.0) != (next < 0.0) {
                crossings += vec4f(centre + vec3f(octant(axis)) * around[i] / (around[i] - next), 1.0);
            }
        }
    }
    let vertex = atomicAdd(&output.vertices, 1u);
    corner_vertices[corner_slot(thread)] = vertex;
    if vertex < params.vertex_room {
        let position = (vec3f(corner) + params.smoothing * crossings.xyz / crossings.w) * params.voxel_size;
        let normal = select(vec3f(0.0, 1.0, 0.0), normalize(slope), dot(slope, slope) > 1e-12);
        for (var axis = 0u; axis < 3u; axis++) {
            output.words[6u * vertex + axis] = bitcast<u32>(position[axis]);
            output.words[6u * vertex + 3u + axis] = bitcast<u32>(normal[axis]);
        }
    }
}

// A voxel owns the faces on its three lesser sides, so regions that touch share no face. The
// grid's last faces go to the region that ends there.
@compute @workgroup_size(MESH_SIDE, MESH_SIDE, MESH_SIDE)
fn join_vertices(@builtin(global_invocation_id) id: vec3u) {
    let thread = id + vec3u(0u, 0u, params.first_slice);
    let voxel = vec3i(params.low + thread);
    if is_beyond(thread) || any((thread == params.size) & (voxel != field_dims())) {
        return;
    }
    let solid = voxel_distance(voxel) < 0.0;
    for (var axis = 1u; axis < 8u; axis *= 2u) {
        let across = octant(axis);
        if (voxel_distance(voxel - vec3i(across)) < 0.0) == solid {
            continue;
        }
        let u = select(across.zxy, across.yzx, solid);
        let v = select(across.yzx, across.zxy, solid);
        let corners = vec4u(
            corner_vertices[corner_slot(thread)],
            corner_vertices[corner_slot(thread + u)],
            corner_vertices[corner_slot(thread + u + v)],
            corner_vertices[corner_slot(thread + v)],
        );
        let quad = atomicAdd(&output.quads, 1u);
        if quad < params.quad_room {
            let whole = select(vec4u(0u), corners, all(corners < vec4u(params.vertex_room)));
            var order = array(whole.x, whole.y, whole.z, whole.x, whole.z, whole.w);
            for (var i = 0u; i < 6u; i++) {
                output.words[6u * (params.vertex_room + quad) + i] = order[i];
            }
            atomicAdd(&output.drawn_indices, 6u);
        }
    }
}
