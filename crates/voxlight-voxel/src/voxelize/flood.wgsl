// Carries the band's nearest points to the rest of a tile, through the nodes of `node.wgsl`.

import BAND_KEY;
import NODE;
import SIGN;
import struct FloodParams;
import const FLOOD_X;
import const FLOOD_Y;
import const FLOOD_Z;

var<uniform> params: FloodParams;
var<storage> band: array<u32>;
var<storage> nodes: array<vec2u>;
var<storage, read_write> next_nodes: array<vec2u>;
var<storage> inside: array<u32>;
var<storage, read_write> distances: array<f32>;

// In voxels: no farther voxel has a neighbour in the band.
const BESIDE_BAND = BAND_RADIUS + 1.75;

fn band_at(voxel: vec3i) -> u32 {
    return band[((voxel.z - params.band_slice) * params.dims.y + voxel.y) * params.dims.x + voxel.x];
}

// A voxel's place on the tile, given from its node's first.
fn voxel_beside(node: vec3i, place: vec3i) -> vec3i {
    return clamp(2 * node + place, vec3i(0), params.dims - 1);
}

// One row of the 4 x 4 x 4 voxels around a node. `y` and `z` run from -1.
fn band_row(node: vec3i, y: i32, z: i32) -> vec4u {
    return vec4u(
        band_at(voxel_beside(node, vec3i(-1, y, z))),
        band_at(voxel_beside(node, vec3i(0, y, z))),
        band_at(voxel_beside(node, vec3i(1, y, z))),
        band_at(voxel_beside(node, vec3i(2, y, z))),
    );
}

// From a node's middle to the point of the voxel at `place`.
fn way_by_voxel(node: vec3i, place: vec3i, key: u32) -> vec3f {
    return vec3f(voxel_beside(node, place) - 2 * node) - 0.5 + band_way(key);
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
        let place = vec3i(corner, corner >> 1u, corner >> 2u) & vec3i(1);
        let key = band_at(voxel_beside(node, place));
        let along = way_by_voxel(node, place, key) - way;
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
            let keys = band_row(node, y, z);
            if all(keys == vec4u(BAND_EMPTY)) {
                continue;
            }
            for (var x = -1; x <= 2; x++) {
                let way = way_by_voxel(node, vec3i(x, y, z), keys[x + 1]);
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
    // Each call is compiled for its own constant. Only an apron brings far points.
    if params.apron == 0 {
        next_nodes[node_index(node)] = best_of_jumps(node, false);
    } else {
        next_nodes[node_index(node)] = best_of_jumps(node, true);
    }
}

fn best_of_jumps(node: vec3i, may_be_far: bool) -> vec2u {
    var best = NO_POINT;
    var least = 1e30;
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                let packed = nodes[node_index(node + vec3i(x, y, z) * params.jump)];
                let way = way_to_point(node, packed, may_be_far);
                let squared = dot(way, way);
                best = select(best, packed, squared < least);
                least = min(least, squared);
            }
        }
    }
    return best;
}

// Lowers the squared distances of a node's two layers of voxels to those of a point, which is given
// from the node's middle. This is |way ∓ 0.5|² on each axis, expanded so that they share the squares.
fn nearer_voxels(least: array<vec4f, 2>, way: vec3f) -> array<vec4f, 2> {
    let layer = dot(way, way) + 0.75 + vec2f(way.x, -way.x).xyxy + vec2f(way.y, -way.y).xxyy;
    return array(min(least[0], layer + way.z), min(least[1], layer - way.z));
}

// One thread for the eight voxels of a node. Those outside the band take the nearest among the
// points of the 27 nodes around and, just outside it, of the 64 voxels around: in a hollow, every
// node may have chosen another wall.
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
                least = nearer_voxels(least, way_to_point(node, nodes[node_index(node + vec3i(x, y, z))], true));
            }
        }
    }
    let is_beside_band = any(min(least[0], least[1]) < vec4f(BESIDE_BAND * BESIDE_BAND));
    for (var z = select(3, -1, is_beside_band); z <= 2; z++) {
        for (var y = -1; y <= 2; y++) {
            let keys = band_row(node, y, z);
            for (var x = -1; x <= 2; x++) {
                if keys[x + 1] != BAND_EMPTY {
                    least = nearer_voxels(least, way_by_voxel(node, vec3i(x, y, z), keys[x + 1]));
                }
            }
        }
    }
    let size = params.end - params.low;
    let first = 2 * node - params.low;
    var insides = 0u;
    if params.is_signed != 0u {
        for (var row = 0; row < 4; row++) {
            let yz = min(first.yz + vec2i(row & 1, row >> 1u), size.yz - 1);
            let word = inside[(yz.y * size.y + yz.x) * ((size.x + 31) >> 5u) + (first.x >> 5u)];
            insides |= ((word >> (u32(first.x) & 31u)) & 3u) << u32(2 * row);
        }
    }
    for (var corner = 0u; corner < 8u; corner++) {
        let local = first + vec3i(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u));
        if all(local < size) {
            let key = band_at(params.low + local);
            let far = max(sqrt(max(least[corner >> 2u][corner & 3u], 0.0)), BAND_RADIUS);
            let gap = select(band_distance(key), far, key == BAND_EMPTY);
            let beside = (insides >> (corner ^ 1u)) | (insides >> (corner ^ 2u)) | (insides >> (corner ^ 4u));
            let signed = signed_gap(gap, insides >> corner, beside & params.is_closed);
            distances[(local.z * size.y + local.y) * size.x + local.x] = signed * params.voxel_size - params.half_thickness;
        }
    }
}
