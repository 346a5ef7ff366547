// The nearest point of a triangle, worked out in its own plane.
//
// The longest edge is the base, along x, and the apex is at the origin above it. So a point above
// the base has only one other edge to consider: that on its own side of the apex.

struct Flat {
    apex: vec3f,
    x: vec3f,
    y: vec3f,
    z: vec3f,
    // The x of the base's ends, and its y.
    base: vec3f,
    // The edges down from the apex: x and y of the direction, and the length.
    left: vec3f,
    right: vec3f,
}

// Stands in for no length, and can still be squared.
const FLAT_TINY = 1e-18;

fn flat_edge(end: vec2f) -> vec3f {
    let span = length(end);
    return vec3f(end / span, span);
}

fn flatten_triangle(a: vec3f, b: vec3f, c: vec3f) -> Flat {
    let sides = vec3f(dot(c - b, c - b), dot(a - c, a - c), dot(b - a, b - a));
    let faces_a = sides.x >= max(sides.y, sides.z);
    let faces_b = sides.y >= sides.z;
    let apex = select(select(c, b, faces_b), a, faces_a);
    let start = select(select(a, c, faces_b), b, faces_a);
    let end = select(select(b, a, faces_b), c, faces_a);
    let x = flat_direction(end - start, vec3f(1.0, 0.0, 0.0));
    // The second product keeps y square to x, whatever cancellation does to a sliver's first.
    let any_y = cross(x, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(x.x) > 0.5));
    let y = flat_direction(cross(cross(x, apex - start), x), any_y);
    let base = vec3f(dot(start - apex, x), dot(end - apex, x), min(dot(start - apex, y), -FLAT_TINY));
    let left = vec2f(min(base.x, 0.0), base.z);
    let right = vec2f(max(base.y, 0.0), base.z);
    return Flat(apex, x, y, cross(x, y), vec3f(left.x, right.x, base.z), flat_edge(left), flat_edge(right));
}

fn flat_direction(way: vec3f, otherwise: vec3f) -> vec3f {
    return normalize(select(otherwise, way, dot(way, way) > FLAT_TINY * FLAT_TINY));
}

// A vector in the triangle's axes.
fn flat_turn(t: Flat, way: vec3f) -> vec3f {
    return vec3f(dot(way, t.x), dot(way, t.y), dot(way, t.z));
}

// For four points in the triangle's axes: x and y of the way to them from their nearest points.
fn flat_gaps(t: Flat, x: vec4f, y: vec4f) -> mat2x4f {
    let on_left = x < vec4f(0.0);
    let below = y < vec4f(t.base.z);
    let edge_x = select(vec4f(t.right.x), vec4f(t.left.x), on_left);
    let edge_y = select(vec4f(t.right.y), vec4f(t.left.y), on_left);
    let span = select(vec4f(t.right.z), vec4f(t.left.z), on_left);
    let along = min(max(x * edge_x + y * edge_y, vec4f(0.0)), span);
    let within = y * abs(edge_x) < abs(x) * edge_y;
    let nearest_x = select(select(along * edge_x, x, within), min(max(x, vec4f(t.base.x)), vec4f(t.base.y)), below);
    let nearest_y = select(select(along * edge_y, y, within), vec4f(t.base.z), below);
    return mat2x4f(x - nearest_x, y - nearest_y);
}

fn flat_squared_distances(t: Flat, x: vec4f, y: vec4f, z: vec4f) -> vec4f {
    let gaps = flat_gaps(t, x, y);
    return gaps[0] * gaps[0] + gaps[1] * gaps[1] + z * z;
}

// From `point` to the nearest point of the triangle.
fn flat_way(t: Flat, point: vec3f) -> vec3f {
    let own = flat_turn(t, point - t.apex);
    let gaps = flat_gaps(t, vec4f(own.x), vec4f(own.y));
    return -(gaps[0].x * t.x + gaps[1].x * t.y + own.z * t.z);
}
