// The bricks that have cells to voxelize in this frame.

import struct self::DirtyBrick;

// Their list, and then its index. They are one buffer, since kernels can bind no more.
var<storage> dirty_bricks: array<vec4u>;

fn dirty_brick(slot: u32) -> DirtyBrick {
    let words = dirty_bricks[slot];
    return DirtyBrick(words.xy, words.z, words.w);
}

// The dirty cells of any brick, when `listed` bricks have some.
fn dirty_cells_at(address: u32, listed: u32) -> vec2u {
    let run = dirty_bricks[listed + address / 32u].xy;
    let bit = 1u << (address % 32u);
    if (run.x & bit) == 0u {
        return vec2u();
    }
    return dirty_brick(run.y + countOneBits(run.x & (bit - 1u))).cells;
}
