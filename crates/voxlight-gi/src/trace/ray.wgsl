// Follows a ray from node to node (Amanatides and Woo 1987), leaping over empty cubes of every size.
// Where it leaves a level it goes on in the next, and so widens like a cone.

var<storage> bricks: array<Brick>;
var<storage> surfels: array<Surfel>;

// A ray that needs more steps than this in one level counts as blocked.
const MAX_RAY_STEPS = 512u;
const NO_FACE = 6u;
// Coordinates are below this power of two, so flipping their bits mirrors them.
const MIRROR = 1024;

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
    while start.level <= clipmap.coarsest {
        let level = start.level;
        let travel = level_point(level, end) - start.point;
        // Mirror the axes so that the ray rises on all. Time runs from 0 to 1 at the end.
        let rising = travel >= vec3f();
        let flip = select(vec3i(MIRROR - 1), vec3i(), rising);
        let origin = select(f32(MIRROR) - start.point, start.point, rising);
        let speed = max(abs(travel), vec3f(1e-12));
        let pace = 1.0 / speed;
        let low = clipmap.levels[level].low;
        let exits = (vec3f(select(MIRROR - low, low + clipmap.side, rising)) - origin) * pace;
        let stop = min(min(exits.x, exits.y), min(exits.z, 1.0));

        let octant_shift = dot(vec3u(rising), vec3u(4u, 8u, 16u));
        let side = 1 << clipmap.brick_bits;
        let first_brick = level << (3u * clipmap.brick_bits);
        var node = vec3i(floor(start.point)) ^ flip;
        // The axis along which the ray entered this voxel, and that along which it leaves.
        var entered = vec3<bool>();
        var leaving = vec3<bool>();
        var blocked = vec3<bool>();
        var steps = 0u;
        loop {
            let place = node ^ flip;
            let address = first_brick + u32(dot(place & vec3i(clipmap.side - 16), vec3i(1, side, side * side)) >> 4u);
            let brick = bricks[address];
            let cell = u32(dot(place & vec3i(12), vec3i(1, 4, 16)) >> 2u);
            let cell_bits = select(brick.cells.x, brick.cells.y, cell >= 32u);
            let empty_bricks = i32((brick.skips >> octant_shift) & 15u);
            // One less than the side of the empty, aligned cube around the node.
            var span = select(select(3, 7, octet_is_empty(cell_bits, cell)), 15, empty_bricks != 0);
            blocked = vec3<bool>();
            if ((cell_bits >> (cell & 31u)) & 1u) != 0u {
                let voxel = u32(dot(place & vec3i(3), vec3i(1, 4, 16)));
                let links = cells[2u * (address * BRICK_CELLS + cell) + voxel / 32u].xyz;
                blocked = (links & vec3u(1u << (voxel & 31u))) != vec3u();
                span = i32(octet_is_empty(links.x | links.y | links.z, voxel));
            }

            let edge = (node | vec3i(span)) + 16 * max(empty_bricks - 1, 0);
            let times = (vec3f(edge + 1) - origin) * pace;
            let time = min(times.x, min(times.y, times.z));
            let on_x = times.x == time;
            let on_y = !on_x && times.y == time;
            leaving = vec3(on_x, on_y, !on_x && !on_y) & vec3(time < stop);
            // Clamping keeps rounding from taking a step backward, or sideways out of the cube.
            let reached = clamp(vec3i(origin + min(time, stop) * speed), node, edge);
            steps++;
            // A node's links lead up the unmirrored axes: falling rays cross them on the way in.
            if any(blocked & select(entered, leaving, rising)) || time >= stop || steps == MAX_RAY_STEPS {
                node = reached;
                break;
            }
            node = select(reached, edge + 1, leaving);
            entered = leaving;
        }

        let dropped_onto = blocked & entered & !rising;
        let met = select(blocked & leaving & rising, dropped_onto, any(dropped_onto));
        if any(met) {
            return Hit(true, dot(vec3u(met), vec3u(0u, 2u, 4u)) + u32(any(dropped_onto)), level, node ^ flip);
        }
        if steps < MAX_RAY_STEPS && (stop >= 1.0 || level == clipmap.coarsest) {
            break;
        }
        start = coarser_start(level, node ^ flip, start.point + stop * travel);
        if start.level == 0u || steps == MAX_RAY_STEPS {
            return Hit(true, NO_FACE, 0u, vec3i());
        }
    }
    return Hit();
}

// Whether the aligned 2 × 2 × 2 parts around `index` are all clear, in the word that holds it.
fn octet_is_empty(word: u32, index: u32) -> bool {
    return ((word >> (index & 10u)) & 0x00330033u) == 0u;
}

// The middle of the face that a blocked ray met, relative to the reference point.
fn hit_position(hit: Hit) -> vec3f {
    return world_point(hit.level, vec3f(hit.node) + 0.5 + 0.5 * vec3f(axis_step(hit.face / 2u)));
}

// The surfel that a blocked ray met, or 0, which is always black.
fn hit_surfel(hit: Hit) -> u32 {
    var index = cells[2u * cell_address(hit.level, hit.node >> vec3u(2u)) + (hit.face & 1u)].w;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == hit.face && has_part(surfel.links, part_index(hit.node)) {
            return index;
        }
        index = surfel_next(surfel);
    }
    return 0u;
}
