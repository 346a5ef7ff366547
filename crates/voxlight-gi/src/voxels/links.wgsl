// The first walk over the triangles: it blocks links.

// Half cells, word by word.
var<storage, read_write> cells: array<array<atomic<u32>, 4>>;

fn store_crossings(cell: vec3i, links: Links) {
    let address = cell_address(current.level, cell);
    for (var axis = 0u; axis < 3u; axis++) {
        if links.low[axis] != 0u {
            atomicOr(&cells[2u * address][axis], links.low[axis]);
        }
        if links.high[axis] != 0u {
            atomicOr(&cells[2u * address + 1u][axis], links.high[axis]);
        }
    }
}
