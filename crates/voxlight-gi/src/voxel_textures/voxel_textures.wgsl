// Each texel finds its nearest blocked link, one axis at a time as in Saito and Toriwaki 1994, "New
// Algorithms for Euclidean Distance Transformation". That link's surfel then gives the true plane.
//
// A *seed* is a link: its node, counted from the window's first in ten bits an axis, under its axis.

import crate::world::trace::RAY;
import const self::GROUP_SIDE;
import struct self::WindowParams;

var<uniform> params: WindowParams;
var<storage> seeds: array<u32>;
var<storage, read_write> seeds_out: array<u32>;
var albedo_out: texture_storage_3d<rgba8unorm, write>;
var normals_out: texture_storage_3d<rgba8unorm, write>;
var distance_out: texture_storage_3d<rgba16float, write>;

const NO_SEED = 0xffffffffu;
const NO_GAP = 0x7fffffff;
// In texels: discs this wide about the seeds leave no hole in a plane.
const DISC_RADIUS = 0.7;
// Every plane faces some axis by a cosine of 0.577.
const LEAST_FACING = 0.5;
// In sides of the cube: more than its diagonal.
const NOTHING_NEAR = 2.0;

struct Nearest {
    seed: u32,
    // In half voxels, squared.
    gap: i32,
}

fn texel_index(texel: vec3u) -> u32 {
    return (texel.z * params.side + texel.y) * params.side + texel.x;
}

fn first_node() -> vec3i {
    return clipmap.levels[params.level].low + params.first;
}

// From the middle of a link to that of a texel, in half voxels.
fn way_from_link(seed: u32, texel: vec3u) -> vec3i {
    return vec3i((2u * texel + 1u) * params.stride) - 1 - 2 * vec3i(ten_bit_fields(seed)) - axis_step(seed >> 30u);
}

fn nearer(best: Nearest, seed: u32, texel: vec3u) -> Nearest {
    let way = way_from_link(seed, texel);
    let gap = select(dot(way, way), NO_GAP, seed == NO_SEED);
    return Nearest(select(best.seed, seed, gap < best.gap), min(gap, best.gap));
}

// The surface at one face of a link.
struct Disc {
    albedo: vec3f,
    normal: vec3f,
    // From the middle of the link to where the surface crosses it, in voxels.
    crossing: vec3f,
}

fn disc_at(seed: u32, looks_up: bool) -> Disc {
    let node = first_node() + vec3i(ten_bit_fields(seed));
    let up = vec3f(axis_step(seed >> 30u));
    let face = 2u * (seed >> 30u) + u32(looks_up);
    let own = hit_surfel(Hit(true, face, params.level, node));
    // A crowded cell has no surfel for its last pockets of air. The link's other side then stands in.
    let surface = surfaces[select(own, hit_surfel(Hit(true, face ^ 1u, params.level, node)), own == 0u)];
    let plane = surface_plane(surface, node) * select(1.0, -1.0, own == 0u);
    // Emitters and glass add to no plane.
    let height = select(0.0, -dot(plane, vec4f(vec3f(node) + 0.5 + 0.5 * up, 1.0)), plain_crossings(surface) > 0u);
    let normal = select(select(-up, up, looks_up), plane.xyz, any(plane.xyz != vec3f()));
    // The plane is a cell's mean, but the surface is known to pass between this link's ends.
    let along = height * sign(dot(normal, up)) / max(abs(dot(normal, up)), 1e-3);
    return Disc(surface_albedo(surface), normal, up * clamp(along, -0.49, 0.49));
}

// A wall also blocks links past its edge, whose twins it crosses: far past it, if they graze it.
fn is_on_surface(seed: u32) -> bool {
    let axis = seed >> 30u;
    let hit = Hit(true, 2u * axis, params.level, first_node() + vec3i(ten_bit_fields(seed)));
    let met = unpack_lines(surfaces[hit_surfel(hit)].lines).links;
    let is_met = hit_chain(hit) < CELL_HAS_EDGE || ((met >> column_of(hit.node, axis)) & 1u) != 0u;
    return is_met && dot(disc_at(seed, true).normal, vec3f(axis_step(axis))) > LEAST_FACING;
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn seed_texels(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= vec3u(params.side)) {
        return;
    }
    let least = first_node() + vec3i(texel * params.stride);
    let address = cell_address(params.level, least >> vec3u(2u));
    let links = Links(cells[2u * address].xyz, cells[2u * address + 1u].xyz);
    var best = Nearest(NO_SEED, NO_GAP);
    for (var axis = 0u; axis < 3u; axis++) {
        var own = Nearest(NO_SEED, NO_GAP);
        var rest = select(vec2u(), axis_links(links, axis), level_holds(params.level, least, 0));
        for (; any_part(rest); rest &= ~part_bit(first_part(rest))) {
            let within = vec3u(part_place(first_part(rest)) - (least & vec3i(3)));
            let node = dot(texel * params.stride + within, vec3u(1u, 1u << 10u, 1u << 20u));
            own = nearer(own, select(NO_SEED, node | (axis << 30u), all(within < vec3u(params.stride))), texel);
        }
        if own.seed != NO_SEED && is_on_surface(own.seed) {
            best = nearer(best, own.seed, texel);
        }
    }
    seeds_out[texel_index(texel)] = best.seed;
}

fn seed_at(texel: vec3u) -> u32 {
    return select(NO_SEED, seeds[texel_index(min(texel, vec3u(params.side - 1u)))], all(texel < vec3u(params.side)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn spread_seeds(@builtin(global_invocation_id) texel: vec3u) {
    let side = params.side;
    let stride = params.stride;
    if any(texel >= vec3u(side)) {
        return;
    }
    let along = vec3u(axis_step(params.axis));
    var best = nearer(Nearest(NO_SEED, NO_GAP), seed_at(texel), texel);
    for (var steps = 1u; steps < side; steps++) {
        let least = i32((2u * steps - 1u) * stride);
        if least * least >= best.gap {
            break;
        }
        best = nearer(nearer(best, seed_at(texel - steps * along), texel), seed_at(texel + steps * along), texel);
    }
    seeds_out[texel_index(texel)] = best.seed;
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE, GROUP_SIDE)
fn resolve_texels(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= vec3u(params.side)) {
        return;
    }
    let seed = seeds[texel_index(texel)];
    var albedo = vec4f();
    var normal = vec3f();
    var nearest = vec4f(NOTHING_NEAR, 0.0, 0.0, 0.0);
    if seed != NO_SEED {
        let from_link = 0.5 * vec3f(way_from_link(seed, texel));
        var disc = disc_at(seed, false);
        if dot(from_link - disc.crossing, disc.normal) < 0.0 {
            disc = disc_at(seed, true);
        }
        normal = disc.normal;
        let away = (from_link - disc.crossing) / f32(params.stride);
        let aside = away - normal * dot(away, normal);
        // A texel that lies well to one side is past an edge, which the disc must not push outward.
        let within = min(1.0, DISC_RADIUS / max(length(aside), 1e-6));
        let way = aside * within * within - away;
        albedo = vec4f(disc.albedo, f32(all(abs(from_link) <= vec3f(0.5 * f32(params.stride)))));
        nearest = vec4f(length(way), way) / f32(params.side);
    }
    textureStore(albedo_out, texel, albedo);
    textureStore(normals_out, texel, vec4f(0.5 * normal + 0.5, albedo.a));
    textureStore(distance_out, texel, nearest);
}
