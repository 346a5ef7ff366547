// Lists fragments: pairs of a triangle and a cell that it overlaps. Links and attributes then take one
// thread for each, which balances far better than walking twice.

import self::CLUSTERS;
import self::FRAGMENT;
import atomic struct crate::world::voxels::FragmentCounts;

struct Fragments {
    counts: AtomicFragmentCounts,
    items: array<Fragment>,
}

var<storage, read_write> fragments: Fragments;

fn visit_cell(item: vec2u, cell: vec3i) {
    let slot = atomicAdd(&fragments.counts.listed, 1u);
    if slot < params.fragment_capacity {
        fragments.items[slot].item = item;
        fragments.items[slot].cell = cell_address(current.level, cell);
    } else if slot == params.fragment_capacity {
        atomicStore(&fragments.counts.overflow_groups[0], WALK_GROUPS);
        atomicStore(&fragments.counts.overflow_groups[1], firstLeadingBit(params.levels) + 2u);
        atomicStore(&fragments.counts.overflow_groups[2], 1u);
    }
}

@compute @workgroup_size(CLUSTER_TRIANGLES)
fn walk_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var slot = group.x; slot < culled.counts.by_turn[params.turn]; slot += params.cluster_groups) {
        let item = culled_item(slot, lane, group.y);
        if item.x != NO_ITEM {
            let triangle = walk_load(item);
            if may_block_current() {
                walk_triangle(item, triangle);
            }
        }
    }
}
