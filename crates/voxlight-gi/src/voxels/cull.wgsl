// Lists the clusters of triangles that touch dirty bricks.

struct CulledClusters {
    // Frames count in turn, so that each can reset the other's counter.
    counts: array<atomic<u32>, 4>,
    // The instance, its cluster, and a bit for each level to voxelize it in.
    clusters: array<vec4u>,
}

var<storage, read_write> culled: CulledClusters;
var<storage, read_write> listed_fragments: ListedFragments;

@compute @workgroup_size(CULL_THREADS)
fn cull_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * CULL_THREADS + lane;
    if slot == 0u {
        atomicStore(&culled.counts[1u - params.turn], 0u);
        listed_fragments.counts = vec4u();
        listed_fragments.walk_instead = vec4u();
    }
    if slot >= params.cluster_slots || placed_clusters[slot].x == 0u {
        return;
    }
    let placed = placed_clusters[slot].xy;
    let box = cluster_box(placed.x, placed.y, clipmap.reference);
    var levels = 0u;
    for (var rest = params.levels; rest != 0u; rest &= rest - 1u) {
        let level = firstTrailingBit(rest);
        if may_block_dirty_links(level, node_point(level, box.least), node_point(level, box.greatest)) {
            levels |= 1u << level;
        }
    }
    if levels != 0u {
        culled.clusters[atomicAdd(&culled.counts[params.turn], 1u)] = vec4u(placed, levels, 0u);
    }
}
