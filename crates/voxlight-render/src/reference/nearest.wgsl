import crate::scene::TRACE;

// The first surface on a ray, named as `visibility` names it. Unlike a shadow ray it cannot stop at
// any surface, so it takes near boxes first and shortens itself at each hit.
fn nearest_surface(world_ray: Ray, pixel: vec2u) -> vec2u {
    var seen = vec2u();
    var reach = 1e30;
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
                if triangle_blocks(instance, triangle, ray, axes, reach, pixel) {
                    seen = vec2u(instance + 1u, triangle);
                    let corner = 3u * triangle;
                    reach = distance_to_plane(ray, corners[corner].position, corners[corner + 1u].position, corners[corner + 2u].position);
                }
            }
        }
    }
    return seen;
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
