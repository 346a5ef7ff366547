// Loads a triangle for the thread to work on.

import self::DIRTY;

// The triangle that this thread is on, in node coordinates.
struct Current {
    instance: u32,
    triangle: u32,
    level: u32,
    corners: mat3x3f,
    // Along the front normal, and twice as long as the triangle's area in voxel faces.
    normal: vec3f,
}

var<private> current: Current;

// An item is the instance above four bits of level, and the triangle.
fn make_current(item: vec2u) {
    let level = item.x & 15u;
    let world = triangle_corners(item.x >> 4u, item.y, clipmap.reference);
    let corners = mat3x3f(node_point(level, world[0]), node_point(level, world[1]), node_point(level, world[2]));
    current = Current(item.x >> 4u, item.y, level, corners, cross(corners[1] - corners[0], corners[2] - corners[0]));
}

// Whether its edges are kept to less than a voxel, by twins. Smaller triangles are as often too wide as
// too narrow, which evens out, and are too many to be worth it.
fn current_is_wall() -> bool {
    return length(current.normal) >= 2.0 * params.least_wall_area / f32(1u << (2u * current.level));
}
