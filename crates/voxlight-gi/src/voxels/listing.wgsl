// Lists fragments: pairs of a triangle and a cell that it overlaps. Links and paint then take one
// thread for each, which balances far better than walking twice.

struct Fragments {
    count: atomic<u32>,
    // Zero, unless the list overflows. They then dispatch walks that do the work as they go.
    clusters_instead: vec3u,
    large_instead: vec3u,
    padding: u32,
    items: array<Fragment>,
}

var<storage, read_write> fragments: Fragments;

fn visit_cell(item: vec2u, cell: vec3i) {
    let slot = atomicAdd(&fragments.count, 1u);
    if slot < params.fragment_capacity {
        fragments.items[slot].item = item;
        fragments.items[slot].cell = cell_address(current.level, cell);
    } else if slot == params.fragment_capacity {
        fragments.clusters_instead = vec3u(params.cluster_groups, firstLeadingBit(params.levels) + 1u, 1u);
        fragments.large_instead = vec3u(WALK_GROUPS, 1u, 1u);
    }
}
