// Moves between nodes along open links only, so that a ray never starts behind a wall.

import crate::world::voxels::RECORDS;

var<storage> cells: array<vec4u>;

// Where a ray begins: a point within the voxel of a node that is in the right air.
struct RayStart {
    point: vec3f,
    // One past the coarsest level if the point lies outside them all.
    level: u32,
}

const NO_LEVEL = ~0u;

fn no_start() -> RayStart {
    return RayStart(vec3f(), NO_LEVEL);
}

// Voxels that a surface keeps from the edge of the level that lights it.
const START_MARGIN = 4;

fn starting_level(position: vec3f) -> u32 {
    return level_at(position, clipmap.finest, START_MARGIN);
}

// The links from `node` up each axis.
fn blocked_links(level: u32, node: vec3i) -> vec3<bool> {
    let index = part_index(node);
    let links = cells[2u * cell_address(level, node >> vec3u(2u)) + index / 32u].xyz;
    return (links & vec3u(1u << (index & 31u))) != vec3u();
}

// `step` is one node along one axis, within the level.
fn is_open(level: u32, node: vec3i, step: vec3i) -> bool {
    let lower = min(node, node + step);
    let index = part_index(lower);
    let links = cells[2u * cell_address(level, lower >> vec3u(2u)) + index / 32u][abs(step.y + 2 * step.z)];
    return (links & (1u << (index & 31u))) == 0u;
}

fn can_step(level: u32, node: vec3i, step: vec3i) -> bool {
    return level_holds(level, node + step, 0) & is_open(level, node, step);
}

fn point_in_voxel(point: vec3f, node: vec3i) -> vec3f {
    return clamp(point, vec3f(node) + 0.01, vec3f(node) + 0.99);
}

// Goes from `first` toward `point` as far as open links allow, sliding along what is in the way.
fn approach(level: u32, first: vec3i, point: vec3f, rounds: u32) -> RayStart {
    let goal = vec3i(floor(point));
    var node = first;
    for (var round = 0u; round < rounds; round++) {
        let before = node;
        for (var axis = 0u; axis < 3u; axis++) {
            let step = sign(goal - node) * axis_step(axis);
            if any(step != vec3i()) && can_step(level, node, step) {
                node += step;
            }
        }
        if all(node == before) {
            break;
        }
    }
    return RayStart(point_in_voxel(point, node), level);
}

// Links stand for a plane as a staircase, which reaches this many voxels above it.
fn staircase_height(normal: vec3f) -> f32 {
    return 0.51 * dot(abs(normal), vec3f(1.0));
}

// How much of a staircase's height a ray must start at. A plane along the axes has no steps to clear.
fn clearance(normal: vec3f) -> f32 {
    let parts = abs(normal);
    return clamp(40.0 * (parts.x + parts.y + parts.z - max(parts.x, max(parts.y, parts.z))), 0.03, 1.0);
}

// Goes from `first` to a node in front of a surface, and starts as near that surface as it may. The
// nearest node may lie behind it, which open links reach through any seam.
fn start_on(level: u32, first: vec3i, surface: vec3f, normal: vec3f, rounds: u32) -> RayStart {
    let lift = staircase_height(normal) * normal;
    let node = vec3i(floor(approach(level, first, surface + lift, rounds).point));
    return RayStart(point_in_voxel(surface + clearance(normal) * lift, node), level);
}

// The blocked links among the eight nodes from `corner` to `corner + 1`: along each axis, a bit for the
// lower node, by its `corner_offset`.
fn cube_links(level: u32, corner: vec3i) -> vec3u {
    var blocked = vec3u();
    for (var i = 0u; i < 7u; i++) {
        let offset = corner_offset(i);
        blocked |= vec3u(blocked_links(level, corner + offset) & (offset == vec3i())) << vec3u(i);
    }
    return blocked;
}

fn cube_is_open(level: u32, corner: vec3i) -> bool {
    return all(cube_links(level, corner) == vec3u()) && level_holds(level, corner, 1);
}

// For a surface that the camera sees, in a level's coordinates. In a corner the nearest node may lie in
// the next room. The line of sight is in the right one, so back along it to open air, then return along
// open links. A surface that `is_voxelized` has air along its normal, which shortens the way. Any other
// may face a wall, so it keeps to the line of sight. `no_start` if that stays close to something.
fn open_air_in_sight(level: u32, surface: vec3f, normal: vec3f, to_viewer: vec3f, is_voxelized: bool) -> RayStart {
    let height = staircase_height(normal);
    for (var back = 1.5; back < select(100.0, 13.0, is_voxelized); back *= 2.0) {
        let lift = max(2.0 * height - back * dot(normal, to_viewer), 0.0) * f32(is_voxelized);
        let point = surface + back * to_viewer + lift * normal;
        if cube_is_open(level, vec3i(floor(point - 0.5))) {
            return start_on(level, vec3i(floor(point)), surface, normal, max(16u, u32(back)));
        }
    }
    return no_start();
}

// The same, or failing that the nearest node.
fn air_in_sight(level: u32, surface: vec3f, normal: vec3f, to_viewer: vec3f, is_voxelized: bool) -> RayStart {
    let start = open_air_in_sight(level, surface, normal, to_viewer, is_voxelized);
    if start.level == level {
        return start;
    }
    return start_on(level, vec3i(floor(surface + staircase_height(normal) * normal + to_viewer)), surface, normal, 2u);
}

// The same place in the next level, reached along open links: its nodes are this level's even ones.
// The level is 0 if the node is walled in. `in_the_open` if its brick has no blocked link.
fn coarser_start(level: u32, last: vec3i, point: vec3f, in_the_open: bool) -> RayStart {
    var node = last;
    for (var axis = select(0u, 3u, in_the_open); axis < 3u; axis++) {
        let step = axis_step(axis) & node;
        if any(step != vec3i()) {
            if can_step(level, node, -step) {
                node -= step;
            } else if can_step(level, node, step) {
                node += step;
            } else {
                return RayStart();
            }
        }
    }
    let shift = clipmap.levels[level].to_coarser.xyz;
    return RayStart(point_in_voxel(0.5 * point + 0.25 + vec3f(shift), (node >> vec3u(1u)) + shift), level + 1u);
}
