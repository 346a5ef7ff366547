// Places the probes, and traces their rays with a team of threads each.

var probe_starts: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var starts_out: texture_storage_2d<rgba32float, write>;
var light_out: texture_storage_2d<rgba32uint, write>;

// Light from this many tiles away changes little across the wide filter.
const FAR_TILES = 48.0;
const GROUP_PROBES = GROUP_COLUMNS * GROUP_ROWS;

var<workgroup> lane_light: array<TracedLight, PROBE_LANES * GROUP_PROBES>;

@compute @workgroup_size(TILE, TILE)
fn place_probes(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let pixel = probe_pixel(thread.xy);
    if pixel.size <= 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    let start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    textureStore(starts_out, thread.xy, vec4f(start.point, f32(start.level)));
}

// The mean over this thread's rays: several diffuse ones, one to a sampled light and a specular one.
fn trace_lane(place: vec2u, probe: Probe, lane: u32) -> TracedLight {
    let stored = textureLoad(probe_starts, place, 0);
    let start = RayStart(stored.xyz, u32(stored.w));
    var light = TracedLight();
    for (var round = 0u; round < params.rounds; round++) {
        let random = pattern_random(place, 8u, params.rounds * PROBE_LANES, round * PROBE_LANES + lane);
        let direction = cosine_direction(probe.normal, random.xy);
        let found = found_light(start, direction, lights.newest_radiance);
        let share = 1.0 / f32(params.rounds);
        let far_share = share * saturate(found.w / (FAR_TILES * tile_size(probe.position)) * 1.5 - 0.5);
        light.near += found.rgb * (share - far_share);
        light.far += found.rgb * far_share;
        light.open += far_share;
        light.lean += direction * luminance(found.rgb) * share;
    }
    let random = probe_random(place, PROBE_LANES, lane);
    if has_sampled_lights() {
        let position = params.camera + probe.position;
        var reservoir = Reservoir(LightSample(), 0.0, fract(random.y + random.z));
        offer_sampled(&reservoir, position, probe.normal, random);
        let sampled = shadowed_light(reservoir, position, start);
        light.near += sampled;
        light.lean += reservoir.kept.direction * luminance(sampled);
    }
    if params.reflections != 0u && probe.roughness >= 0.0 && probe.roughness < ROUGH {
        let direction = glossy_ray(probe.normal, toward_viewer(probe.position), probe.roughness, random.xy);
        light.specular = hit_light(trace_ray(start, ray_exit(start, direction)), direction);
    }
    return light;
}

// Each probe has several threads, a whole row of the workgroup apart.
@compute @workgroup_size(GROUP_COLUMNS, GROUP_ROWS, PROBE_LANES)
fn trace_probes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group.xy * vec2u(GROUP_COLUMNS, GROUP_ROWS) + local.xy;
    var words = vec4u();
    if all(place < params.probes) {
        words = textureLoad(probe_surfaces, place, 0);
    }
    let probe = unpack_probe(words);
    if words.w != 0u {
        lane_light[thread] = trace_lane(place, probe, local.z);
    }
    workgroupBarrier();
    if words.w == 0u || local.z != 0u {
        return;
    }
    var sums = TracedLight();
    for (var lane = 0u; lane < PROBE_LANES; lane++) {
        let more = lane_light[thread + lane * GROUP_PROBES];
        sums = TracedLight(sums.near + more.near, sums.far + more.far, sums.open + more.open, sums.specular + more.specular, sums.lean + more.lean);
    }
    let scale = params.exposure / f32(PROBE_LANES);
    let lean = (sums.lean - probe.normal * dot(sums.lean, probe.normal)) / max(luminance(sums.near + sums.far), 1e-30);
    let mean = TracedLight(scale * sums.near, scale * sums.far, sums.open / f32(PROBE_LANES), scale * sums.specular, lean);
    textureStore(light_out, place, pack_traced(mean));
}
