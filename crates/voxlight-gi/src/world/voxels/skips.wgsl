// For each empty brick and each octant of directions, finds the largest empty cube of bricks that
// starts there. Unlike a distance field, it lets a ray leap away from a surface just behind it.

import self::DIRTY;
import const self::SKIP_THREADS;

var<storage> occupied_bricks: array<u32>;
var<storage, read_write> bricks: array<Brick>;

var<workgroup> octant_skips: array<u32, SKIP_THREADS>;

// A cube's side is at most this, which bounds the search and fits four bits.
const MAX_SKIP = 8;

// How many bricks in a row are empty from `brick` on, along x.
fn empty_run(level: u32, brick: vec3i, rising: bool) -> i32 {
    let side = 1u << clipmap.brick_bits;
    let first = brick_address(level, vec3i(0, brick.yz));
    let row = (occupied_bricks[first / 32u] >> (first % 32u)) & (~0u >> (32u - side));
    let x = u32(brick.x) & (side - 1u);
    // Storage wraps, so rotate the row to put `brick` first, or last.
    let turn = select((x + 1u) & (side - 1u), x, rising);
    let turned = (row >> turn) | ((row << 1u) << (side - 1u - turn));
    return i32(select(countLeadingZeros(turned << (32u - side)), countTrailingZeros(turned), rising));
}

@compute @workgroup_size(SKIP_THREADS)
fn find_skips(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let address = (folded_group(group) * SKIP_THREADS + lane) / 8u;
    let level = cell_level(address * BRICK_CELLS);
    let wanted = level <= clipmap.coarsest && ((params.levels >> level) & 1u) != 0u;
    if wanted {
        let brick = cell_place(address * BRICK_CELLS) >> vec3u(2u);
        let rising = (vec3u(lane) & vec3u(1u, 2u, 4u)) != vec3u();
        let step = select(vec3i(-1), vec3i(1), rising);
        // Cubes stay within the level.
        let inside = brick - (clipmap.levels[level].low >> vec3u(4u));
        let room = select(inside + 1, (1 << clipmap.brick_bits) - inside, rising);
        var limit = min(min(room.x, room.y), min(room.z, MAX_SKIP));
        var side = 0;
        while side < limit {
            for (var i = 0; i <= side; i++) {
                let one = empty_run(level, brick + step * vec3i(0, side, i), rising.x);
                limit = min(limit, min(one, empty_run(level, brick + step * vec3i(0, i, side), rising.x)));
            }
            side += i32(side < limit);
        }
        octant_skips[lane] = u32(side) << (4u * (lane % 8u));
    }
    workgroupBarrier();
    if wanted && lane % 8u == 0u {
        var skips = 0u;
        for (var octant = 0u; octant < 8u; octant++) {
            skips |= octant_skips[lane + octant];
        }
        bricks[address].skips = skips;
    }
}
