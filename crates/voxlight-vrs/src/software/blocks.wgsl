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

fn is_sample(blocks: texture_2d<u32>, pixel: vec2u) -> bool {
    return block_has_sample(textureLoad(blocks, pixel / BLOCK, 0).x, pixel);
}

fn cell_at(blocks: texture_2d<u32>, pixel: vec2u) -> Cell {
    return block_cell(textureLoad(blocks, pixel / BLOCK, 0).x, pixel);
}

// The nearest corner of a pixel's cell: a sample on the same surface.
fn sample_for(blocks: texture_2d<u32>, pixel: vec2u) -> vec2u {
    let cell = cell_at(blocks, pixel);
    return cell.origin + select(vec2u(), cell.size, 2u * (pixel - cell.origin) > cell.size);
}

// The value at any pixel, from a texture that has been written at the samples.
fn reconstructed(blocks: texture_2d<u32>, sparse: texture_2d<f32>, pixel: vec2u) -> vec4f {
    let block = textureLoad(blocks, pixel / BLOCK, 0).x;
    if block_has_sample(block, pixel) {
        return textureLoad(sparse, pixel, 0);
    }
    let cell = block_cell(block, pixel);
    let share = vec2f(pixel - cell.origin) / vec2f(cell.size);
    // A corner with no weight may not have been written.
    let near = cell.origin;
    let far = select(near, near + cell.size, pixel > near);
    let top = mix(textureLoad(sparse, near, 0), textureLoad(sparse, vec2u(far.x, near.y), 0), share.x);
    let bottom = mix(textureLoad(sparse, vec2u(near.x, far.y), 0), textureLoad(sparse, far, 0), share.x);
    return mix(top, bottom, share.y);
}
