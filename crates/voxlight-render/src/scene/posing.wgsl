// Writes posed instances' copies of their meshes. A job's destination is its copy.

import voxlight_voxel::pool::POSE;
import crate::scene::geometry::LAYOUTS;
import crate::scene::bvh::LINKS;
import const self::REFIT_THREADS;
import struct self::Start;
import struct self::MeshCopy;

var<storage> copies: array<MeshCopy>;
var<storage, read_write> vertex_paths: array<VertexPath>;
var<storage, read_write> vertices: array<Vertex>;
var<storage, read_write> corners: array<Corner>;
var<storage, read_write> nodes: array<Node>;

// As `Aabb::EMPTY`.
const EMPTY_REACH = 1e30;

// A direction of no length stays so, which says that the mesh has none.
fn pack_direction(direction: vec3f, w: f32) -> vec2u {
    let largest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    let unit = select(vec3f(), normalize(direction / largest), largest > 1e-30);
    return vec2u(pack2x16snorm(unit.xy), pack2x16snorm(vec2f(unit.z, w)));
}

@compute @workgroup_size(POSE_THREADS)
fn pose_surfaces(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = pose_thread(group, lane);
    if thread.index >= thread.job.rig.vertex_count {
        return;
    }
    let copy = thread.job.destination;
    let posed = posed_vertex(thread.job, thread.index);
    var vertex = vertices[copies[copy].rest.vertex + thread.index];
    vertex.normal = pack_direction(posed.normal, 0.0);
    vertex.tangent = pack_direction(posed.tangent.xyz, posed.tangent.w);
    vertices[copies[copy].own.vertex + thread.index] = vertex;
    let path = copies[copy].path + thread.index;
    vertex_paths[path].previous = vertex_paths[path].position;
    vertex_paths[path].position = posed.position;
}

// Writes one corner of a copy, and returns its position.
fn copy_corner(copy: u32, corner: u32) -> vec3f {
    let vertex = corners[3u * copies[copy].rest.triangle + corner].vertex - copies[copy].rest.vertex;
    let position = vertex_paths[copies[copy].path + vertex].position;
    corners[3u * copies[copy].own.triangle + corner] = Corner(position, copies[copy].own.vertex + vertex);
    return position;
}

fn set_child_box(node: u32, child: u32, least: vec3f, greatest: vec3f) {
    for (var axis = 0u; axis < 3u; axis++) {
        nodes[node].planes[axis][child] = least[axis];
        nodes[node].planes[3u + axis][child] = greatest[axis];
    }
}

// A thread takes a node: it copies the links, and the triangles of each leaf with a box around them.
@compute @workgroup_size(POSE_THREADS)
fn refit_leaves(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = pose_thread(group, lane);
    let copy = thread.job.destination;
    if thread.index >= copies[copy].level_starts[copies[copy].levels] {
        return;
    }
    let rest = copies[copy].rest;
    let own = copies[copy].own;
    let links = nodes[rest.node + thread.index].links;
    let shifts = select(vec4u(own.node - rest.node), vec4u(own.triangle - rest.triangle), links >= vec4u(LEAF));
    nodes[own.node + thread.index].links = links + shifts;
    for (var child = 0u; child < 4u; child++) {
        if links[child] < LEAF {
            continue;
        }
        var least = vec3f(EMPTY_REACH);
        var greatest = vec3f(-EMPTY_REACH);
        let triangles = leaf_items(links[child]) - rest.triangle;
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let a = copy_corner(copy, 3u * triangle);
            let b = copy_corner(copy, 3u * triangle + 1u);
            let c = copy_corner(copy, 3u * triangle + 2u);
            if is_finite_triangle(a, b, c) {
                least = min(min(least, a), min(b, c));
                greatest = max(max(greatest, a), max(b, c));
            }
        }
        set_child_box(own.node + thread.index, child, least, greatest);
    }
}

fn refit_node(node: u32) {
    let links = nodes[node].links;
    for (var child = 0u; child < 4u; child++) {
        if links[child] < LEAF {
            let planes = nodes[links[child]].planes;
            let lows = transpose(mat3x4f(planes[0], planes[1], planes[2]));
            let highs = transpose(mat3x4f(planes[3], planes[4], planes[5]));
            let least = min(min(lows[0], lows[1]), min(lows[2], lows[3]));
            set_child_box(node, child, least, max(max(highs[0], highs[1]), max(highs[2], highs[3])));
        }
    }
}

// A workgroup takes a copy's hierarchy, a level at a time from the last that has nodes below it.
@compute @workgroup_size(REFIT_THREADS)
fn refit_nodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let job = folded_group(group);
    if job >= params.job_count {
        return;
    }
    let copy = pose_jobs[job].destination;
    for (var below = copies[copy].levels - 1u; below > 0u; below--) {
        let end = copies[copy].level_starts[below];
        for (var node = copies[copy].level_starts[below - 1u] + lane; node < end; node += REFIT_THREADS) {
            refit_node(copies[copy].own.node + node);
        }
        storageBarrier();
    }
}
