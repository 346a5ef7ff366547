// Traces the probes' diffuse and specular rays. It reads no light, so it can run while the surfels are
// being lit.
//
// Rays differ in length several times over. So a workgroup queues more rays than it has threads, and a
// thread that finishes one takes the next.

import self::RAYS;
import voxlight_vrs::EVERY_PIXEL;
import const self::QUEUE_RAYS;

var<storage, read_write> probe_hits: array<u32>;

const GROUP_THREADS = GROUP_PROBES * PROBE_LANES;

// xyz: the bits of a ray's end, and once it is traced its `Hit`. w: its ray and its probe.
var<workgroup> queue: array<vec4u, QUEUE_RAYS * GROUP_PROBES>;
var<workgroup> queued: atomic<u32>;
var<workgroup> taken: atomic<u32>;
// Each probe's `RayStart`.
var<workgroup> starts: array<vec4f, GROUP_PROBES>;

fn start_of(entry: vec4u) -> RayStart {
    let start = starts[entry.w % GROUP_PROBES];
    return RayStart(start.xyz, u32(start.w));
}

fn queue_rays(group: vec3u, thread: u32) {
    let index = thread % GROUP_PROBES;
    let place = group_place(group.xy, index);
    let words = probe_words(place);
    if words.w == 0u {
        return;
    }
    let probe = unpack_probe(words);
    let start = probe_start(place);
    starts[index] = vec4f(start.point, f32(start.level));
    let end = min(diffuse_rays() + select(0u, PROBE_LANES, has_specular_rays(probe)), (group.z + 1u) * QUEUE_RAYS);
    for (var ray = group.z * QUEUE_RAYS + thread / GROUP_PROBES; ray < end; ray += PROBE_LANES) {
        let direction = ray_direction(place, probe, ray);
        if all(direction == vec3f()) {
            continue;
        }
        if start.level <= clipmap.coarsest {
            queue[atomicAdd(&queued, 1u)] = vec4u(bitcast<vec3u>(ray_exit(start, direction)), ray * GROUP_PROBES + index);
        } else {
            probe_hits[hit_slot(place, ray)] = NO_SURFEL;
        }
    }
}

// `trace_ray`, for one ray after another.
fn trace_queue(first: u32, count: u32) {
    var slot = first;
    var segment = begin_segment(start_of(queue[slot]), bitcast<vec3f>(queue[slot].xyz));
    while slot < count {
        if !take_steps(&segment) {
            let end = end_segment(segment, true);
            var start = end.onward;
            if start.level > clipmap.coarsest {
                queue[slot] = vec4u(pack_hit(end.hit), queue[slot].w);
                slot = atomicAdd(&taken, 1u);
                start = start_of(queue[min(slot, count - 1u)]);
            }
            segment = begin_segment(start, bitcast<vec3f>(queue[min(slot, count - 1u)].xyz));
        }
    }
}

fn store_hit(group: vec2u, entry: vec4u) {
    let place = group_place(group, entry.w % GROUP_PROBES);
    let found = found_at(Passage(unpack_hit(entry.xyz), vec3f(1.0)), start_of(entry));
    probe_hits[hit_slot(place, entry.w / GROUP_PROBES)] = pack_found(found, tile_size(unpack_probe(probe_words(place)).position));
}

@compute @workgroup_size(GROUP_THREADS)
fn trace_probes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&queued, 0u);
        atomicStore(&taken, 0u);
    }
    workgroupBarrier();
    queue_rays(group.yzx, thread);
    workgroupBarrier();
    let count = atomicLoad(&queued);
    // No ray is kept for a thread that has yet to start, since a device may run them a few at a time.
    let first = atomicAdd(&taken, 1u);
    if first < count {
        trace_queue(first, count);
    }
    workgroupBarrier();
    for (var slot = thread; slot < count; slot += GROUP_THREADS) {
        store_hit(group.yz, queue[slot]);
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
    if any(direction != vec3f()) && found.surfel != NO_SURFEL && any(sheet_of(found.surfel).passed > vec3f()) {
        found = find_surfel(probe_start(thread.xy), direction);
        probe_hits[hit_slot(thread.xy, thread.z)] = pack_found(found, tile_size(probe.position));
    }
    probe_hits[weight_slot(thread.xy, thread.z)] = pack_rgbe(found.weight);
}
