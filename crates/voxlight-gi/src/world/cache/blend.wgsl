// Adds the bounces to each queued surfel's samples, and blends them with the history that still holds.

import crate::math::SAMPLING;
import self::GLOSS;
import self::QUEUE;
import self::ZONES;

var<storage> surfels: array<Surfel>;
var<storage> surfaces: array<Surface>;
var<storage> radiance_cache: array<CachedLight>;

// One witness counts for at most this many times its surfel's mean.
const MAX_POOLED_CHANGE = 8.0;

fn has_light(cached: CachedLight) -> bool {
    return unpack_state(cached.state).samples > 0.0;
}

// A new surfel is taken to be as bright as `nearby`: to count it as black would darken the room.
fn light_met(surfel: u32, nearby: CachedLight) -> CachedLight {
    let cached = radiance_cache[surfel];
    if surfel == 0u || has_light(cached) {
        return cached;
    }
    return nearby;
}

struct Incoming {
    light: vec3f,
    // The directions that it comes from, times their luminance.
    heading: vec3f,
}

// `glossiness` is how far what was met may reflect unevenly.
fn incoming(traced: TracedSample, met: CachedLight, glossiness: f32) -> Incoming {
    let ray = unpack_normal(traced.directions >> 16u, 8u);
    var radiance = unpack_rgbe(met.radiance);
    if met.heading != 0u && glossiness > 0.0 {
        radiance = mix(radiance, glossy_radiance(met, surfaces[traced.met], ray), glossiness);
    }
    let direct = unpack_rgbe(traced.direct);
    let bounced = unpack_rgbe(traced.weight) * radiance;
    return Incoming(direct + bounced, luminance(direct) * unpack_normal(traced.directions, 8u) + luminance(bounced) * ray);
}

@compute @workgroup_size(TURN_THREADS)
fn blend_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * TURN_THREADS + lane;
    if !is_queued(slot) {
        return;
    }
    let index = relight_queue.turns[slot].surfel;
    let repeated = relight_queue.turns[slot].samples[0];
    let fresh = relight_queue.turns[slot].samples[params.sample_count - 1u];
    let own = radiance_cache[index];
    var state = unpack_state(own.state);
    let albedo = surface_albedo(surfaces[index]);
    let gloss = surface_gloss(surfaces[index]);
    var nearby = own;
    if !has_light(own) {
        nearby = light_met(repeated.met, radiance_cache[fresh.met]);
    }
    let met = light_met(repeated.met, nearby);
    let witness = pack_rgbe(albedo * (unpack_rgbe(repeated.direct) + unpack_rgbe(repeated.weight) * unpack_rgbe(met.witness)));

    var mean = unpack_rgbe(own.radiance);
    var kept = 0.0;
    if has_light(own) && params.is_restart == 0u {
        let zone = zone_of(surfels[index].cell);
        let waited = max(frames_since_turn(state, params.frame), 1u);
        let change = strongest_change(unpack_rgbe(witness) - unpack_rgbe(own.witness));
        let brighter = strongest_change(unpack_rgbe(max(witness, own.witness)));
        let level = strongest_change(mean);
        if max(level, brighter) > 0.0 {
            let passed_on = select(0.0, strongest_change(albedo), repeated.met != 0u);
            pool_gradient(zone, change / max(level, brighter / min(state.samples, MAX_POOLED_CHANGE)), passed_on, waited);
        }
        let own_lag = change / (SURFEL_TOLERANCE * max(max(level, brighter), 1e-30));
        let zone_allows = (zones[zone].history + 1.0) / f32(waited) - 1.0;
        kept = clamp(min(zone_allows, 1.0 / max(own_lag * own_lag, 1e-9)), 0.0, min(state.samples - SURFEL_FORGETTING, MAX_SURFEL_SAMPLES));
    }
    // The witness's rays count in the mean only where little history is left, since they never vary.
    let shares = vec3f(kept, saturate(1.0 - kept), 1.0);
    // A lobe's peak is far above 1. Rays that repeat, or that go from one mirror to the next, would compound it.
    let by_repeated = incoming(repeated, met, 0.0);
    let by_fresh = incoming(fresh, light_met(fresh.met, nearby), f32(1u - params.is_restart) * (1.0 - gloss / max(luminance(albedo), 1e-3)));
    state.samples = dot(shares, vec3f(1.0));
    let added = (shares.y * by_repeated.light + shares.z * by_fresh.light) / state.samples;
    mean = shares.x / state.samples * mean + albedo * added;
    state.turns += 1u - params.is_restart * u32(has_light(own));
    state.stamp = params.frame;
    let dither = unit_floats(hash3(vec3u(surfels[index].cell, state.turns, witness))).x;
    relight_queue.turns[slot].state = pack_state(state);
    relight_queue.turns[slot].radiance = pack_rgbe_dithered(mean, dither);
    relight_queue.turns[slot].witness = witness;
    let new_heading = (shares.y * by_repeated.heading + shares.z * by_fresh.heading) / max(state.samples * luminance(added), 1e-30);
    let heading = mix(unpack_heading(own.heading), new_heading, select(luminance(albedo * added) / max(luminance(mean), 1e-30), 1.0, own.heading == 0u));
    relight_queue.turns[slot].heading = select(0u, pack_heading(heading, dither), gloss > 0.0);
}
