// Walks the culled triangles, and calls the importer's `visit_cell(item, cell)` for each dirty
// cell that one overlaps.

import self::CURRENT;
import voxlight_voxel::WALK;
import struct crate::world::voxels::ClusterCounts;
import struct crate::world::voxels::CulledCluster;

struct CulledClusters {
    counts: ClusterCounts,
    clusters: array<CulledCluster>,
}

var<storage> culled: CulledClusters;

// Twins reach below their cell but not above it, so cells are grown by half of that and moved by half.
fn walk_rules() -> WalkRules {
    return WalkRules(0u, false, 0.25 * (SEAM + 0.5 * TWIN_REACH), 1.5, 0.5);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    make_current(item);
    let cells = 0.25 * current.corners;
    let shift = 0.25 * 0.5 * TWIN_REACH;
    return WalkTriangle(cells[0] + shift, cells[1] + shift, cells[2] + shift, params.dirty[current.level].first.xyz, params.dirty[current.level].last.xyz);
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, cell: vec3i, count: u32) {
    if cell_is_dirty(cell_address(current.level, cell)) && dot(current.normal, current.normal) > 1e-20 {
        visit_cell(item, cell);
    }
}

const NO_ITEM = 0xffffffffu;

// One triangle of a culled cluster. Its x is `NO_ITEM` if the cluster has no such triangle in this level.
fn culled_item(slot: u32, lane: u32, level: u32) -> vec2u {
    let cluster = culled.clusters[slot];
    let triangle = cluster.cluster * CLUSTER_TRIANGLES + lane;
    let exists = ((cluster.levels >> level) & 1u) != 0u && triangle < instance_triangle_count(cluster.instance);
    return vec2u(select(NO_ITEM, (cluster.instance << 4u) | level, exists), triangle);
}

// Of the triangle that was last loaded.
fn may_block_current() -> bool {
    let corners = current.corners;
    return may_block_dirty_links(current.level, min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
}
