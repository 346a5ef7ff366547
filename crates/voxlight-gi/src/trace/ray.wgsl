// Follows a ray from node to node (Amanatides and Woo 1987), leaping over empty cells and bricks. It
// moves to a coarser level when it leaves its own.

// The cells of each brick that have blocked links.
var<storage> bricks: array<vec2u>;
var<storage> surfels: array<Surfel>;

// A ray that needs more steps than this counts as blocked.
const MAX_RAY_STEPS = 640u;
const NO_FACE = 6u;

struct Hit {
    blocked: bool,
    // NO_FACE if it is not known what blocked the ray.
    face: u32,
    level: u32,
    // The node below the link.
    node: vec3i,
}

// Where a ray leaves the box that holds all geometry.
fn ray_exit(start: RayStart, direction: vec3f) -> vec3f {
    let origin = world_point(min(start.level, clipmap.coarsest), start.point);
    let far = abs(select(clipmap.least, clipmap.greatest, direction > vec3f()) - origin);
    let lengths = far / max(abs(direction), vec3f(1e-9));
    return origin + direction * min(lengths.x, min(lengths.y, lengths.z));
}

// The first face between `first` and `end`, a position relative to the reference point.
fn trace_ray(first: RayStart, end: vec3f) -> Hit {
    var start = first;
    var steps = 0u;
    while start.level <= clipmap.coarsest {
        let level = start.level;
        let travel = level_point(level, end) - start.point;
        let rising = travel >= vec3f();
        // An axis with no travel is never crossed.
        let inverse = select(vec3f(-1.0), vec3f(1.0), rising) / max(abs(travel), vec3f(1e-12));
        var node = vec3i(floor(start.point));
        // The axis along which the ray has just come down into this voxel.
        var dropped = vec3<bool>();
        loop {
            let brick = bricks[brick_address(level, node >> vec3u(4u))];
            let cell = part_index(node >> vec3u(2u));
            let half = select(brick.x, brick.y, cell >= 32u);
            // One less than the side of the empty cube around the node.
            var span = select(select(3, 7, ((half >> (cell & 10u)) & 0x00330033u) == 0u), 15, !any_part(brick));
            var blocked = vec3<bool>();
            if ((half >> (cell & 31u)) & 1u) != 0u {
                blocked = blocked_in_cell(cells[cell_address(level, node >> vec3u(2u))], node);
                span = 0;
            }
            if any(blocked & dropped) {
                return Hit(true, dot(vec3u(dropped), vec3u(1u, 3u, 5u)), level, node);
            }

            let edge = select(node & vec3i(~span), node | vec3i(span), rising);
            let times = (vec3f(edge + vec3i(rising)) - start.point) * inverse;
            let time = min(times.x, min(times.y, times.z));
            if time >= 1.0 {
                return Hit();
            }
            let on_x = times.x == time;
            let on_y = !on_x && times.y == time;
            let crossing = vec3(on_x, on_y, !on_x && !on_y);
            if any(blocked & crossing & rising) {
                return Hit(true, dot(vec3u(crossing), vec3u(0u, 2u, 4u)), level, node);
            }

            // Clamping keeps rounding from taking a step backward, or sideways out of the cube.
            let point = start.point + time * travel;
            let last = select(clamp(vec3i(floor(point)), min(node, edge), max(node, edge)), edge, crossing);
            node = last + select(vec3i(), select(vec3i(-1), vec3i(1), rising), crossing);
            dropped = crossing & !rising;
            steps++;
            if !level_holds(level, node, 0) || steps >= MAX_RAY_STEPS {
                start.point = point;
                node = last;
                break;
            }
        }
        if level == clipmap.coarsest && steps < MAX_RAY_STEPS {
            break;
        }
        start = coarser_start(level, node, start.point);
        if start.level == 0u || steps >= MAX_RAY_STEPS {
            return Hit(true, NO_FACE, 0u, vec3i());
        }
    }
    return Hit();
}

// The surfel that a blocked ray met, or 0, which is always black.
fn hit_surfel(hit: Hit) -> u32 {
    let chains = cells[cell_address(hit.level, hit.node >> vec3u(2u))].surfels;
    var index = select(chains.x, chains.y, (hit.face & 1u) == 1u);
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == hit.face && has_part(surfel.links, part_index(hit.node)) {
            return index;
        }
        index = surfel_next(surfel);
    }
    return 0u;
}
