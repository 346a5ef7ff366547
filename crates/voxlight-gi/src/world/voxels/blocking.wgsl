// Blocks links, in any order.

import crate::world::voxels::RECORDS;

// Half cells, word by word.
var<storage, read_write> cells: array<array<atomic<u32>, 4>>;

fn block_links(address: u32, links: Links, has_edge: bool) {
    if has_edge {
        atomicOr(&cells[2u * address][3], CELL_HAS_EDGE);
        atomicOr(&cells[2u * address + 1u][3], CELL_HAS_EDGE);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        if links.low[axis] != 0u {
            atomicOr(&cells[2u * address][axis], links.low[axis]);
        }
        if links.high[axis] != 0u {
            atomicOr(&cells[2u * address + 1u][axis], links.high[axis]);
        }
    }
}
