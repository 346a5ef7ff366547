// Blocks the links that triangles cross.

var<storage, read_write> listed_fragments: ListedFragments;

@compute @workgroup_size(FRAGMENT_THREADS)
fn link_fragments(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * FRAGMENT_THREADS + lane;
    if slot == 0u {
        release_surfels();
    }
    if slot < listed_count(listed_fragments.counts) {
        let address = listed_fragments.items[slot].cell;
        make_current(listed_fragments.items[slot].item);
        let links = blocked_in(cell_place(address));
        listed_fragments.items[slot].low = links.low;
        listed_fragments.items[slot].high = links.high;
        block_links(address, links);
    }
}

// A missed triangle would leak, and a link can be blocked twice. One cell can round to eight.
const DOUBTFUL_RUNS = 7.0;

fn visit_cell(item: vec2u, cell: vec3i) {
    block_links(cell_address(current.level, cell), blocked_in(cell));
}
