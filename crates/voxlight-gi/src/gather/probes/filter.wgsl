// A cross-bilateral filter over the probes, in two à-trous steps (Dammertz et al. 2010). The first is a
// tent of radius 2 where history is long and 4 where it is short, and the second doubles it. So each
// weighs every part of a run of the lattice alike. A very long history needs no first step.

import crate::screen::FILTERED;
import crate::tuning::TUNING;
import self::TRACED;
import voxlight_vrs::EVERY_PIXEL;

var probe_light: texture_2d<u32>;
var light_out: texture_storage_2d<rgba32uint, write>;
var<storage, read_write> filtered_probes: array<PackedProbe>;

const FILTER_LAYERS = 2u;
const APRON = 3u;
const STAGED_SIDE = TILE + 2u * APRON;

// The probes that a workgroup reads, unpacked once. The w of the last three is the dominant direction, times luminance.
var<workgroup> position_roughness: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> normal_open: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> near_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> far_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;
var<workgroup> specular_light: array<vec4f, STAGED_SIDE * STAGED_SIDE>;

// With its dominant direction times its luminance, so that it can be summed.
fn light_to_sum(place: vec2u) -> TracedLight {
    var light = unpack_traced(textureLoad(probe_light, min(place, params.view.probes - 1u), 0));
    light.dominant *= luminance(light.near + light.far);
    return light;
}

fn stage(slot: u32, probe: Probe, light: TracedLight) {
    position_roughness[slot] = vec4f(probe.position, probe.roughness);
    normal_open[slot] = vec4f(probe.normal, light.open);
    near_light[slot] = vec4f(light.near, light.dominant.x);
    far_light[slot] = vec4f(light.far, light.dominant.y);
    specular_light[slot] = vec4f(light.specular, light.dominant.z);
}

fn staged_light(slot: u32) -> TracedLight {
    let dominant = vec3f(near_light[slot].w, far_light[slot].w, specular_light[slot].w);
    return TracedLight(near_light[slot].rgb, far_light[slot].rgb, normal_open[slot].w, specular_light[slot].rgb, dominant);
}

fn staged_probe(slot: u32) -> Probe {
    return Probe(position_roughness[slot].xyz, normal_open[slot].xyz, position_roughness[slot].w);
}

// The sums over every `FILTER_LAYERS`-th row of the tent, and their diffuse and specular weights.
struct Partial {
    light: TracedLight,
    weights: vec2f,
}

fn tent(radius: f32, apart: vec2f) -> f32 {
    let sides = max(radius - apart, vec2f());
    return sides.x * sides.y;
}

// 1 where history is long enough for the narrow filter, falling to 0 for the wide one.
fn steadiness_of(frames: f32) -> f32 {
    return smoothstep(NARROWING_FRAMES, 2.0 * NARROWING_FRAMES, frames);
}

// 1 where history is so long that it needs hardly any filter.
fn settledness_of(frames: f32) -> f32 {
    return smoothstep(SETTLING_FRAMES.x, SETTLING_FRAMES.y, frames);
}

fn tent_rows(centre: u32, own: Probe, frames: f32, layer: u32) -> Partial {
    let steadiness = steadiness_of(frames);
    let narrow = 2.0 - settledness_of(frames);
    let tile = tile_size(own.position);
    let radius = select(4, 2, steadiness == 1.0);
    // A narrow lobe shows detail, and has little noise to lose.
    let specular_radius = min(mix(4.0, 2.0, steadiness), 0.5 + 12.0 * max(own.roughness, 0.0));
    var sums = TracedLight();
    var weights = vec2f();
    for (var y = 1 - radius + i32(layer); y < radius; y += i32(FILTER_LAYERS)) {
        for (var x = 1 - radius; x < radius; x++) {
            let slot = u32(i32(centre) + y * i32(STAGED_SIDE) + x);
            let other = staged_probe(slot);
            let alike = edge_stopping_weight(other, own.position, own.normal, tile);
            let apart = vec2f(abs(vec2i(x, y)));
            // The wide tent sums to 16 times the narrow one.
            let diffuse = mix(tent(4.0, apart), 16.0 * tent(narrow, apart), steadiness);
            let weight = alike * vec2f(diffuse, tent(specular_radius, apart) * lobe_weight(other, own.normal, own.roughness));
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
    var sums = tent_rows(centre, own, probe_setup(group.xy * TILE + local.xy).frames, local.z);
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
    mean.dominant /= max(luminance(mean.near + mean.far), 1e-30);
    textureStore(light_out, group.xy * TILE + local.xy, pack_traced(mean));
}

fn widely_lit(centre: vec2u, own: Probe) -> Values {
    let tile = tile_size(own.position);
    let is_steady = steadiness_of(probe_setup(centre).frames) > 0.5;
    var wide = TracedLight();
    for (var i = 0; i < 9; i++) {
        let offset = vec2i(i % 3, i / 3) - 1;
        let place = vec2u(vec2i(centre) + select(4, 2, is_steady) * offset);
        let light = light_to_sum(place);
        let weight = edge_stopping_weight(probe_or_none(place), own.position, own.normal, tile) * tent(2.0, vec2f(abs(offset))) / 16.0;
        wide = add_traced(wide, light, vec2f(weight));
    }
    let narrow = light_to_sum(centre);
    let wide_share = mix(1.0, WIDE_SHARE, settledness_of(probe_setup(centre).frames));
    let diffuse = narrow.near + mix(narrow.far, wide.far * (narrow.open / max(wide.open, 1e-3)), wide_share);
    let dominant = (wide.dominant - own.normal * dot(wide.dominant, own.normal)) / max(luminance(wide.near + wide.far), 1e-30);
    let specular = select(narrow.specular, diffuse, own.roughness >= ROUGH);
    return Values(vec4f(as_half(diffuse), 0.0), clamp(dominant, vec3f(-1.0), vec3f(1.0)), vec4f(as_half(specular), own.roughness));
}

@compute @workgroup_size(TILE, TILE)
fn filter_far(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let own = probe_or_none(thread.xy);
    var lit = Filtered();
    if any(own.normal != vec3f()) {
        lit = Filtered(own.position, own.normal, widely_lit(thread.xy, own));
    }
    filtered_probes[thread.y * params.view.probes.x + thread.x] = pack_filtered(lit);
}
