// Lights any point from the probe grid.

import crate::math::SAMPLING;
import crate::world::trace::NODES;

var<storage> grid_light: array<vec4f>;
var<storage> grid_visibility: array<u32>;

// A level gives way to the next over this many voxels at its edge.
const GRID_FADE = 24.0;
// Cells to try beside a point, and then up to 32 voxels back from it.
const NEAR_ATTEMPTS = 6u;
const FAR_ATTEMPTS = 8u;

fn grid_probe_light(probe: u32, normal: vec3f) -> vec3f {
    var light = vec3f();
    for (var face = 0u; face < 6u; face++) {
        let along = dot(normal, vec3f(axis_step(face / 2u))) * select(-1.0, 1.0, face % 2u == 1u);
        let share = select(max(along, 0.0) * along, 1.0 / 6.0, all(normal == vec3f()));
        if share > 0.0 {
            let sums = grid_light[6u * probe + face];
            light += sums.rgb * (share / max(sums.w, 1e-20));
        }
    }
    return light;
}

// The corners of its brick that a cell sees and that are in the level.
fn cell_visibility(level: u32, cell: vec3i) -> u32 {
    let address = cell_address(level, cell);
    let last = (cell >> vec3u(2u)) - (clipmap.levels[level].low >> vec3u(4u)) == vec3i((1 << clipmap.brick_bits) - 1);
    let beyond = select(vec3u(), vec3u(0xaau, 0xccu, 0xf0u), last);
    return (grid_visibility[address / 4u] >> (8u * (address % 4u))) & 0xffu & ~(beyond.x | beyond.y | beyond.z);
}

// A cell whose middle is in the same air as `node` and sees a probe, with its visibility in w. The search
// backs away from walls, and then out of crevices along the line of sight, ever faster.
fn cell_seeing_probes(level: u32, node: vec3i, normal: vec3f, to_viewer: vec3f) -> vec4i {
    var cell = node >> vec3u(2u);
    var reached = node;
    for (var attempt = 0u; attempt < NEAR_ATTEMPTS + FAR_ATTEMPTS; attempt++) {
        if attempt >= NEAR_ATTEMPTS && attempt % 2u == 0u {
            let back = f32(4u << ((attempt - NEAR_ATTEMPTS) / 2u));
            reached = vec3i(approach(level, reached, vec3f(node) + 0.5 + back * to_viewer, u32(back)).point);
            cell = reached >> vec3u(2u);
        }
        let middle = 4 * cell + 2;
        reached = vec3i(approach(level, reached, vec3f(middle) + 0.5, 6u).point);
        if any(reached != middle) {
            cell += sign(reached - middle);
        } else if cell_visibility(level, cell) == 0u {
            cell += vec3i(round(normal + unit_floats(hash3(vec3u(attempt))) - 0.5));
        } else {
            return vec4i(cell, i32(cell_visibility(level, cell)));
        }
    }
    return vec4i();
}

fn within_level(level: u32, point: vec3f) -> vec3f {
    let low = vec3f(clipmap.levels[level].low);
    return clamp(point, low + 0.5, low + f32(clipmap.side) - 0.5);
}

// The node that stands for a point, lifted off its surface. Within a voxel of a wall the nearest one may
// lie behind that, and only the line of sight tells which side is meant.
fn node_in_air(level: u32, point: vec3f, normal: vec3f, to_viewer: vec3f) -> vec3i {
    let lifted = within_level(level, point + 2.0 * staircase_height(normal) * normal);
    var first = point;
    if !cube_is_open(level, vec3i(floor(point - 0.5))) {
        first = lifted;
        if dot(normal, to_viewer) >= 0.0 {
            first = within_level(level, air_in_sight(level, point, normal, to_viewer, false).point);
        }
    }
    return vec3i(approach(level, vec3i(first), lifted, 2u).point);
}

// The light on something that looks toward `facing`, and in w whether any probe of this level was in sight.
fn level_irradiance(level: u32, point: vec3f, cell: vec4i, facing: vec3f) -> vec4f {
    let brick = cell.xyz >> vec3u(2u);
    let within = clamp((point - 0.5) / 16.0 - vec3f(brick), vec3f(0.02), vec3f(0.98));
    var sum = vec4f();
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = corner_offset(corner);
        if ((cell.w >> corner) & 1) != 0 {
            let nearness = select(1.0 - within, within, offset == vec3i(1));
            let light = grid_probe_light(brick_address(level, brick + offset), facing);
            sum += vec4f(light, 1.0) * (nearness.x * nearness.y * nearness.z);
        }
    }
    return sum / max(sum.w, 1e-20);
}

// 0 at an edge of the level that has geometry beyond it, and 1 well inside.
fn level_fade(level: u32, point: vec3f) -> f32 {
    let low = vec3f(clipmap.levels[level].low);
    let high = low + f32(clipmap.side);
    let below = select(vec3f(GRID_FADE), point - low, level_point(level, clipmap.least) < low - GRID_FADE);
    let above = select(vec3f(GRID_FADE), high - 16.0 - point, level_point(level, clipmap.greatest) > high + GRID_FADE);
    let inside = min(below, above);
    return select(saturate(min(inside.x, min(inside.y, inside.z)) / GRID_FADE), 1.0, level == clipmap.coarsest);
}

// For a point that is seen from the focus of the last update.
fn irradiance_at(position: vec3f, normal: vec3f) -> vec3f {
    let to_focus = clipmap.focus - position;
    return irradiance_seen(position, normal, to_focus / max(length(to_focus), 1e-20));
}

fn irradiance_seen(position: vec3f, normal: vec3f, to_viewer: vec3f) -> vec3f {
    return graded(light_from_grid(position, normal, to_viewer, normal), 1.0);
}

// The light around `facing`, for a point on a surface with this `normal`.
fn light_from_grid(position: vec3f, normal: vec3f, to_viewer: vec3f, facing: vec3f) -> vec3f {
    let inside = clamp(position, clipmap.least, clipmap.greatest);
    var sum = vec4f();
    for (var level = min(level_at(inside, clipmap.finest, START_MARGIN), clipmap.coarsest); level <= clipmap.coarsest && sum.w < 0.999; level++) {
        let surface = within_level(level, level_point(level, inside));
        let cell = cell_seeing_probes(level, node_in_air(level, surface, normal, to_viewer), normal, to_viewer);
        let point = within_level(level, surface + 2.0 * staircase_height(normal) * normal);
        sum += level_fade(level, point) * (1.0 - sum.w) * level_irradiance(level, point, cell, facing);
    }
    return sum.rgb / max(sum.w, 1e-20);
}
