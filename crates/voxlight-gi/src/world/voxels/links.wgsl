// Blocks the links that triangles cross.

import self::BLOCKING;
import self::CROSSINGS;
import self::POOL;

var<storage, read_write> fragments: ListedFragments;

@compute @workgroup_size(FRAGMENT_THREADS)
fn link_fragments(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * FRAGMENT_THREADS + lane;
    if slot == 0u {
        release_surfels();
    }
    if slot < listed_count(fragments.counts.listed) {
        let address = fragments.items[slot].cell;
        make_current(fragments.items[slot].item);
        let crossed = blocked_in(cell_place(address));
        fragments.items[slot].links = array(axis_links(crossed.links, 0u), axis_links(crossed.links, 1u), axis_links(crossed.links, 2u));
        block_links(address, crossed.links, crossed.has_edge);
    }
}

// A missed triangle would leak, and a link can be blocked twice. One cell can round to eight.
const ROUNDING_MARGIN = 7.0;

fn visit_cell(item: vec2u, cell: vec3i) {
    let crossed = blocked_in(cell);
    block_links(cell_address(current.level, cell), crossed.links, crossed.has_edge);
}
