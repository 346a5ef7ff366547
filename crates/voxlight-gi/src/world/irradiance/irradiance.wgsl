// Lights any point from the probe grid.

import crate::math::SAMPLING;
import crate::world::trace::NODES;

var<storage> grid_light: array<vec4f>;
var<storage> grid_visibility: array<u32>;

// A level gives way to the next over this many voxels at its edge.
const GRID_FADE = 24.0;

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

// A nearby cell whose middle is in the same air as `node` and sees a probe, with its visibility in w. The
// search backs away from walls, and out of crevices along `normal`.
fn cell_seeing_probes(level: u32, node: vec3i, normal: vec3f) -> vec4i {
    var cell = node >> vec3u(2u);
    var reached = node;
    for (var attempt = 0u; attempt < 6u; attempt++) {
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

// The light, and in w whether any probe of this level was in sight.
fn level_irradiance(level: u32, point: vec3f, normal: vec3f) -> vec4f {
    let cell = cell_seeing_probes(level, vec3i(point), normal);
    let brick = cell.xyz >> vec3u(2u);
    let within = clamp((point - 0.5) / 16.0 - vec3f(brick), vec3f(0.02), vec3f(0.98));
    var sum = vec4f();
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = corner_offset(corner);
        if ((cell.w >> corner) & 1) != 0 {
            let nearness = select(1.0 - within, within, offset == vec3i(1));
            let light = grid_probe_light(brick_address(level, brick + offset), normal);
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

fn irradiance_at(position: vec3f, normal: vec3f) -> vec3f {
    return irradiance_above(position, normal, 2.0);
}

// `lift` is how far to move off the surface in the finest level there, in staircase heights.
fn irradiance_above(position: vec3f, normal: vec3f, lift: f32) -> vec3f {
    let inside = clamp(position, clipmap.least, clipmap.greatest);
    var sum = vec4f();
    let finest = min(level_at(inside, clipmap.finest, START_MARGIN), clipmap.coarsest);
    for (var level = finest; level <= clipmap.coarsest && sum.w < 0.999; level++) {
        let low = vec3f(clipmap.levels[level].low);
        let lifted = level_point(level, inside) + normal * select(2.0, lift, level == finest) * staircase_height(normal);
        let point = clamp(lifted, low + 0.5, low + f32(clipmap.side) - 0.5);
        sum += level_irradiance(level, point, normal) * (level_fade(level, point) * (1.0 - sum.w));
    }
    return sum.rgb / max(sum.w, 1e-20);
}
