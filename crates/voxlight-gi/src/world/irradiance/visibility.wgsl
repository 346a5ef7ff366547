// Finds which of its brick's eight probes each cell can see, so that light is never interpolated
// through a wall. The lines stay in the brick, so only dirty bricks need it.

import crate::world::clipmap::BATCH;
import crate::world::trace::RAY;
import self::GRID;

var<storage, read_write> grid_visibility: array<u32>;
var<storage, read_write> grid_light: array<vec4f>;

// Each thread takes two corners of one cell.
var<workgroup> seen_pairs: array<u32, 4u * BRICK_CELLS>;

@compute @workgroup_size(4u * BRICK_CELLS)
fn find_grid_visibility(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let dirty = dirty_brick(min(folded_group(group), params.dirty_bricks - 1u));
    let brick = dirty.address;
    let wanted = folded_group(group) < params.dirty_bricks;
    if wanted && dirty.is_entering != 0u && lane < 6u {
        grid_light[6u * brick + lane] = vec4f();
    }
    var seen = 3u;
    if wanted && any_part(bricks[brick].xy) {
        let level = cell_level(brick * BRICK_CELLS);
        let cell = cell_place(brick * BRICK_CELLS + lane / 4u);
        for (var i = 0u; i < 2u; i++) {
            let corner = 16 * ((cell >> vec3u(2u)) + corner_offset(2u * (lane % 4u) + i));
            let hit = trace_ray(RayStart(vec3f(4 * cell) + 2.5, level), world_point(level, vec3f(corner) + 0.5));
            seen ^= u32(hit.blocked) << i;
        }
    }
    seen_pairs[lane] = seen << (2u * (lane % 16u));
    workgroupBarrier();
    if wanted && lane % 16u == 0u {
        var word = 0u;
        for (var i = 0u; i < 16u; i++) {
            word |= seen_pairs[lane + i];
        }
        grid_visibility[brick * (BRICK_CELLS / 4u) + lane / 16u] = word;
    }
}
