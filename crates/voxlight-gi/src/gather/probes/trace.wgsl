// Traces the probes' diffuse and specular rays. It reads no light, so it can run while the surfels are
// being lit.

import crate::world::trace::RAY_QUEUE;
import self::RAYS;
import voxlight_vrs::EVERY_PIXEL;
import const self::QUEUE_RAYS;

var<storage, read_write> probe_hits: array<u32>;

const GROUP_THREADS = GROUP_PROBES * PROBE_LANES;
const QUEUE_SLOTS = GROUP_PROBES * QUEUE_RAYS;
const QUEUE_STARTS = GROUP_PROBES;

fn queue_rays(group: vec3u, thread: u32) {
    let index = thread % GROUP_PROBES;
    let place = group_place(group.xy, index);
    let words = probe_words(place);
    if words.w == 0u {
        return;
    }
    let probe = unpack_probe(words);
    let start = probe_start(place);
    share_start(index, start);
    let end = min(diffuse_rays() + select(0u, PROBE_LANES, has_specular_rays(probe)), (group.z + 1u) * QUEUE_RAYS);
    for (var ray = group.z * QUEUE_RAYS + thread / GROUP_PROBES; ray < end; ray += PROBE_LANES) {
        let direction = ray_direction(place, probe, ray);
        if all(direction == vec3f()) {
            continue;
        }
        if start.level <= clipmap.coarsest {
            queue_ray(ray * GROUP_PROBES + index, ray_exit(start, direction));
        } else {
            probe_hits[hit_slot(place, ray)] = NO_SURFEL;
        }
    }
}

fn store_hit(group: vec2u, slot: u32) {
    let place = group_place(group, queued_tag(slot) % GROUP_PROBES);
    let found = found_at(Passage(queued_hit(slot), vec3f(1.0)), queued_start(slot));
    probe_hits[hit_slot(place, queued_tag(slot) / GROUP_PROBES)] = pack_found(found, tile_size(unpack_probe(probe_words(place)).position));
}

@compute @workgroup_size(GROUP_THREADS)
fn trace_probes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    clear_ray_queue(thread);
    queue_rays(group.yzx, thread);
    let count = trace_ray_queue();
    for (var slot = thread; slot < count; slot += GROUP_THREADS) {
        store_hit(group.yz, slot);
    }
}

// Traces anew the rays that met glass. It is a kernel of its own so that other scenes pay nothing.
@compute @workgroup_size(TILE, TILE)
fn pass_sheets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let thread = ray_thread(group, local);
    let words = probe_words(thread.xy);
    if words.w == 0u {
        return;
    }
    let probe = unpack_probe(words);
    let direction = ray_direction(thread.xy, probe, thread.z);
    var found = unpack_found(probe_hits[hit_slot(thread.xy, thread.z)], 1.0);
    if any(direction != vec3f()) && found.surfel != NO_SURFEL && is_clear(found.surfel) {
        found = find_surfel(probe_start(thread.xy), direction);
        probe_hits[hit_slot(thread.xy, thread.z)] = pack_found(found, tile_size(probe.position));
    }
    probe_hits[weight_slot(thread.xy, thread.z)] = pack_rgbe(found.weight);
}
