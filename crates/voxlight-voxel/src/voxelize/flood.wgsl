// Carries the band's nearest points to the rest of the grid. A node stands for 2 x 2 x 2 voxels and
// holds the nearest point known to their middle, as three 21-bit fixed-point coordinates.

var<uniform> params: FloodParams;
var<storage> band: array<u32>;
var<storage> nodes: array<vec2u>;
var<storage, read_write> next_nodes: array<vec2u>;
var<storage> inside: array<u32>;
var<storage, read_write> distances: array<f32>;

const POINT_STEPS = 128.0;
// A point so far off the grid that any real one is nearer.
const NO_POINT = vec2u(0xffffffffu);

fn pack_point(point: vec3f) -> vec2u {
    let steps = vec3u(max(point, vec3f(0.0)) * POINT_STEPS + 0.5);
    return vec2u(steps.x | (steps.z << 21u), steps.y | ((steps.z >> 11u) << 21u));
}

fn unpack_point(packed: vec2u) -> vec3f {
    let z = ((packed.x >> 21u) | ((packed.y >> 21u) << 11u));
    return vec3f(vec3u(packed, z) & vec3u(0x1fffffu)) / POINT_STEPS;
}

fn node_dims() -> vec3i {
    return (params.dims + 1) / 2;
}

// A node off the grid is the nearest one on it.
fn node_index(node: vec3i) -> i32 {
    let dims = node_dims();
    let clamped = clamp(node, vec3i(0), dims - 1);
    return (clamped.z * dims.y + clamped.y) * dims.x + clamped.x;
}

fn node_middle(node: vec3i) -> vec3f {
    return vec3f(2 * node + 1);
}

fn band_at(voxel: vec3i) -> u32 {
    return band[((voxel.z - params.band_slice) * params.dims.y + voxel.y) * params.dims.x + voxel.x];
}

// The band's points are nearest to voxels, and so lie to one side of a node's middle. This slides
// one, given from the middle, toward those of the node's own voxels that are on the same flat face
// or straight edge.
fn centred_way(node: vec3i, given: vec3f) -> vec3f {
    // In voxels: how far off one plane two points may be, and how far apart, squared.
    const FLATNESS = 0.05;
    const SPAN = 3.2;
    var way = given;
    for (var corner = 0; corner < 8; corner++) {
        let voxel = min(2 * node + (vec3i(corner, corner >> 1u, corner >> 2u) & vec3i(1)), params.dims - 1);
        let key = band_at(voxel);
        let along = vec3f(voxel - 2 * node) - 0.5 + band_way(key) - way;
        let squared = dot(along, along);
        if key != BAND_EMPTY && squared < SPAN && abs(dot(along, band_direction(key))) < FLATNESS {
            way += along * saturate(-dot(way, along) / max(squared, 1e-9));
        }
    }
    return way;
}

// Each node takes the best of the 4 x 4 x 4 voxels around it, which reaches past the band far
// enough to catch the tips of sharp corners.
@compute @workgroup_size(FLOOD_X, FLOOD_Y, FLOOD_Z)
fn seed_nodes(@builtin(global_invocation_id) thread: vec3u) {
    let node = vec3i(thread) + params.low / 2;
    if any(2 * node >= params.end) {
        return;
    }
    var best = vec4f(0.0, 0.0, 0.0, 1e9);
    for (var z = -1; z <= 2; z++) {
        for (var y = -1; y <= 2; y++) {
            var keys: vec4u;
            for (var x = -1; x <= 2; x++) {
                keys[x + 1] = band_at(clamp(2 * node + vec3i(x, y, z), vec3i(0), params.dims - 1));
            }
            if all(keys == vec4u(BAND_EMPTY)) {
                continue;
            }
            for (var x = -1; x <= 2; x++) {
                let voxel = clamp(2 * node + vec3i(x, y, z), vec3i(0), params.dims - 1);
                let way = vec3f(voxel - 2 * node) - 0.5 + band_way(keys[x + 1]);
                let squared = dot(way, way);
                best = select(best, vec4f(way, squared), keys[x + 1] != BAND_EMPTY && squared < best.w);
            }
        }
    }
    var packed = NO_POINT;
    if best.w < 1e9 {
        packed = pack_point(node_middle(node) + centred_way(node, best.xyz));
    }
    next_nodes[node_index(node)] = packed;
}

// Rong and Tan 2006, "Jump Flooding in GPU with Applications to Voronoi Diagram and Distance
// Transform".
@compute @workgroup_size(FLOOD_X, FLOOD_Y, FLOOD_Z)
fn flood_nodes(@builtin(global_invocation_id) thread: vec3u) {
    let node = vec3i(thread) + params.low / 2;
    if any(2 * node >= params.end) {
        return;
    }
    var best = NO_POINT;
    var least = 1e30;
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                let packed = nodes[node_index(node + vec3i(x, y, z) * params.jump)];
                let way = unpack_point(packed) - node_middle(node);
                let squared = dot(way, way);
                best = select(best, packed, squared < least);
                least = min(least, squared);
            }
        }
    }
    next_nodes[node_index(node)] = best;
}

// One thread for the eight voxels of a node. Those outside the band take the nearest among the
// points of the 27 nodes around.
@compute @workgroup_size(FLOOD_X, FLOOD_Y, FLOOD_Z)
fn write_distances(@builtin(global_invocation_id) thread: vec3u) {
    let node = vec3i(thread) + params.low / 2;
    if any(2 * node >= params.end) {
        return;
    }
    var least = array(vec4f(1e30), vec4f(1e30));
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                // |way ∓ 0.5|² on each axis, expanded so that the eight voxels share the squares.
                let way = unpack_point(nodes[node_index(node + vec3i(x, y, z))]) - node_middle(node);
                let layer = dot(way, way) + 0.75 + vec2f(way.x, -way.x).xyxy + vec2f(way.y, -way.y).xxyy;
                least = array(min(least[0], layer + way.z), min(least[1], layer - way.z));
            }
        }
    }
    let size = params.end - params.low;
    for (var corner = 0u; corner < 8u; corner++) {
        let voxel = 2 * node + vec3i(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        if all(voxel < params.end) {
            let key = band_at(voxel);
            let far = max(sqrt(max(least[corner >> 2u][corner & 3u], 0.0)), BAND_RADIUS);
            let distance = select(band_distance(key), far, key == BAND_EMPTY) * params.voxel_size;
            let local = voxel - params.low;
            let row = local.z * size.y + local.y;
            let word = inside[row * ((size.x + 31) >> 5u) + (local.x >> 5u)];
            let is_inside = ((word >> (u32(local.x) & 31u)) & 1u) != 0u;
            distances[row * size.x + local.x] = select(distance, -distance, is_inside);
        }
    }
}
