// The part of a triangle that lies in a cube, with no loop and no list of corners.
//
// The triangle is seen along z, which it has to face most. Its edges are cut to the cube's top and
// bottom, and pressed onto the cube's square. By Green's theorem they then give area and centroid.

struct Section {
    // As seen along z.
    area: f32,
    centroid: vec2f,
}

// For three straight pieces, the integrals of y, 6xy and 3y² along x.
fn piece_integrals(x0: vec3f, y0: vec3f, x1: vec3f, y1: vec3f) -> vec3f {
    let width = x1 - x0;
    let heights = y0 + y1;
    return vec3f(0.5 * dot(width, heights), dot(width, x0 * (heights + y0) + x1 * (heights + y1)), dot(width, heights * y0 + y1 * y1));
}

// How far from `start` toward `end` a value is, from 0 to 1.
fn share_of_way(start: vec3f, end: vec3f, value: vec3f) -> vec3f {
    return saturate((value - start) / select(end - start, vec3f(1e-20), abs(end - start) < vec3f(1e-20)));
}

// The same for three edges, each moved to the nearest points of the square.
fn edge_integrals(start_x: vec3f, start_y: vec3f, end_x: vec3f, end_y: vec3f, radius: vec3f) -> vec3f {
    let x0 = clamp(start_x, -radius, radius);
    let x3 = clamp(end_x, -radius, radius);
    let free_y0 = start_y + (end_y - start_y) * share_of_way(start_x, end_x, x0);
    let free_y3 = start_y + (end_y - start_y) * share_of_way(start_x, end_x, x3);
    let y0 = clamp(free_y0, -radius, radius);
    let y3 = clamp(free_y3, -radius, radius);
    let x1 = x0 + (x3 - x0) * share_of_way(free_y0, free_y3, y0);
    let x2 = x0 + (x3 - x0) * share_of_way(free_y0, free_y3, y3);
    return piece_integrals(x0, y0, x1, y0) + piece_integrals(x1, y0, x2, y3) + piece_integrals(x2, y3, x3, y3);
}

// `x`, `y` and `z` hold the three corners, from the cube's middle.
fn section(x: vec3f, y: vec3f, z: vec3f, half_side: f32) -> Section {
    let radius = vec3f(half_side);
    let enters = share_of_way(z, z.yzx, clamp(z, -radius, radius));
    let leaves = 1.0 - share_of_way(z.yzx, z, clamp(z.yzx, -radius, radius));
    var start_x = x + (x.yzx - x) * enters;
    var start_y = y + (y.yzx - y) * enters;
    var end_x = x + (x.yzx - x) * leaves;
    var end_y = y + (y.yzx - y) * leaves;
    // An edge that is wholly above or below shrinks to where the one before it left.
    let misses = (min(z, z.yzx) > radius) | (max(z, z.yzx) < -radius);
    end_x = select(end_x, end_x.zxy, misses);
    end_y = select(end_y, end_y.zxy, misses);
    start_x = select(start_x, end_x, misses);
    start_y = select(start_y, end_y, misses);
    let sums = edge_integrals(start_x, start_y, end_x, end_y, radius) + edge_integrals(end_x, end_y, start_x.yzx, start_y.yzx, radius);
    if all(misses) || abs(sums.x) < 1e-20 {
        return Section(0.0, vec2f(0.0));
    }
    return Section(abs(sums.x), clamp(sums.yz / (6.0 * sums.x), -radius.xy, radius.xy));
}
