// The first walk over the triangles: it blocks links.

// `Cell`, word by word.
var<storage, read_write> cells: array<array<atomic<u32>, 8>>;

fn store_crossings(address: u32, crossings: Crossings) {
    for (var axis = 0u; axis < 3u; axis++) {
        let links = cell_links(crossings.links, axis);
        if links.x != 0u {
            atomicOr(&cells[address][2u * axis], links.x);
        }
        if links.y != 0u {
            atomicOr(&cells[address][2u * axis + 1u], links.y);
        }
    }
}
