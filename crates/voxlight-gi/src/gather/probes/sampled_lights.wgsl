// Traces the probes' rays to emitters and to bright spots of the sky, beside their other rays.

import self::RAYS;
import voxlight_vrs::EVERY_PIXEL;

var<storage, read_write> light_rays: array<LightRay>;

@compute @workgroup_size(TILE, TILE)
fn sample_lights(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let thread = ray_thread(group, local);
    let words = probe_words(thread.xy);
    if words.w == 0u || probe_rounds(thread.xy) == 0u {
        return;
    }
    let probe = unpack_probe(words);
    let position = params.view.camera + probe.position;
    let random = probe_random(thread.xy, PROBE_LANES, thread.z);
    var reservoir = Reservoir(LightSample(), 0.0, fract(random.y + random.z));
    offer_sampled(&reservoir, position, probe.normal, random);
    var ray = LightRay();
    // Halfway to an emitter, the ray is still clear of its picture.
    let limit = select(1e30, 0.5 * reservoir.kept.distance, reservoir.kept.distance > 0.0);
    if reservoir.total > 0.0 && !(params.has_contacts != 0u && probe_contact(thread.xy, probe, reservoir.kept.direction, limit).is_found) {
        ray = LightRay(pack_rgbe(shadowed_light(reservoir, position, probe_start(thread.xy))), pack_normal(reservoir.kept.direction, 12u));
    }
    light_rays[hit_slot(thread.xy, thread.z)] = ray;
}
