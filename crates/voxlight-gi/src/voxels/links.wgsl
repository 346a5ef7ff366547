// Blocks the links that triangles cross.

fn store_crossings(cell: vec3i, links: Links) {
    block_links(cell_address(current.level, cell), links);
}
