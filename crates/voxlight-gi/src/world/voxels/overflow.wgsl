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

// One thread's part of a triangle, as `walk_share` takes it.
struct Share {
    item: vec2u,
    lane: u32,
    bits: u32,
}

fn listed_lanes(least_team: u32) -> u32 {
    var lanes = 0u;
    for (var team = least_team; team < WALK_TEAMS; team++) {
        lanes += walk_team_lanes(team);
    }
    return lanes;
}

// The largest teams come first.
fn listed_share(index: u32) -> Share {
    var team = WALK_TEAMS - 1u;
    var lane = index;
    for (; team > 0u && lane >= walk_team_lanes(team); team--) {
        lane -= walk_team_lanes(team);
    }
    let bits = walk_team_bits(team);
    return Share(walk_team_item(team, lane), lane & ((1u << bits) - 1u), bits);
}

fn may_be_unlisted(extent: WalkExtent, least_team: u32) -> bool {
    let runs = extent.runs - ROUNDING_MARGIN * (1.0 + 0.02 * extent.runs);
    return runs <= walk_rules().own_runs || walk_wanted_team(runs) < least_team;
}

// The first row of workgroups takes the list, and each of the others a level's small triangles. They
// share one loop and one walk, since FXC takes minutes over two.
@compute @workgroup_size(WALK_THREADS)
fn walk_overflow(@builtin(global_invocation_id) thread: vec3u) {
    let least_team = least_complete_team();
    let takes_list = thread.y == 0u;
    let count = select(culled.counts.by_turn[params.turn] * CLUSTER_TRIANGLES, listed_lanes(least_team), takes_list);
    for (var index = thread.x; index < count; index += WALK_GROUPS * WALK_THREADS) {
        var share = Share(vec2u(), 0u, 0u);
        if takes_list {
            share = listed_share(index);
        } else {
            share.item = culled_item(index / CLUSTER_TRIANGLES, index % CLUSTER_TRIANGLES, thread.y - 1u);
        }
        if share.item.x != NO_ITEM {
            let triangle = walk_load(share.item);
            let extent = walk_extent(triangle);
            if takes_list || (may_block_current() && may_be_unlisted(extent, least_team)) {
                walk_share(share.item, triangle, extent, share.lane, share.bits);
            }
        }
    }
}
