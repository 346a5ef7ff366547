// Adds up the light that each probe's rays found, with a team of threads.

var<storage> probe_hits: array<u32>;
var<storage> light_rays: array<LightRay>;
var light_out: texture_storage_2d<rgba32uint, write>;

// Light from this many tiles away changes little across the wide filter.
const FAR_TILES = 48.0;

var<workgroup> lane_light: array<TracedLight, PROBE_LANES * GROUP_PROBES>;

// The mean over this thread's rays: several diffuse ones, one to a sampled light and a specular one.
fn sum_lane(place: vec2u, probe: Probe, lane: u32) -> TracedLight {
    let tile = tile_size(probe.position);
    let rounds = probe_rounds(place);
    let share = 1.0 / f32(rounds);
    var light = TracedLight();
    for (var ray = lane; ray < rounds * PROBE_LANES; ray += PROBE_LANES) {
        let direction = diffuse_direction(place, probe, ray);
        let found = unpack_found(probe_hits[hit_slot(place, ray)], tile);
        let arriving = found_light(found, direction, lights.newest_radiance);
        let far_share = share * saturate(found.distance / (FAR_TILES * tile) * 1.5 - 0.5);
        light.near += arriving * (share - far_share);
        light.far += arriving * far_share;
        light.open += far_share;
        light.lean += direction * luminance(arriving) * share;
    }
    if has_sampled_lights() {
        let ray = light_rays[hit_slot(place, lane)];
        let sampled = select(vec3f(), unpack_rgbe(ray.light), is_in_sight(ray.blocker));
        light.near += sampled;
        light.lean += unpack_normal(ray.direction, 12u) * luminance(sampled);
    }
    if has_specular_rays(probe) {
        let found = unpack_found(probe_hits[hit_slot(place, diffuse_rays() + lane)], tile);
        light.specular = mirrored_light(found.surfel, specular_direction(place, probe, lane));
    }
    return light;
}

// Each probe has several threads, a whole row of the workgroup apart.
@compute @workgroup_size(GROUP_COLUMNS, GROUP_ROWS, PROBE_LANES)
fn sum_probes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_place(group.xy, thread % GROUP_PROBES);
    let words = probe_words(place);
    let probe = unpack_probe(words);
    if words.w != 0u {
        lane_light[thread] = sum_lane(place, probe, local.z);
    }
    workgroupBarrier();
    if words.w == 0u || local.z != 0u {
        return;
    }
    var sums = TracedLight();
    for (var lane = 0u; lane < PROBE_LANES; lane++) {
        sums = add_traced(sums, lane_light[thread + lane * GROUP_PROBES], vec2f(1.0));
    }
    let scale = params.exposure / f32(PROBE_LANES);
    let lean = (sums.lean - probe.normal * dot(sums.lean, probe.normal)) / max(luminance(sums.near + sums.far), 1e-30);
    let mean = TracedLight(scale * sums.near, scale * sums.far, sums.open / f32(PROBE_LANES), scale * sums.specular, lean);
    textureStore(light_out, place, pack_traced(mean));
}
