// Ranks the surfels for relighting. Each is due once in a period that grows with its history, and with
// the time since a view's ray last met it.

import crate::math::SAMPLING;
import self::QUEUE;
import self::ZONES;
import const self::PRIORITIES;
import const self::SURFEL_THREADS;

var<storage> surfels: array<Surfel>;
var<storage, read_write> radiance_cache: array<CachedLight>;
var<storage, read_write> sightings: array<u32>;
var<storage, read_write> surfel_status: array<u32>;

const PRIORITIES_PER_DOUBLING = 3.0;
// The priority of a seen surfel that is just due.
const ON_TIME = 16.0;

var<workgroup> group_due: array<atomic<u32>, PRIORITIES>;

@compute @workgroup_size(SURFEL_THREADS)
fn age_zones(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let zone = folded_group(group) * SURFEL_THREADS + lane;
    if zone < params.zone_count {
        age_zone(zone);
    }
    if zone < PRIORITIES {
        atomicStore(&relight_queue.counts.due[zone], 0u);
        atomicStore(&relight_queue.counts.queued, 0u);
    }
}

fn is_stirred(cell: u32) -> bool {
    let level = cell_level(cell);
    let centre = world_point(level, vec3f(4 * cell_place(cell) + 2));
    var found = false;
    for (var i = 0u; i < params.stirred_count; i++) {
        let ball = params.stirred[i];
        found |= distance(centre, ball.xyz) < ball.w + 4.0 / clipmap.levels[level].scale;
    }
    return found;
}

// Brings a surfel's state up to date with the voxels.
fn refreshed_state(index: u32) -> SurfelState {
    let change = extractBits(surfel_status[index], 0u, CHANGE_BITS);
    let stored = radiance_cache[index].state;
    var state = unpack_state(stored);
    if change == SURFEL_APPEARED || change == SURFEL_ENTERED {
        state = SurfelState();
        radiance_cache[index] = CachedLight();
        sightings[index] = params.frame - u32(SEEN_FRAMES);
    }
    state.has_moved = change == SURFEL_APPEARED || change == SURFEL_RESHAPED;
    if pack_state(state) != stored {
        radiance_cache[index].state = pack_state(state);
    }
    return state;
}

fn rank_of(index: u32, cell: u32) -> Rank {
    let state = refreshed_state(index);
    let unseen = min(params.frame - sightings[index], 255u) * params.has_sightings;
    var rank = Rank(0u, unseen, hash3(vec3u(cell, params.frame, 0u)).x >> 16u);
    if cell_level(cell) < clipmap.finest || cell_level(cell) > clipmap.coarsest {
        return rank;
    }
    if state.samples == 0.0 || state.has_moved {
        rank.priority = PRIORITIES - 1u;
        return rank;
    }
    let waited = f32(frames_since_turn(state, params.frame));
    let history = min(state.samples, zones[zone_of(cell)].history);
    var period = clamp(floor(history / SAMPLES_PER_PERIOD), 1.0, CALM_PERIOD);
    if period > 1.0 && params.stirred_count != 0u && is_stirred(cell) {
        period = 1.0;
    }
    // While its light changes, even an unseen surfel takes what is left of the budget.
    let remoteness = clamp(f32(unseen) / SEEN_FRAMES, 1.0, MAX_REMOTENESS);
    let lateness = waited / (period * remoteness);
    // The lot spreads out surfels that were last lit together.
    if period == 1.0 || lateness >= 0.5 + 0.5 * f32(rank.lot) / 65536.0 {
        rank.priority = u32(clamp(ON_TIME + PRIORITIES_PER_DOUBLING * log2(lateness), 1.0, f32(PRIORITIES - 2u)));
    } else if params.is_resting != 0u && remoteness == 1.0 && cell_level(cell) >= FIRST_SPARSE_LEVEL {
        rank.priority = 1u;
    }
    return rank;
}

@compute @workgroup_size(SURFEL_THREADS)
fn rank_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * SURFEL_THREADS + lane;
    if lane < PRIORITIES {
        atomicStore(&group_due[lane], 0u);
    }
    workgroupBarrier();
    if index < params.surfel_capacity {
        var rank = Rank();
        if any_part(surfels[index].links) {
            rank = rank_of(index, surfels[index].cell);
        }
        if rank.priority != 0u {
            atomicAdd(&group_due[rank.priority], 1u);
        }
        surfel_status[index] = pack_rank(rank);
    }
    workgroupBarrier();
    if lane < PRIORITIES && atomicLoad(&group_due[lane]) != 0u {
        atomicAdd(&relight_queue.counts.due[lane], atomicLoad(&group_due[lane]));
    }
}
