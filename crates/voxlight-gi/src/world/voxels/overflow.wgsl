// Visits the cells once more, if there were too many fragments to list. It is one dispatch, since every
// frame pays for it: so it reuses the list of large triangles.
//
// Two kernels may round a triangle's size differently. The importer defines `ROUNDING_MARGIN`, by which
// it would rather visit one twice than miss it.

import self::CLUSTERS;

// The list has every triangle that wanted this team or a larger one.
fn least_complete_team() -> u32 {
    var team = 0u;
    while team < WALK_TEAMS && walk_filled_list.counts[team] > (walk_filled_list.capacity.x >> team) {
        team++;
    }
    return team;
}

fn take_triangle(item: vec2u, triangle: WalkTriangle) {
    let extent = walk_extent(triangle);
    let runs = extent.runs - ROUNDING_MARGIN * (1.0 + 0.02 * extent.runs);
    if runs <= walk_rules().own_runs || walk_wanted_team(runs) < least_complete_team() {
        walk_share(item, triangle, extent, 0u, 0u);
    }
}

// The first row of workgroups takes the list, and each of the others a level's small triangles.
@compute @workgroup_size(WALK_THREADS)
fn walk_overflow(@builtin(global_invocation_id) thread: vec3u) {
    if thread.y == 0u {
        walk_teams(thread.x, least_complete_team());
    } else {
        walk_culled(thread.x / CLUSTER_TRIANGLES, WALK_GROUPS * WALK_THREADS / CLUSTER_TRIANGLES, thread.x % CLUSTER_TRIANGLES, thread.y - 1u);
    }
}
