// Within half a voxel of a wall, the nearest node may lie on its other side. The surfels' true planes
// tell which nodes share a point's air.

import self::HIT;

// A point that is nearer a plane than this many voxels lies in it, and on neither side.
const IN_PLANE = 1.5 / f32(PLANE_STEPS);
// Voxels back along a line of sight that grazes a surface, by which it has left that surface. Nearer
// is less likely to be cut off by clutter; in coarse levels, farther is clear of a room's corner.
const GRAZING_VOXELS = 4.0;
const GRAZING_VOXELS_PER_LEVEL = 1.5;

// The eight nodes around a point, as bits by their `corner_offset`.
struct Surroundings {
    corner: vec3i,
    // Those just across a wall from it, and all that open links join to them.
    across: u32,
    beyond: u32,
    // What takes the point clear of that wall's staircase.
    lift: vec3f,
}

fn nearest_corner(corner: vec3i, point: vec3f) -> u32 {
    return dot(vec3u(point >= vec3f(corner + 1)), vec3u(1u, 2u, 4u));
}

fn nodes_below(plane: vec4f, corner: vec3i, height: f32) -> u32 {
    let near = dot(plane, vec4f(vec3f(corner) + 0.5, 1.0)) + vec4f(0.0, plane.x, plane.y, plane.x + plane.y);
    return dot(vec4u(near < vec4f(height)) + 16u * vec4u(near + plane.z < vec4f(height)), vec4u(1u, 2u, 4u, 8u));
}

fn surroundings_of(level: u32, point: vec3f) -> Surroundings {
    let corner = vec3i(floor(point - 0.5));
    let links = cube_links(level, corner) * u32(level_holds(level, corner, 1));
    var found = Surroundings(corner, 0u, 0u, vec3f());
    for (var axes = dot(vec3u(links != vec3u()), vec3u(1u, 2u, 4u)); axes != 0u; axes &= axes - 1u) {
        // The surfel of the nearest link speaks for an axis.
        let axis = firstTrailingBit(axes);
        let blocked = dot(links, vec3u(axis_step(axis)));
        let nearest = nearest_corner(corner, point) & ~(1u << axis);
        let node = corner + corner_offset(select(firstTrailingBit(blocked), nearest, ((blocked >> nearest) & 1u) != 0u));
        let surface = surfaces[hit_surfel(Hit(true, 2u * axis + 1u, level, node))];
        let plane = surface_plane(surface, node);
        let normal = plane.xyz;
        let height = dot(plane, vec4f(point, 1.0));
        // The mean plane of several surfaces may miss a link, and then says nothing of it.
        let crossed = blocked & nodes_below(plane, corner, IN_PLANE) & (~nodes_below(plane, corner, -IN_PLANE) >> (1u << axis));
        if plain_crossings(surface) != 0u && crossed != 0u && abs(height) > IN_PLANE {
            found.across |= select(crossed << (1u << axis), crossed, height > 0.0);
            found.lift = normal * (sign(height) * max(staircase_height(normal) - abs(height), 0.0));
        }
    }
    let open = vec3u(0x55u, 0x33u, 0x0fu) & ~links;
    found.beyond = found.across;
    for (var round = 0u; round < 2u; round++) {
        let joined = ((vec3u(found.beyond) & open) << vec3u(1u, 2u, 4u)) | ((vec3u(found.beyond) >> vec3u(1u, 2u, 4u)) & open);
        found.beyond |= joined.x | joined.y | joined.z;
    }
    return found;
}

// Whether the voxel that holds `point` has its node across a wall from it.
fn is_walled_off(level: u32, point: vec3f) -> bool {
    let around = surroundings_of(level, point);
    return ((around.across >> nearest_corner(around.corner, point)) & 1u) != 0u;
}

// `point + offset`, or as near it as the air that `point` is in allows.
fn air_near(level: u32, point: vec3f, offset: vec3f) -> RayStart {
    let around = surroundings_of(level, point);
    let goal = point + offset + around.lift;
    // Beside a convex edge a point is behind one of the planes, and all nodes may seem to be beyond it.
    let wrong = select(around.beyond, around.across, around.beyond == 0xffu);
    if wrong == 0xffu || !level_holds(level, around.corner, 1) {
        return RayStart(goal, level);
    }
    var best = vec4f(1e30);
    for (var i = 0u; i < 8u; i++) {
        let node = vec3f(around.corner + corner_offset(i));
        let apart = distance(node + 0.5, goal);
        best = select(best, vec4f(node, apart), ((wrong >> i) & 1u) == 0u && apart < best.w);
    }
    return approach(level, vec3i(best.xyz), goal, 1u);
}

// For a surface that the camera sees.
fn start_from_view(position: vec3f, normal: vec3f, to_viewer: vec3f) -> RayStart {
    let level = starting_level(position);
    if level > clipmap.coarsest {
        return RayStart(vec3f(), level);
    }
    let surface = level_point(level, position);
    let start = open_air_in_sight(level, surface, normal, to_viewer, true);
    if start.level == level {
        return start;
    }
    let back = min(GRAZING_VOXELS + GRAZING_VOXELS_PER_LEVEL * f32(level), 12.0);
    let in_sight = air_near(level, surface + back * to_viewer, vec3f());
    return start_on(level, vec3i(floor(in_sight.point)), surface, normal, u32(back) + 4u);
}
