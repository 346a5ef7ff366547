// Blocks the links that triangles cross.

var<storage, read_write> listed_fragments: ListedFragments;

@compute @workgroup_size(FRAGMENT_THREADS)
fn link_fragments(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * FRAGMENT_THREADS + lane;
    if is_listed(slot, listed_fragments.header[0].x) {
        let address = listed_fragments.items[slot].cell;
        make_current(listed_fragments.items[slot].item);
        let links = without_holes(cell_place(address), crossed_links(cell_place(address)));
        listed_fragments.items[slot].links = links;
        block_links(address, links);
    }
}

fn store_crossings(cell: vec3i, links: Links) {
    block_links(cell_address(current.level, cell), links);
}
