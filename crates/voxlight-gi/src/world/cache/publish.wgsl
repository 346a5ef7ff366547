// Writes the turns' results to the cache, now that no surfel is reading it.

import crate::math::ACCUMULATION;
import crate::math::COLOR;
import self::QUEUE;

var<storage> surfel_status: array<u32>;
var<storage, read_write> radiance_cache: array<CachedLight>;
var<storage, read_write> sightings: array<atomic<u32>>;

@compute @workgroup_size(TURN_THREADS)
fn publish_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * TURN_THREADS + lane;
    if !is_queued(slot) {
        return;
    }
    let turn = relight_queue.turns[slot];
    let before = radiance_cache[turn.surfel];
    var gradient = 0.0;
    if unpack_state(before.state).samples > 0.0 && (params.is_restart | params.is_only_scrolling) == 0u {
        gradient = strongest_change(unpack_rgbe(turn.witness) - unpack_rgbe(before.witness));
    }
    radiance_cache[turn.surfel] = CachedLight(turn.radiance, turn.witness, gradient, turn.state, turn.heading);

    // What lights a seen surfel matters too, though less.
    let unseen = unpack_rank(surfel_status[turn.surfel]).unseen + BOUNCE_FRAMES;
    if params.has_sightings != 0u && turn.samples[1].met != 0u && f32(unseen) < SEEN_FRAMES * MAX_REMOTENESS {
        atomicMax(&sightings[turn.samples[1].met], params.frame - unseen);
    }
}
