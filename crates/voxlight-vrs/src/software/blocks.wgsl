// A word for each block of 4 × 4 pixels: a bit for each pixel that is a sample, row by row; then the
// code of its cells' rate; then a bit for each 2 × 2 quad that holds an edge and is at full rate.

const BLOCK_RATE_SHIFT = 16u;
const BLOCK_EDGES_SHIFT = 20u;

// Pixels that are interpolated between the same four corners: `origin + size * (0 or 1, 0 or 1)`.
// Each corner that a pixel of the cell gives weight to is a sample, on the same surface.
struct Cell {
    origin: vec2u,
    size: vec2u,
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
