// For each empty brick and each octant of directions, finds the largest empty cube of bricks that
// starts there. Unlike a distance field, it lets a ray leap away from a surface just behind it. For
// the other bricks, finds the empty margins around what they hold, which for a wall are most of them.

import self::DIRTY;
import const self::SKIP_THREADS;

var<storage> occupied_bricks: array<u32>;
var<storage> cells: array<vec4u>;
var<storage, read_write> bricks: array<Brick>;

// x: an octant's skip. yzw: the `linked_layers` of an eighth of the cells.
var<workgroup> eighths: array<vec4u, SKIP_THREADS>;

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

fn empty_cube_side(address: u32, level: u32, octant: u32) -> u32 {
    let brick = cell_place(address * BRICK_CELLS) >> vec3u(2u);
    let rising = (vec3u(octant) & vec3u(1u, 2u, 4u)) != vec3u();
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
    return u32(side);
}

// On each axis, a bit for each of the brick's layers in which a cell has a node with a blocked link.
fn linked_layers(address: u32, cell: u32) -> vec3u {
    let index = 2u * (address * BRICK_CELLS + cell);
    let nodes = linked_nodes(Links(cells[index].xyz, cells[index + 1u].xyz));
    let flat = vec4u(nodes.x | nodes.y);
    let x = (flat & (vec4u(0x11111111u) << vec4u(0u, 1u, 2u, 3u))) != vec4u();
    let y = (flat & (vec4u(0x000f000fu) << vec4u(0u, 4u, 8u, 12u))) != vec4u();
    let z = (nodes.xxyy & vec4u(0xffffu, 0xffff0000u, 0xffffu, 0xffff0000u)) != vec4u();
    const BITS = vec4u(1u, 2u, 4u, 8u);
    return vec3u(dot(vec4u(x), BITS), dot(vec4u(y), BITS), dot(vec4u(z), BITS)) << vec3u(4 * part_place(cell));
}

fn margins_around(layers: vec3u) -> u32 {
    let margins = countTrailingZeros(layers) + 32u * (countLeadingZeros(layers) - 16u);
    return select(0u, dot(margins, vec3u(1u, 1u << 10u, 1u << 20u)), layers.x != 0u);
}

// A brick has eight threads.
@compute @workgroup_size(SKIP_THREADS)
fn find_skips(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let address = (folded_group(group) * SKIP_THREADS + lane) / 8u;
    let level = cell_level(address * BRICK_CELLS);
    let wanted = level <= clipmap.coarsest && ((params.levels >> level) & 1u) != 0u;
    let is_dirty = any_part(dirty_cells_at(address, params.brick_count));
    var eighth = vec4u();
    if wanted {
        eighth.x = empty_cube_side(address, level, lane % 8u) << (4u * (lane % 8u));
    }
    if is_dirty && eighth.x == 0u {
        for (var cell = lane % 8u; cell < BRICK_CELLS; cell += 8u) {
            eighth |= vec4u(0u, linked_layers(address, cell));
        }
    }
    eighths[lane] = eighth;
    workgroupBarrier();
    if lane % 8u != 0u {
        return;
    }
    for (var other = 1u; other < 8u; other++) {
        eighth |= eighths[lane + other];
    }
    if wanted {
        bricks[address].skips = eighth.x;
    }
    if is_dirty {
        bricks[address].margins = margins_around(eighth.yzw);
    }
}
