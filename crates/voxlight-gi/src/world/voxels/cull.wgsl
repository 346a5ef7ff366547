// Lists the clusters of triangles that touch dirty cells.

import self::FRAGMENT;
import const self::CULL_THREADS;
import struct crate::world::voxels::CulledCluster;
import atomic struct crate::world::voxels::ClusterCounts;

struct CulledClusters {
    counts: AtomicClusterCounts,
    clusters: array<CulledCluster>,
}

var<storage, read_write> culled: CulledClusters;
var<storage, read_write> fragments: ListedFragments;

@compute @workgroup_size(CULL_THREADS)
fn cull_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * CULL_THREADS + lane;
    if slot == 0u {
        atomicStore(&culled.counts.by_turn[1u - params.turn], 0u);
        fragments.counts = FragmentCounts();
    }
    if slot >= params.cluster_slots || placed_clusters[slot].is_occupied == 0u {
        return;
    }
    let placed = placed_clusters[slot];
    let box = cluster_box(placed.instance, placed.cluster, clipmap.reference);
    var levels = 0u;
    for (var rest = params.levels; rest != 0u; rest &= rest - 1u) {
        let level = firstTrailingBit(rest);
        if may_block_dirty_links(level, node_point(level, box.least), node_point(level, box.greatest)) {
            levels |= 1u << level;
        }
    }
    if levels != 0u {
        culled.clusters[atomicAdd(&culled.counts.by_turn[params.turn], 1u)] = CulledCluster(placed.instance, placed.cluster, levels, 0u);
    }
}
