// Averages each probe with those around it on the same surface, in two steps. The first is a tent of
// radius 2 or 4, and the second doubles it, so each weighs every part of a run of the lattice alike.

var traced_light: texture_2d<u32>;
var light_out: texture_storage_2d<rgba32uint, write>;
var<storage, read_write> filtered_probes: array<PackedProbe>;

const FILTER_LAYERS = 2u;
const APRON = 3u;
const STAGED_SIDE = TILE + 2u * APRON;

// The probes that a workgroup reads, unpacked once. The w of the last three is the lean, times luminance.
var<workgroup> position_roughness: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> normal_open: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> near_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> far_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> specular_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;

// With its lean times its luminance, so that it can be summed.
fn light_to_sum(place: vec2u) -> TracedLight {
    var light = unpack_traced(textureLoad(traced_light, min(place, params.probes - 1u), 0));
    light.lean *= luminance(light.near + light.far);
    return light;
}

fn stage(slot: u32, probe: Probe, light: TracedLight) {
    position_roughness[slot] = vec4f(probe.position, probe.roughness);
    normal_open[slot] = vec4f(probe.normal, light.open);
    near_light[slot] = vec4f(light.near, light.lean.x);
    far_light[slot] = vec4f(light.far, light.lean.y);
    specular_light[slot] = vec4f(light.specular, light.lean.z);
}

fn staged_light(slot: u32) -> TracedLight {
    let lean = vec3f(near_light[slot].w, far_light[slot].w, specular_light[slot].w);
    return TracedLight(near_light[slot].rgb, far_light[slot].rgb, normal_open[slot].w, specular_light[slot].rgb, lean);
}

fn staged_probe(slot: u32) -> Probe {
    return Probe(position_roughness[slot].xyz, normal_open[slot].xyz, position_roughness[slot].w);
}

// The sums over every `FILTER_LAYERS`-th row of the tent, and their diffuse and specular weights.
struct Partial {
    light: TracedLight,
    weights: vec2f,
}

fn tent_rows(centre: u32, own: Probe, layer: u32) -> Partial {
    let tile = tile_size(own.position);
    let radius = params.filter_radius;
    // A narrow lobe shows detail, and has little noise to lose.
    let specular_radius = min(f32(radius), 0.5 + 12.0 * max(own.roughness, 0.0));
    var sums = TracedLight();
    var weights = vec2f();
    for (var y = 1 - radius + i32(layer); y < radius; y += i32(FILTER_LAYERS)) {
        for (var x = -i32(APRON); x <= i32(APRON); x++) {
            let slot = u32(i32(centre) + y * i32(STAGED_SIDE) + x);
            let other = staged_probe(slot);
            let alike = likeness(other, own.position, own.normal, tile);
            let apart = vec2f(abs(vec2i(x, y)));
            let tent = max(f32(radius) - apart, vec2f());
            let narrow = max(specular_radius - apart, vec2f());
            let weight = alike * vec2f(tent.x * tent.y, narrow.x * narrow.y * lobe_likeness(other, own.normal, own.roughness));
            sums = add_traced(sums, staged_light(slot), weight);
            weights += weight;
        }
    }
    return Partial(sums, weights);
}

// Each probe has a thread in every layer. The staged probes then make room for their sums.
@compute @workgroup_size(TILE, TILE, FILTER_LAYERS)
fn filter_near(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var slot = thread; slot < STAGED_SIDE * STAGED_SIDE; slot += FILTER_LAYERS * TILE * TILE) {
        let place = group.xy * TILE + vec2u(slot % STAGED_SIDE, slot / STAGED_SIDE) - APRON;
        stage(slot, probe_or_none(place), light_to_sum(place));
    }
    workgroupBarrier();
    let centre = (local.y + APRON) * STAGED_SIDE + local.x + APRON;
    let own = staged_probe(centre);
    var sums = tent_rows(centre, own, local.z);
    workgroupBarrier();
    if local.z != 0u {
        stage(thread - TILE * TILE, Probe(sums.weights.xyy, vec3f(), 0.0), sums.light);
    }
    workgroupBarrier();
    if local.z != 0u || all(own.normal == vec3f()) {
        return;
    }
    for (var other = thread; other < (FILTER_LAYERS - 1u) * TILE * TILE; other += TILE * TILE) {
        sums = Partial(add_traced(sums.light, staged_light(other), vec2f(1.0)), sums.weights + position_roughness[other].xy);
    }
    var mean = add_traced(TracedLight(), sums.light, 1.0 / max(sums.weights, vec2f(1e-30)));
    mean.lean /= max(luminance(mean.near + mean.far), 1e-30);
    textureStore(light_out, group.xy * TILE + local.xy, pack_traced(mean));
}

fn widely_lit(centre: vec2u, own: Probe) -> Values {
    let tile = tile_size(own.position);
    var wide = TracedLight();
    for (var i = 0; i < 9; i++) {
        let offset = vec2i(i % 3, i / 3) - 1;
        let place = vec2u(vec2i(centre) + params.filter_radius * offset);
        let light = light_to_sum(place);
        let tent = vec2f(2 - abs(offset)) / 4.0;
        let weight = likeness(probe_or_none(place), own.position, own.normal, tile) * tent.x * tent.y;
        wide = add_traced(wide, light, vec2f(weight));
    }
    let narrow = light_to_sum(centre);
    // At the larger radius the second step blurs about as much as it smooths, so it counts for less.
    let wide_share = select(1.0, 0.65, params.filter_radius > 2);
    let diffuse = narrow.near + mix(narrow.far, wide.far * (narrow.open / max(wide.open, 1e-3)), wide_share);
    let lean = (wide.lean - own.normal * dot(wide.lean, own.normal)) / max(luminance(wide.near + wide.far), 1e-30);
    let specular = select(narrow.specular, diffuse, own.roughness >= ROUGH);
    return Values(vec4f(as_half(diffuse), 0.0), clamp(lean, vec3f(-1.0), vec3f(1.0)), vec4f(as_half(specular), own.roughness));
}

@compute @workgroup_size(TILE, TILE)
fn filter_far(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let own = probe_or_none(thread.xy);
    var lit = Filtered();
    if any(own.normal != vec3f()) {
        lit = Filtered(own.position, own.normal, widely_lit(thread.xy, own));
    }
    filtered_probes[thread.y * params.probes.x + thread.x] = pack_filtered(lit);
}
