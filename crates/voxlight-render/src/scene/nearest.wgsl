import self::ANY_SCENE;
import self::SURFACE;
import self::TRACE;

// Panes that a ray passes before it is taken to be blocked.
const MAX_LAYERS = 12u;

// The first surface on a ray, named as `visibility` names it. Unlike a shadow ray it cannot stop at
// any surface, so it takes near boxes first and shortens itself at each hit.
fn nearest_surface(world_ray: Ray, first_reach: f32, only_clear: bool, pixel: vec2u) -> vec2u {
    var seen = vec2u();
    var reach = first_reach;
    let top_ray = Ray(world_ray.origin + frame.camera_in_top_level, world_ray.direction);
    var ray = top_ray;
    var instance = NO_INSTANCE;
    var stack: array<u32, STACK_SIZE>;
    stack[0] = frame.top_level_root;
    var depth = 1u;
    var depth_at_entry = 0u;
    while depth > 0u {
        if depth == depth_at_entry {
            instance = NO_INSTANCE;
            ray = top_ray;
        }
        depth--;
        var link = stack[depth];
        if link >= LEAF && instance == NO_INSTANCE {
            let entry = entries[leaf_items(link).x];
            if only_clear && instances[entry.x].is_clear == 0u {
                continue;
            }
            instance = entry.x;
            link = entry.y;
            depth_at_entry = depth;
            ray = mesh_ray(instance, world_ray);
        }
        if link < LEAF {
            let met = meets_children(link, ray.origin, finite_inverse(ray.direction), reach);
            let ranks = ranks_from_farthest(link, ray.direction, met);
            let count = dot(vec4u(met), vec4u(1u));
            if depth + count <= STACK_SIZE {
                let links = nodes[link].links;
                for (var child = 0u; child < 4u; child++) {
                    if met[child] {
                        stack[depth + ranks[child]] = links[child];
                    }
                }
                depth += count;
            }
        } else {
            let triangles = leaf_items(link);
            let axes = axes_across(ray.direction);
            for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
                let crossing = cross_triangle(instance, triangle, ray, axes, reach, pixel);
                if crossing.distance > 0.0 {
                    seen = vec2u(instance + 1u, triangle);
                    reach = crossing.distance;
                }
            }
        }
    }
    return seen;
}

// A pixel's line of sight, as far as what was rasterised there.
struct Sight {
    ray: Ray,
    reach: f32,
}

fn sight_at(pixel: vec2u, seen: vec2u) -> Sight {
    let ray = camera_ray(vec2f(pixel) + 0.5);
    var sight = Sight(Ray(ray.origin, normalize(ray.direction)), 1e30);
    if seen.x != 0u {
        sight.reach = SHORT_OF_LIGHT * distance(visible_surface(pixel, vec2u(1u), seen).position, ray.origin);
    }
    return sight;
}

fn first_clear(sight: Sight, pixel: vec2u) -> vec2u {
    if frame.has_clear == 0u {
        return vec2u();
    }
    return nearest_surface(sight.ray, sight.reach, true, pixel);
}

// For each child that is `met`, how many of the others that are lie farther along `direction`.
fn ranks_from_farthest(node: u32, direction: vec3f, met: vec4<bool>) -> vec4u {
    let planes = nodes[node].planes;
    let along = mat3x4f(planes[0] + planes[3], planes[1] + planes[4], planes[2] + planes[5]) * direction;
    // Whole numbers that keep the order and never tie, so that no two children share a rank.
    let bits = bitcast<vec4u>(along);
    let ordered = select(bits | vec4u(0x80000000u), ~bits, bits >= vec4u(0x80000000u));
    let key = (ordered & vec4u(~3u)) | vec4u(0u, 1u, 2u, 3u);
    return vec4u(met.yzwx & (key.yzwx > key)) + vec4u(met.zwxy & (key.zwxy > key)) + vec4u(met.wxyz & (key.wxyz > key));
}
