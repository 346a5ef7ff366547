// Finds the links that triangles cross. The walker visits each cell that a triangle overlaps, and the
// importer's `store_crossings(cell_address, Crossings)` keeps the result.

struct CulledClusters {
    counts: vec4u,
    clusters: array<vec4u>,
}

var<storage> culled: CulledClusters;

// The triangle that this thread is on, in node coordinates.
struct Current {
    instance: u32,
    triangle: u32,
    level: u32,
    corners: mat3x3f,
}

var<private> current: Current;

struct Crossings {
    links: Cell,
    // Sums of barycentric weights over the crossings.
    weights: vec3f,
    // Twice the area, in voxel faces, along the front normal.
    normal: vec3f,
}

fn walk_rules() -> WalkRules {
    return WalkRules(0u, false, 0.25 * SEAM, 4.0, 1.0);
}

fn make_current(instance: u32, triangle: u32, level: u32, world: mat3x3f) -> WalkTriangle {
    let corners = mat3x3f(node_point(level, world[0]), node_point(level, world[1]), node_point(level, world[2]));
    current = Current(instance, triangle, level, corners);
    let dirty = params.dirty[level];
    return WalkTriangle(0.25 * corners[0], 0.25 * corners[1], 0.25 * corners[2], dirty.first.xyz, dirty.last.xyz);
}

// An item is the instance above four bits of level, and the triangle.
fn walk_load(item: vec2u) -> WalkTriangle {
    let instance = item.x >> 4u;
    return make_current(instance, item.y, item.x & 15u, triangle_corners(instance, item.y, clipmap.reference));
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, cell: vec3i, count: u32) {
    if brick_is_dirty(current.level, cell >> vec3u(2u)) {
        let crossings = find_crossings(cell);
        if any(crossings.weights != vec3f()) {
            store_crossings(cell_address(current.level, cell), crossings);
        }
    }
}

// A fixed number of workgroups stride over the list, with a thread for each triangle of a cluster.
@compute @workgroup_size(CLUSTER_TRIANGLES)
fn walk_clusters(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var slot = group.x; slot < culled.counts[params.turn]; slot += params.cluster_groups) {
        let cluster = culled.clusters[slot];
        let triangle = cluster.y * CLUSTER_TRIANGLES + lane;
        if triangle >= instance_triangle_count(cluster.x) {
            continue;
        }
        let world = triangle_corners(cluster.x, triangle, clipmap.reference);
        let least = min(world[0], min(world[1], world[2]));
        let greatest = max(world[0], max(world[1], world[2]));
        for (var rest = cluster.z; rest != 0u; rest &= rest - 1u) {
            let level = firstTrailingBit(rest);
            if may_block_dirty_links(level, node_point(level, least), node_point(level, greatest)) {
                walk_triangle(vec2u((cluster.x << 4u) | level, triangle), make_current(cluster.x, triangle, level, world));
            }
        }
    }
}

// The triangle's plane in whole numbers. Every link, whatever its axis or cell, then agrees on which
// side a node lies, which is what makes the surface watertight.
struct NodePlane {
    slope: vec3i,
    // The value at the cell's first node.
    height: i32,
}

fn node_plane(normal: vec3f, first_node: vec3i) -> NodePlane {
    // With 512 nodes a side, three terms of 2^19 a node stay within 31 bits.
    let scaled = normal * (524288.0 / max(abs(normal.x), max(abs(normal.y), abs(normal.z))));
    let low = vec3f(clipmap.levels[current.level].low);
    let anchor = clamp(floor(current.corners[0]), low, low + f32(clipmap.side));
    let slope = vec3i(round(scaled));
    let height = i32(round(dot(scaled, anchor - current.corners[0])));
    return NodePlane(slope, height + dot(slope, first_node - vec3i(anchor)));
}

// The share of the current triangle's surface that is there, at these barycentric weights.
fn coverage_at(weights: vec3f, twice_area: f32) -> f32 {
    let paint = triangle_paint(current.instance, current.triangle);
    let voxel_uv_area = 2.0 * paint_uv_area(paint) / twice_area;
    let material = instance_material(current.instance);
    return material_coverage(material, paint.uvs * weights, voxel_uv_area, (paint.colors * weights).a);
}

fn find_crossings(cell: vec3i) -> Crossings {
    let first_node = 4 * cell;
    let normal = cross(current.corners[1] - current.corners[0], current.corners[2] - current.corners[0]);
    var found = Crossings(Cell(), vec3f(), normal);
    if dot(normal, normal) < 1e-20 {
        return found;
    }
    let plane = node_plane(normal, first_node);
    let a = current.corners[0] - vec3f(first_node);
    let b = current.corners[1] - vec3f(first_node);
    let c = current.corners[2] - vec3f(first_node);
    let farthest = max(abs(a), max(abs(b), abs(c)));
    let seam = SEAM + 4e-7 * max(farthest.x, max(farthest.y, farthest.z));
    let first = vec3i(max(ceil(min(a, min(b, c)) - seam), vec3f(0.0)));
    let last = vec3i(min(floor(max(a, max(b, c)) + seam), vec3f(3.0)));
    let has_holes = (material_flags(instance_material(current.instance)) & MATERIAL_HAS_HOLES) != 0u;

    // Each pass looks along x of a frame that turns x, y, z into y, z, x.
    var corners = transpose(mat3x3f(a, b, c));
    var slope = plane.slope;
    var from_line = first;
    var to_line = last;
    var stride = vec3i(1, 4, 16);
    for (var axis = 0u; axis < 3u; axis++) {
        // Edge functions, positive inside. That of the edge opposite a corner is the corner's weight.
        let facing = f32(sign(slope.x));
        let by_y = facing * (corners[2].yzx - corners[2].zxy);
        let by_z = facing * (corners[1].zxy - corners[1].yzx);
        let at_first = -(by_y * corners[1].yzx + by_z * corners[2].yzx);
        let slack = seam * (abs(by_y) + abs(by_z));
        var links = vec2u();
        for (var z = from_line.z; z <= to_line.z && slope.x != 0; z++) {
            for (var y = from_line.y; y <= to_line.y; y++) {
                let edges = at_first + by_y * f32(y) + by_z * f32(z);
                let start = plane.height + slope.y * y + slope.z * z;
                let crossed = vec4i((start + slope.x * vec4i(1, 2, 3, 4) >= vec4i()) != vec4(start >= 0));
                if crossed.w == 0 || any(edges < -slack) {
                    continue;
                }
                let link = u32(dot(stride, vec3i(4 - dot(crossed, vec4i(1)), y, z)));
                let inside = max(edges, vec3f()) + 1e-20;
                let weights = inside / dot(inside, vec3f(1.0));
                if has_holes {
                    let chance = unit_floats(hash3(vec3u(cell_address(current.level, cell), link, axis))).x;
                    if coverage_at(weights, length(normal)) <= chance {
                        continue;
                    }
                }
                links |= part_bit(link);
                found.weights += weights;
            }
        }
        found.links = Cell(vec4u(found.links.xy_links.zw, found.links.z_links), links, vec2u());
        corners = mat3x3f(corners[1], corners[2], corners[0]);
        slope = slope.yzx;
        from_line = from_line.yzx;
        to_line = to_line.yzx;
        stride = stride.yzx;
    }
    return found;
}
