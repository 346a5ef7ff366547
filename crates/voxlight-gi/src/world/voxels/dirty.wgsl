// Which parts of the clipmap this frame voxelizes.

import crate::world::voxels::RECORDS;
import voxlight_plan::FOLD;
import struct self::VoxelizeParams;

var<uniform> params: VoxelizeParams;
var<storage> dirty_bits: array<u32>;

// Lines this close to a triangle, in voxels, cross it, so none slips between two that share an edge.
const SEAM = 1.0 / 512.0;

// The farthest that a twin lies from its link, in voxels.
const TWIN_REACH = 0.5;

fn address_is_dirty(address: u32) -> bool {
    return ((dirty_bits[address / 32u] >> (address % 32u)) & 1u) != 0u;
}

fn brick_is_dirty(level: u32, brick: vec3i) -> bool {
    return address_is_dirty(brick_address(level, brick));
}

// Coordinates in which nodes are whole numbers, and cell c spans 4c to 4c + 4.
fn node_point(level: u32, position: vec3f) -> vec3f {
    return level_point(level, position) - 0.5;
}

// A link lies on whole numbers in two of the axes, and a twin on one and that row's offset. Most small
// triangles miss both.
fn may_meet_lines(least: vec3f, greatest: vec3f) -> bool {
    let rows = ceil(least);
    let spans = rows <= greatest;
    if dot(vec3u(spans), vec3u(1u)) != 1u || any(rows + 1.0 <= greatest) {
        return any(spans);
    }
    let offset = twin_offsets(vec4i(i32(dot(rows, vec3f(spans))))).x;
    return any((ceil(least - offset) <= greatest - offset) & !spans);
}

// Whether something in this box, in node coordinates, may meet a link or twin of a dirty brick.
fn may_block_dirty_links(level: u32, least: vec3f, greatest: vec3f) -> bool {
    let dirty = params.dirty[level];
    let first = max(floor(0.25 * (least - SEAM)), vec3f(dirty.first.xyz));
    let last = min(floor(0.25 * (greatest + SEAM + TWIN_REACH)), vec3f(dirty.last.xyz));
    if !all(first <= last) || !may_meet_lines(least - SEAM, greatest + SEAM) {
        return false;
    }
    let first_brick = vec3i(first) >> vec3u(2u);
    let size = (vec3i(last) >> vec3u(2u)) - first_brick + 1;
    // Larger boxes are not worth searching.
    if size.x * size.y * size.z > 27 {
        return true;
    }
    for (var z = 0; z < size.z; z++) {
        for (var y = 0; y < size.y; y++) {
            for (var x = 0; x < size.x; x++) {
                if brick_is_dirty(level, first_brick + vec3i(x, y, z)) {
                    return true;
                }
            }
        }
    }
    return false;
}
