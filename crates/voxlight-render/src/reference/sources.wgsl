// Aims at emitters and at the sky. `sources.rs` describes the tables.

import crate::scene::SURFACE;
import crate::sky::SKY;
import voxlight_gi::SAMPLING;
import const self::sources::CERTAIN;

// The kernel's counter is here too, since the scene takes all the other buffers that it may have.
struct Sources {
    pixels_taken: atomic<u32>,
    tables: array<u32>,
}

var<storage, read_write> sources: Sources;

struct Aim {
    direction: vec3f,
    // What the ray must meet first, as `visibility` names it.
    seen: vec2u,
}

// One of `count` items whose cumulative chances start at `first`.
fn draw_item(first: u32, count: u32, bits: u32) -> u32 {
    var low = 0u;
    var high = count - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if sources.tables[first + middle + 1u] > bits / 2u {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return low;
}

fn item_chance(first: u32, item: u32) -> f32 {
    return f32(sources.tables[first + item + 1u] - sources.tables[first + item]) / f32(CERTAIN);
}

fn has_sources() -> bool {
    return params.slots + params.sky_cells.x != 0u;
}

fn sky_share() -> f32 {
    return select(0.0, select(1.0, 0.5, params.slots != 0u), params.sky_cells.x != 0u);
}

fn world_corners(seen: vec2u) -> mat3x3f {
    let placement = instances[seen.x - 1u].placement;
    return mat3x3f(
        world_position(placement, corners[3u * seen.y].position),
        world_position(placement, corners[3u * seen.y + 1u].position),
        world_position(placement, corners[3u * seen.y + 2u].position),
    );
}

fn aim_at_source(origin: vec3f, choice: vec2u, at_sky: bool, point: vec2f) -> Aim {
    if at_sky {
        let cell = draw_item(params.sky_chances, params.sky_cells.x * params.sky_cells.y, choice.x);
        let uv = (vec2f(vec2u(cell % params.sky_cells.x, cell / params.sky_cells.x)) + point) / vec2f(params.sky_cells);
        return Aim(equirectangular_direction(uv), vec2u());
    }
    let slot = draw_item(0u, params.slots, choice.x);
    let record = sources.tables[params.slots + 1u + slot];
    let seen = vec2u(slot + 1u, sources.tables[record] + draw_item(record + 2u, sources.tables[record + 1u], choice.y));
    let depth = sqrt(point.x);
    let weights = vec3f(1.0 - depth, depth * point.y, depth * (1.0 - point.y));
    return Aim(normalize_or(world_corners(seen) * weights - origin, vec3f(0.0, 1.0, 0.0)), seen);
}

// The density over directions with which `aim_at_source` draws `ray`, which first meets `seen`.
fn source_density(ray: Ray, seen: vec2u) -> f32 {
    if seen.x == 0u {
        if params.sky_cells.x == 0u {
            return 0.0;
        }
        let cells = params.sky_cells;
        let cell = min(vec2u(equirectangular_uv(ray.direction) * vec2f(cells)), cells - 1u);
        let solid_angle = 2.0 * PI * PI * max(length(ray.direction.xz), 1e-6) / f32(cells.x * cells.y);
        return sky_share() * item_chance(params.sky_chances, cell.y * cells.x + cell.x) / solid_angle;
    }
    if params.slots == 0u || item_chance(0u, seen.x - 1u) == 0.0 {
        return 0.0;
    }
    let record = sources.tables[params.slots + seen.x];
    let chance = item_chance(0u, seen.x - 1u) * item_chance(record + 2u, seen.y - sources.tables[record]);
    let triangle = world_corners(seen);
    let area = 0.5 * cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    let facing = dot(area, ray.direction);
    let distance = dot(area, triangle[0] - ray.origin) / facing;
    return (1.0 - sky_share()) * chance * distance * distance / abs(facing);
}
