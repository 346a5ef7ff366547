// The first walk over the triangles: it blocks links.

fn store_crossings(cell: vec3i, links: Links) {
    block_links(cell_address(current.level, cell), links);
}
