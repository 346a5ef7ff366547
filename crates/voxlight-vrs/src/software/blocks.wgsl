// A word for each block of 4 × 4 pixels: a bit for each pixel that is a sample, row by row; then the
// code of its cells' rate; then a bit for each 2 × 2 quad that holds an edge and is at full rate;
// then the number of samples before it in its patch.
//
// Values are packed: each patch of 16 × 16 texels holds its samples from its start, so that coarse
// patches touch little memory. A patch at full rate comes out in place.

import crate::rate::RATE;
import const self::BLOCK;

const BLOCK_RATE_SHIFT = 16u;
const BLOCK_EDGES_SHIFT = 20u;
const BLOCK_RANK_SHIFT = 24u;
const PATCH = 16u;
// The rank of each block in a patch that overhangs the picture, whose samples stay in place.
const UNPACKED = 255u;

// Pixels that are interpolated between the same four corners: `origin + size * (0 or 1, 0 or 1)`.
// Each corner that a pixel of the cell gives weight to is a sample, on the same surface.
struct Cell {
    origin: vec2u,
    size: vec2u,
}

fn z_curve(index: u32) -> vec2u {
    var bits = vec2u(index, index >> 1u) & vec2u(0x55u);
    bits = (bits | (bits >> vec2u(1u))) & vec2u(0x33u);
    return (bits | (bits >> vec2u(2u))) & vec2u(0x0fu);
}

fn pixel_in_block(bit: u32) -> vec2u {
    return vec2u(bit, bit / BLOCK) % BLOCK;
}

fn samples_before(block: u32, bit: u32) -> u32 {
    return countOneBits(block & ((1u << bit) - 1u));
}

fn packed_texel(block: u32, pixel: vec2u) -> vec2u {
    let first = block >> BLOCK_RANK_SHIFT;
    let rank = first + samples_before(block, pixel.x % BLOCK + BLOCK * (pixel.y % BLOCK));
    let packed_block = z_curve((rank >> 4u) & 15u);
    return select(pixel / PATCH * PATCH + packed_block * BLOCK + pixel_in_block(rank), pixel, first == UNPACKED);
}

fn block_has_sample(block: u32, pixel: vec2u) -> bool {
    return extractBits(block, pixel.x % BLOCK + BLOCK * (pixel.y % BLOCK), 1u) != 0u;
}

fn block_rate(block: u32, pixel: vec2u) -> u32 {
    let quad = (pixel % BLOCK) / 2u;
    let has_edge = extractBits(block, BLOCK_EDGES_SHIFT + quad.x + 2u * quad.y, 1u) != 0u;
    return select(extractBits(block, BLOCK_RATE_SHIFT, 4u), 0u, has_edge);
}

fn block_cell(block: u32, pixel: vec2u) -> Cell {
    let size = rate_size(block_rate(block, pixel));
    return Cell(pixel & ~(size - 1u), size);
}

fn block_at(blocks: texture_2d<u32>, pixel: vec2u) -> u32 {
    return textureLoad(blocks, pixel / BLOCK, 0).x;
}
