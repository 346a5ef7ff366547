// The conservative surface of a dense scan, whose triangles are mostly smaller than a voxel.
//
// Each vertex sets its own voxel, which is all that a triangle within one or two voxels needs. The
// other triangles are gathered in the workgroup, so that they fill a few subgroups instead of
// holding up all of them: those within a block of 2 x 2 x 2 voxels for a short test with no loops,
// and the rest for the walker.

import CONSERVATIVE_SURFACE;
import const DENSE_THREADS;
import const DENSE_ROUNDS;
import const DENSE_STRIDE;

const GROUP_TRIANGLES = DENSE_THREADS * DENSE_ROUNDS;
// Bit x + 2y + 4z stands for a voxel of a block. These are the greater half along each axis.
const UPPER_HALF = vec3u(0xaau, 0xccu, 0xf0u);

// Triangles within a block fill this from the start, and larger ones from the end.
var<workgroup> gathered: array<u32, GROUP_TRIANGLES>;
var<workgroup> block_count: atomic<u32>;
var<workgroup> larger_count: atomic<u32>;

// In a space where voxel centres are whole numbers.
fn centred_vertex(vertex: u32) -> vec3f {
    let scatter = params.scatter;
    return positions[vertex].xyz * scatter.scale - (scatter.origin * scatter.scale + 0.5);
}

// Ties are left to the walker. The slack is doubled because `centred_vertex` rounds differently.
fn is_near_border(from_centre: vec3f) -> bool {
    return max(from_centre.x, max(from_centre.y, from_centre.z)) >= 0.5 - 2.0 * params.scatter.tie;
}

fn set_voxel(voxel: vec3i) {
    if all(vec3u(voxel - slab_low()) <= vec3u(slab_high() - slab_low())) {
        atomicOr(&bits[slab_word(voxel)], 1u << (u32(voxel.x) & 31u));
    }
}

// All ones where negative.
fn sign_bits(v: vec3f) -> vec3u {
    return bitcast<vec3u>(bitcast<vec3i>(v) >> vec3u(31u));
}

fn in_all(halves: vec3u) -> u32 {
    return halves.x & halves.y & halves.z;
}

// Seen along each axis, an edge with the block's middle outside it rules out the two voxels beyond
// the middle. `start` is relative to the middle.
fn beyond_edge(start: vec3f, edge: vec3f, normal: vec3f) -> vec3u {
    let clockwise = sign_bits(normal);
    let backward = sign_bits(edge);
    let beyond = (UPPER_HALF.yzx ^ clockwise ^ backward.zxy) & (~UPPER_HALF.zxy ^ clockwise ^ backward.yzx);
    let winding = select(vec3f(1.0), vec3f(-1.0), clockwise != vec3u(0u));
    return select(vec3u(0u), beyond, cross(start, edge) * winding < vec3f(0.0));
}

// The separating axis test, for voxels that all have the block's middle as a corner.
fn set_block(triangle: u32) {
    let vertices = corner_indices(triangle);
    var a = centred_vertex(vertices.x);
    var b = centred_vertex(vertices.y);
    var c = centred_vertex(vertices.z);
    let low = round(min(a, min(b, c)));
    a -= low + 0.5;
    b -= low + 0.5;
    c -= low + 0.5;
    let normal = cross(b - a, c - a);
    let off_box = UPPER_HALF & sign_bits(a) & sign_bits(b) & sign_bits(c);
    let apart = off_box | beyond_edge(a, b - a, normal) | beyond_edge(b, c - b, normal) | beyond_edge(c, a - c, normal);
    // All three corners are measured, because rounding may tilt a sliver's normal.
    let heights = sign_bits(vec3f(dot(normal, a), dot(normal, b), dot(normal, c)));
    let beyond_plane = in_all(~UPPER_HALF ^ sign_bits(normal) ^ heights.xxx) & in_all(~(heights ^ heights.xxx));
    let with_vertex = in_all(UPPER_HALF ^ sign_bits(a)) | in_all(UPPER_HALF ^ sign_bits(b)) | in_all(UPPER_HALF ^ sign_bits(c));
    var left = ~(apart.x | apart.y | apart.z | beyond_plane | with_vertex) & 0xffu;
    for (; left != 0u; left &= left - 1u) {
        let bit = i32(firstTrailingBit(left));
        set_voxel(vec3i(low) + (vec3i(bit, bit >> 1u, bit >> 2u) & vec3i(1)));
    }
}

fn gather(triangle: u32) {
    let vertices = corner_indices(triangle);
    let points = mat3x3(centred_vertex(vertices.x), centred_vertex(vertices.y), centred_vertex(vertices.z));
    let a = round(points[0]);
    let b = round(points[1]);
    let c = round(points[2]);
    let tied = is_near_border(max(abs(points[0] - a), max(abs(points[1] - b), abs(points[2] - c))));
    // Twice the number of voxel borders that it crosses, on each axis.
    let steps = abs(a - b) + abs(b - c) + abs(c - a);
    if tied | (max(steps.x, max(steps.y, steps.z)) > 2.0) {
        gathered[GROUP_TRIANGLES - 1u - atomicAdd(&larger_count, 1u)] = triangle;
    } else if steps.x + steps.y + steps.z > 2.0 {
        gathered[atomicAdd(&block_count, 1u)] = triangle;
    }
}

@compute @workgroup_size(DENSE_THREADS)
fn scatter_dense_triangles(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&block_count, 0u);
        atomicStore(&larger_count, 0u);
    }
    workgroupBarrier();
    // Workgroups that run together take parts that lie apart: atomics on one word take turns.
    let group = workgroup_id.x * DENSE_STRIDE + workgroup_id.y;
    for (var i = 0u; i < DENSE_ROUNDS; i++) {
        let triangle = group * GROUP_TRIANGLES + i * DENSE_THREADS + lane;
        if triangle < params.scatter.end_triangle {
            gather(triangle);
        }
    }
    workgroupBarrier();

    // The walker takes longest, so whole subgroups of 32 do nothing else.
    let larger = atomicLoad(&larger_count);
    let walkers = min((larger + 31u) & ~31u, DENSE_THREADS * 3u / 4u);
    if lane < walkers {
        for (var i = lane; i < larger; i += walkers) {
            let item = vec2u(gathered[GROUP_TRIANGLES - 1u - i], 0u);
            let triangle = walk_load(item);
            walk_share(item, triangle, walk_extent(triangle), 0u, 0u);
        }
        return;
    }
    let blocks = atomicLoad(&block_count);
    for (var i = lane - walkers; i < blocks; i += DENSE_THREADS - walkers) {
        set_block(gathered[i]);
    }
    let first = group * params.group_vertices;
    let end = min(first + params.group_vertices, params.vertices);
    for (var i = first + DENSE_THREADS - 1u - lane; i < end; i += DENSE_THREADS - walkers) {
        let point = centred_vertex(i);
        if !is_near_border(abs(point - round(point))) {
            set_voxel(vec3i(round(point)));
        }
    }
}
