// Lists fragments: pairs of a triangle and a cell that it overlaps. Links and paint then take one
// thread for each, which balances far better than walking twice.

struct Fragments {
    count: atomic<u32>,
    // Zero, unless the list overflows. They then dispatch `walk_again`.
    walk_instead: vec3u,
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
        fragments.walk_instead = vec3u(WALK_GROUPS, firstLeadingBit(params.levels) + 2u, 1u);
    }
}

fn take_triangle(item: vec2u, triangle: WalkTriangle) {
    walk_triangle(item, triangle);
}

// A fixed number of workgroups stride over the clusters, a row of them for each level.
@compute @workgroup_size(CLUSTER_TRIANGLES)
fn walk_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    walk_culled(group.x, params.cluster_groups, lane, group.y);
}
