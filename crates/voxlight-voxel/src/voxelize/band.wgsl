// Finds the nearest point of the mesh for each voxel centre within BAND_RADIUS of it.

struct BandParams {
    scatter: Scatter,
}

var<uniform> params: BandParams;
var<storage, read_write> band: array<atomic<u32>>;

struct Side {
    // From this corner to the next.
    along: vec3f,
    // `along` over its squared length.
    measure: vec3f,
    // In the triangle's plane, toward its middle.
    inward: vec3f,
}

var<private> sides: array<Side, 3>;
var<private> unit_normal: vec3f;

fn walk_rules() -> WalkRules {
    return scatter_rules(0u, false, BAND_RADIUS - 0.5);
}

fn side_between(start: vec3f, end: vec3f) -> Side {
    let along = end - start;
    return Side(along, along / max(dot(along, along), 1e-20), cross(unit_normal, along));
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let t = grid_triangle(item.x);
    let normal = steady_normal(t.a, t.b, t.c);
    unit_normal = normal * inverseSqrt(max(dot(normal, normal), 1e-36));
    sides = array(side_between(t.a, t.b), side_between(t.b, t.c), side_between(t.c, t.a));
    return t;
}

// `corner` is relative to the voxel's centre, and so is the result.
fn nearest_on_side(corner: vec3f, side: Side) -> vec3f {
    return corner + side.along * saturate(-dot(corner, side.measure));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(a, b, dot(b, b) < dot(a, a));
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, voxel: vec3i, count: u32) {
    let centre = vec3f(voxel) + 0.5;
    let a = triangle.a - centre;
    let b = triangle.b - centre;
    let c = triangle.c - centre;
    var way = shorter(nearest_on_side(a, sides[0]), nearest_on_side(b, sides[1]));
    way = shorter(way, nearest_on_side(c, sides[2]));
    // Within rounding of a side, the side is as good, and a sliver has nothing else.
    let outward = max(dot(a, sides[0].inward), max(dot(b, sides[1].inward), dot(c, sides[2].inward)));
    if outward < -1e-6 * dot(a, a) {
        way = unit_normal * dot(unit_normal, a);
    }
    let squared = dot(way, way);
    if squared < BAND_RADIUS * BAND_RADIUS {
        let index = slab_row(voxel) * u32(params.scatter.dims.x) + u32(voxel.x);
        atomicMin(&band[index], band_key(band_steps(sqrt(squared)), way));
    }
}
