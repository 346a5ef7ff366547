// Adds up the light that each probe's rays found, and how it has changed, with a team of threads.

import crate::math::GLOSSY;
import crate::world::cache::LOOK_UP;
import self::PARTNER;
import self::RAYS;
import voxlight_vrs::EVERY_PIXEL;

var<storage> probe_hits: array<u32>;
var<storage> probe_contacts: array<u32>;
var<storage> light_rays: array<LightRay>;
var<storage, read_write> sightings: array<u32>;
var light_out: texture_storage_2d<rgba32uint, write>;

// One thread's sums over its rays.
struct Lane {
    light: TracedLight,
    // For diffuse and then specular light: the gradient, and the rays that met something moving.
    changes: vec4f,
    // The diffuse rays that count, and the weight of the specular ones.
    rays: f32,
    lobe: f32,
}

var<workgroup> lanes: array<Lane, PROBE_LANES * GROUP_PROBES>;

fn seen_hit(place: vec2u, ray: u32, tile: f32) -> Found {
    var found = unpack_found(probe_hits[hit_slot(place, ray)], tile);
    if clipmap.has_sheets != 0u {
        found.weight = unpack_rgbe(probe_hits[weight_slot(place, ray)]);
    }
    if found.surfel != NO_SURFEL {
        sightings[found.surfel] = params.view.cache_frame;
    }
    return found;
}

// Puts what the screen shows first in the ray's way. The voxels still say how its light has changed,
// and what an emitter gives.
fn meet_contact(place: vec2u, ray: u32, found: ptr<function, Found>, arriving: ptr<function, Arriving>) {
    if params.has_contacts == 0u {
        return;
    }
    let contact = probe_contacts[hit_slot(place, ray)];
    if contact == NO_CONTACT || ((contact & 1u) != 0u && (*found).surfel != NO_SURFEL && surface_emits(surfaces[(*found).surfel])) {
        return;
    }
    (*found).distance = 0.0;
    (*arriving).radiance = unpack_rgbe(contact);
    (*arriving).is_lit = true;
}

fn sum_lane(place: vec2u, probe: Probe, lane: u32) -> Lane {
    let tile = tile_size(probe.position);
    var sums = Lane();
    for (var ray = lane; ray < probe_rounds(place) * PROBE_LANES; ray += PROBE_LANES) {
        let direction = diffuse_direction(place, probe, ray);
        var found = seen_hit(place, ray, tile);
        var arriving = diffuse_light(found, direction, params.view.cache_frame);
        meet_contact(place, ray, &found, &arriving);
        if arriving.is_lit {
            let far_share = saturate(found.distance / (FAR_TILES * tile) * 1.5 - 0.5);
            sums.light.near += arriving.radiance * (1.0 - far_share);
            sums.light.far += arriving.radiance * far_share;
            sums.light.open += far_share;
            sums.light.dominant += direction * luminance(arriving.radiance);
            sums.changes += vec4f(arriving.gradient, f32(arriving.has_moved), 0.0, 0.0);
            sums.rays += 1.0;
        }
    }
    if has_sampled_lights() && probe_rounds(place) != 0u {
        // The lane's one ray to a light weighs as much as all its diffuse ones.
        sums.rays = max(sums.rays, 1e-3);
        let ray = light_rays[hit_slot(place, lane)];
        let sampled = unpack_rgbe(ray.light) * sums.rays;
        sums.light.near += sampled;
        sums.light.dominant += unpack_normal(ray.direction, 12u) * luminance(sampled);
    }
    if has_specular_rays(probe) {
        let direction = specular_direction(place, probe, lane);
        var found = seen_hit(place, diffuse_rays() + lane, tile);
        var arriving = specular_light(found, direction, params.view.cache_frame);
        meet_contact(place, diffuse_rays() + lane, &found, &arriving);
        sums.lobe = glossy_weight(probe.normal, toward_viewer(probe.position), direction, probe.roughness, probe_setup(place).metallic);
        sums.light.specular = arriving.radiance * sums.lobe;
        sums.changes += vec4f(0.0, 0.0, arriving.gradient, f32(arriving.has_moved));
    }
    return sums;
}

fn store_means(place: vec2u, probe: Probe, first_lane: u32) {
    var sums = Lane();
    for (var lane = first_lane; lane < PROBE_LANES * GROUP_PROBES; lane += GROUP_PROBES) {
        sums = Lane(add_traced(sums.light, lanes[lane].light, vec2f(1.0)), sums.changes + lanes[lane].changes, sums.rays + lanes[lane].rays, sums.lobe + lanes[lane].lobe);
    }
    let shares = 1.0 / vec2f(max(sums.rays, 1e-3), f32(PROBE_LANES));
    let exposed = params.view.exposure * shares;
    var mean = add_traced(TracedLight(), sums.light, vec2f(exposed.x, params.view.exposure / max(sums.lobe, 1e-9)));
    mean.open = sums.light.open * shares.x;
    let level = luminance(sanitized(mean.near + mean.far));
    mean.dominant = (mean.dominant - probe.normal * dot(mean.dominant, probe.normal)) / max(level, 1e-30);
    var signal = Signal(level, sums.changes.x * exposed.x, sums.changes.y * shares.x, 1.0);
    if probe_rounds(place) == 0u {
        let partner = light_of_partner(probe);
        mean = add_traced(mean, partner.light, vec2f(1.0));
        signal = partner.signal;
    }
    textureStore(light_out, place, pack_traced(mean));
    report_signal(place, 0u, signal);
    report_signal(place, 1u, Signal(luminance(sanitized(mean.specular)), sums.changes.z * exposed.y, sums.changes.w * shares.y, f32(has_specular_rays(probe))));
}

// Each probe has several threads, a whole row of the workgroup apart.
@compute @workgroup_size(GROUP_COLUMNS, GROUP_ROWS, PROBE_LANES)
fn sum_probes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_place(group.xy, thread % GROUP_PROBES);
    let words = probe_words(place);
    let probe = unpack_probe(words);
    if words.w != 0u {
        lanes[thread] = sum_lane(place, probe, local.z);
    }
    workgroupBarrier();
    if words.w != 0u && local.z == 0u {
        store_means(place, probe, thread);
    } else if words.w == 0u && local.z < 2u && all(place < params.view.probes) {
        report_signal(place, local.z, Signal());
    }
}
