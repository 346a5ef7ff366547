// Which parts of the clipmap this frame voxelizes.

import crate::world::clipmap::BATCH;
import crate::world::voxels::RECORDS;
import voxlight_plan::FOLD;
import struct self::VoxelizeParams;

var<uniform> params: VoxelizeParams;

// Lines this close to a triangle, in voxels, cross it, so none slips between two that share an edge.
const SEAM = 1.0 / 512.0;

// The farthest that a twin lies from its link, in voxels.
const TWIN_REACH = 0.5;

fn cell_is_dirty(address: u32) -> bool {
    return has_part(dirty_cells_at(address / BRICK_CELLS, params.brick_count), address % BRICK_CELLS);
}

// The cells of a brick from `first` to `last`, which count from its own first and may lie outside it.
fn cells_between(first: vec3i, last: vec3i) -> vec2u {
    let low = vec3u(max(first, vec3i()));
    let high = vec3u(min(last, vec3i(3)));
    let layer = ((2u << high.x) - (1u << low.x)) * (0x1111u & ((16u << (4u * high.y)) - (1u << (4u * low.y))));
    let layers = select(vec4u(), vec4u(layer), (vec4u(0u, 1u, 2u, 3u) >= low.zzzz) & (vec4u(0u, 1u, 2u, 3u) <= high.zzzz));
    return layers.xz | (layers.yw << vec2u(16u));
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

// Whether something in this box, in node coordinates, may meet a link or twin of a dirty cell.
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
                let brick = first_brick + vec3i(x, y, z);
                let touched = cells_between(vec3i(first) - 4 * brick, vec3i(last) - 4 * brick);
                if any_part(touched & dirty_cells_at(brick_address(level, brick), params.brick_count)) {
                    return true;
                }
            }
        }
    }
    return false;
}
