// Lists the probes that lie on smooth surfaces. Thin ones would otherwise keep whole workgroups waiting
// for a few rays.

import self::PROBING;
import atomic struct self::ListCounts;

struct GrowingList {
    counts: array<AtomicListCounts, 2>,
    places: array<u32>,
}

var<storage, read_write> smooth_probes: GrowingList;
var surfaces_out: texture_storage_2d<rgba32uint, write>;

var<workgroup> group_count: atomic<u32>;
var<workgroup> group_start: u32;

@compute @workgroup_size(TILE, TILE)
fn place_reflections(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&group_count, 0u);
    }
    workgroupBarrier();
    var words = vec4u();
    var slot = 0u;
    if all(thread.xy < params.view.probes) {
        let place = reflecting_pixel(thread.xy);
        if sharpness(place) > 0.0 && pixel_position(place).w > 0.0 {
            words = pack_probe(read_pixel(place));
            slot = atomicAdd(&group_count, 1u);
        }
        textureStore(surfaces_out, thread.xy, words);
    }
    workgroupBarrier();
    let count = atomicLoad(&group_count);
    if all(thread == vec3u()) {
        atomicStore(&smooth_probes.counts[params.turn].groups[1], 1u);
        atomicStore(&smooth_probes.counts[params.turn].groups[2], 1u);
        atomicStore(&smooth_probes.counts[1u - params.turn].groups[0], 0u);
        atomicStore(&smooth_probes.counts[1u - params.turn].listed, 0u);
    }
    if lane == 0u && count != 0u {
        group_start = atomicAdd(&smooth_probes.counts[params.turn].listed, count);
        atomicMax(&smooth_probes.counts[params.turn].groups[0], (group_start + count + LIST_THREADS - 1u) / LIST_THREADS);
    }
    workgroupBarrier();
    if words.w != 0u {
        smooth_probes.places[group_start + slot] = thread.x | (thread.y << 16u);
    }
}
