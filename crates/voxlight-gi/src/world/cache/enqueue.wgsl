// Queues the surfels that are most overdue, up to the budget.

import self::QUEUE;
import const self::PRIORITIES;
import const self::SURFEL_THREADS;

var<storage> radiance_cache: array<CachedLight>;
// A thread takes four, as it has little to do for each.
var<storage> surfel_status: array<vec4u>;

var<workgroup> due: array<u32, PRIORITIES>;
var<workgroup> group_queued: atomic<u32>;
var<workgroup> group_start: u32;
// The least rank that gets a turn.
var<workgroup> least_priority: u32;
var<workgroup> lots_drawn: u32;

// Takes whole priorities from the top, and draws lots in the first that does not fit. So the choice
// does not depend on the order of threads.
fn find_least_rank() {
    var left = params.budget;
    var priority = PRIORITIES - 1u;
    for (; priority > 1u && due[priority] <= left; priority--) {
        left -= due[priority];
    }
    least_priority = priority;
    lots_drawn = u32(65536.0 * min(f32(left) / f32(max(due[priority], 1u)), 2.0));
}

// A bit for each of four ranks that gets a turn.
fn chosen_among(ranks: vec4u) -> u32 {
    var chosen = 0u;
    for (var i = 0u; i < 4u; i++) {
        let rank = unpack_rank(ranks[i]);
        chosen |= u32(rank.priority > least_priority || (rank.priority == least_priority && rank.lot < lots_drawn)) << i;
    }
    return chosen;
}

@compute @workgroup_size(SURFEL_THREADS)
fn queue_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = 4u * (folded_group(group) * SURFEL_THREADS + lane);
    let ranks = surfel_status[min(first, params.surfel_capacity - 1u) / 4u] * u32(first < params.surfel_capacity);
    if lane < PRIORITIES {
        due[lane] = atomicLoad(&relight_queue.counts.due[lane]);
    }
    workgroupBarrier();
    if lane == 0u {
        find_least_rank();
        atomicStore(&group_queued, 0u);
    }
    workgroupBarrier();
    var chosen = chosen_among(ranks);
    var slot = 0u;
    if chosen != 0u {
        slot = atomicAdd(&group_queued, countOneBits(chosen));
    }
    workgroupBarrier();
    if lane == 0u && atomicLoad(&group_queued) != 0u {
        group_start = atomicAdd(&relight_queue.counts.queued, atomicLoad(&group_queued));
    }
    workgroupBarrier();
    for (slot += group_start; chosen != 0u && slot < params.queue_capacity; slot++) {
        let index = first + firstTrailingBit(chosen);
        relight_queue.turns[slot].surfel = index;
        relight_queue.turns[slot].state = radiance_cache[index].state;
        chosen &= chosen - 1u;
    }
}
