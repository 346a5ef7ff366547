// A probe's rays: room for `params.most_rounds` diffuse ones for each lane, then a specular one for each.

import crate::screen::CONTACT;
import crate::world::lights::LIGHTS;
import self::SETUP;
import const crate::world::voxels::SURFEL_BITS;
import const self::GROUP_COLUMNS;
import const self::GROUP_ROWS;
import const self::PROBE_LANES;
import struct self::LightRay;

var probe_starts: texture_2d<u32>;

const GROUP_PROBES = GROUP_COLUMNS * GROUP_ROWS;
// Steps of distance in a doubling of it.
const DISTANCE_STEPS = 24.0;

// The place of one of a workgroup's probes.
fn group_place(group: vec2u, index: u32) -> vec2u {
    return group * vec2u(GROUP_COLUMNS, GROUP_ROWS) + vec2u(index % GROUP_COLUMNS, index / GROUP_COLUMNS);
}

// For a kernel with a thread for each ray: its probe's place, and then the ray.
fn ray_thread(group: vec3u, local: vec3u) -> vec3u {
    return vec3u(group.yz * TILE + local.xy, group.x);
}

fn probe_start(place: vec2u) -> RayStart {
    let words = textureLoad(probe_starts, place, 0);
    return RayStart(bitcast<vec3f>(words.xyz), words.w);
}

// The rounds of diffuse rays that a probe traces, which may be fewer than there is room for.
fn probe_rounds(place: vec2u) -> u32 {
    return probe_setup(place).rounds;
}

fn diffuse_rays() -> u32 {
    return params.most_rounds * PROBE_LANES;
}

fn has_specular_rays(probe: Probe) -> bool {
    return params.view.reflections != 0u && probe.roughness >= 0.0 && probe.roughness < ROUGH;
}

fn diffuse_direction(place: vec2u, probe: Probe, ray: u32) -> vec3f {
    return cosine_direction(probe.normal, hemisphere_lattice_point(pattern_index(place, 8u, probe_rounds(place) * PROBE_LANES, ray)));
}

fn specular_direction(place: vec2u, probe: Probe, lane: u32) -> vec3f {
    return glossy_ray(probe.normal, toward_viewer(probe.position), probe.roughness, probe_random(place, PROBE_LANES, lane).xy);
}

// Zero for a ray that the probe does not trace.
fn ray_direction(place: vec2u, probe: Probe, ray: u32) -> vec3f {
    if ray < probe_rounds(place) * PROBE_LANES {
        return diffuse_direction(place, probe, ray);
    }
    if ray >= diffuse_rays() && has_specular_rays(probe) {
        return specular_direction(place, probe, ray % PROBE_LANES);
    }
    return vec3f();
}

// What the screen shows in a ray's way, within `limit` metres.
fn probe_contact(place: vec2u, probe: Probe, direction: vec3f, limit: f32) -> Contact {
    let voxel = 1.0 / clipmap.levels[min(probe_setup(place).level, clipmap.coarsest)].scale;
    // No hash of the direction's bits, the last of which differ from one compiler to the next.
    let jitter = fract(dot(direction, vec3f(52.4, 42.9, 35.2)));
    return find_contact(probe.position, probe.normal, direction, min(CONTACT_VOXELS * voxel, limit), jitter);
}

const NO_CONTACT = 0u;

// Its light as RGBE, whose last bit says whether it may be an emitter.
fn pack_contact(light: vec3f, glows: bool) -> u32 {
    return (pack_rgbe(light) & ~1u) | u32(glows);
}

fn hit_slot(place: vec2u, ray: u32) -> u32 {
    return (ray * params.view.probes.y + place.y) * params.view.probes.x + place.x;
}

// Where there are sheets, each hit has a weight too, as RGBE.
fn weight_slot(place: vec2u, ray: u32) -> u32 {
    return hit_slot(place, diffuse_rays() + PROBE_LANES + ray);
}

// The surfel, below the logarithm of the distance in `unit`s.
fn pack_found(found: Found, unit: f32) -> u32 {
    return found.surfel | (u32(min(DISTANCE_STEPS * log2(1.0 + found.distance / unit) + 0.5, 510.0)) << SURFEL_BITS);
}

fn unpack_found(word: u32, unit: f32) -> Found {
    let distance = unit * (exp2(f32(word >> SURFEL_BITS) / DISTANCE_STEPS) - 1.0);
    return Found(select(extractBits(word, 0u, SURFEL_BITS), NO_SURFEL, word == NO_SURFEL), select(distance, 1e30, word == NO_SURFEL), vec3f(1.0));
}
