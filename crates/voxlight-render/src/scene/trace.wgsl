import self::SCENE;
import self::bvh::LINKS;

var<storage> nodes: array<Node>;
// What a leaf of the top level names: an instance, and a link into its mesh's hierarchy.
var<storage> entries: array<vec2u>;

// A node adds at most three, and a ray rarely meets that many of its children.
const STACK_SIZE = 64u;
// Widens a box's span by the rounding in it. Ize 2013, "Robust BVH Ray Traversal".
const SPAN_SLACK = 1.0000004;
// The share of the way to a light that is traced. One that lies in a surface is not shadowed by it.
const SHORT_OF_LIGHT = 0.9999;

// One over a direction, kept finite so that a ray along a box's face gives no NaN.
fn finite_inverse(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
}

// Which of a node's four children a ray meets, and where it enters their boxes.
struct Children {
    met: vec4<bool>,
    distances: vec4f,
}

fn meet_children(node: u32, origin: vec3f, inverse: vec3f, reach: f32) -> Children {
    let flip = select(vec3u(0u), vec3u(3u), inverse < vec3f());
    let near_x = (nodes[node].planes[flip.x] - origin.x) * inverse.x;
    let near_y = (nodes[node].planes[1u + flip.y] - origin.y) * inverse.y;
    let near_z = (nodes[node].planes[2u + flip.z] - origin.z) * inverse.z;
    let far_x = (nodes[node].planes[3u - flip.x] - origin.x) * inverse.x;
    let far_y = (nodes[node].planes[4u - flip.y] - origin.y) * inverse.y;
    let far_z = (nodes[node].planes[5u - flip.z] - origin.z) * inverse.z;
    let near = max(max(near_x, near_y), max(near_z, vec4f()));
    let far = min(min(far_x, far_y), min(far_z, vec4f(reach)));
    return Children(near <= far * SPAN_SLACK, near);
}

// Two axes at right angles to `direction`.
fn axes_across(direction: vec3f) -> mat2x3f {
    let d = direction;
    let first = normalize(select(vec3f(0.0, -d.z, d.y), vec3f(-d.y, d.x, 0.0), abs(d.x) > abs(d.z)));
    return mat2x3f(first, cross(d, first));
}

fn distance_to_plane(ray: Ray, a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let normal = cross(b - a, c - a);
    return dot(a - ray.origin, normal) / dot(ray.direction, normal);
}

// Where a ray meets a triangle. The rest is known only if its instance has holes.
struct Crossing {
    // 0 if it does not.
    distance: f32,
    uvs: vec4f,
    color: vec3f,
}

// Corners are projected along the ray, each by itself, so neighbouring triangles leave no crack:
// Woop et al. 2013, "Watertight Ray/Triangle Intersection".
fn cross_triangle(instance: u32, triangle: u32, ray: Ray, axes: mat2x3f, reach: f32, pixel: vec2u) -> Crossing {
    let a = corners[3u * triangle];
    let b = corners[3u * triangle + 1u];
    let c = corners[3u * triangle + 2u];
    let pa = (a.position - ray.origin) * axes;
    let pb = (b.position - ray.origin) * axes;
    let pc = (c.position - ray.origin) * axes;
    let x = vec3f(pa.x, pb.x, pc.x);
    let y = vec3f(pa.y, pb.y, pc.y);
    let areas = cross(x, y);
    // A fused multiply-add rounds an edge's area differently in its two triangles.
    let rounding = 1.2e-7 * abs(x.yzx * y.zxy);
    if any(areas < -rounding) == any(areas > rounding) {
        return Crossing();
    }
    let t = distance_to_plane(ray, a.position, b.position, c.position);
    let within = t > 0.0 && t < reach;
    if !within || instances[instance].has_holes == 0u {
        return Crossing(select(0.0, t, within), vec4f(), vec3f());
    }
    let weights = areas / (areas.x + areas.y + areas.z);
    let va = vertices[a.vertex];
    let vb = vertices[b.vertex];
    let vc = vertices[c.vertex];
    let color = mat3x4f(vertex_color(va.color), vertex_color(vb.color), vertex_color(vc.color)) * weights;
    let uvs = mat3x4f(vec4f(va.uv, va.second_uv), vec4f(vb.uv, vb.second_uv), vec4f(vc.uv, vc.second_uv)) * weights;
    // Counting from the other end keeps a ray's draw apart from the rasteriser's.
    return Crossing(select(0.0, t, is_solid(instance, ~triangle, uvs.xy, color.a, pixel)), uvs, color.rgb);
}

// What the glass on a shadow ray has let through so far, and where the last of it was.
var<private> passed_light: vec3f;
var<private> passed_distances: vec4f;

fn begin_shadow_ray() {
    passed_light = vec3f(1.0);
    passed_distances = vec4f();
}

// Glass tints the ray instead. It counts once, though a sliver is met in pieces and an edge from both sides.
fn crossing_blocks(instance: u32, triangle: u32, ray: Ray, crossing: Crossing) -> bool {
    if IS_PLAIN || crossing.distance == 0.0 || instances[instance].is_clear == 0u {
        return crossing.distance > 0.0;
    }
    let share = clear_share(instance, crossing.uvs);
    if all(abs(passed_distances - crossing.distance) > vec4f(1e-5 * crossing.distance)) {
        let material = instances[instance].material;
        let tint = materials[material].base_color.rgb * crossing.color * first_mip(srgb_atlas, materials[material].base_color_map, crossing.uvs).rgb;
        let a = corners[3u * triangle].position;
        let normal = cross(corners[3u * triangle + 1u].position - a, corners[3u * triangle + 2u].position - a);
        passed_light *= tint * share * unreflected(materials[material].specular, dot(normal, ray.direction) / length(world_normal(instance, normal)));
        passed_distances = vec4f(crossing.distance, passed_distances.xyz);
    }
    return share == 0.0;
}

fn triangle_blocks(instance: u32, triangle: u32, ray: Ray, axes: mat2x3f, reach: f32, pixel: vec2u) -> bool {
    return crossing_blocks(instance, triangle, ray, cross_triangle(instance, triangle, ray, axes, reach, pixel));
}

// Any opaque surface that lies on `world_ray` before `reach`, named as `visibility` names it. Each node is
// visited at most once. Neighbouring pixels' shadow rays keep together, so it neither sorts nor pauses.
fn any_surface(world_ray: Ray, reach: f32, pixel: vec2u) -> vec2u {
    let top_ray = Ray(world_ray.origin + frame.camera_in_top_level, world_ray.direction);
    let top_inverse = finite_inverse(top_ray.direction);
    var ray = top_ray;
    var inverse = top_inverse;
    var instance = NO_INSTANCE;
    var stack: array<u32, STACK_SIZE>;
    var depth = 0u;
    var depth_at_entry = 0u;
    var link = frame.top_level_root;
    var found = vec2u();
    loop {
        if link >= LEAF && instance == NO_INSTANCE {
            let entry = entries[leaf_items(link).x];
            instance = entry.x;
            link = entry.y;
            depth_at_entry = depth;
            ray = mesh_ray(instance, world_ray);
            inverse = finite_inverse(ray.direction);
        }
        var next = 0u;
        var has_next = false;
        if link < LEAF {
            let met = meet_children(link, ray.origin, inverse, reach).met;
            let links = nodes[link].links;
            for (var child = 0u; child < 4u; child++) {
                if met[child] {
                    if has_next && depth < STACK_SIZE {
                        stack[depth] = next;
                        depth++;
                    }
                    next = links[child];
                    has_next = true;
                }
            }
        } else {
            let triangles = leaf_items(link);
            let axes = axes_across(ray.direction);
            for (var triangle = triangles.x; triangle < triangles.y && found.x == 0u; triangle++) {
                if triangle_blocks(instance, triangle, ray, axes, reach, pixel) {
                    found = vec2u(instance + 1u, triangle);
                }
            }
        }
        if !has_next {
            if found.x != 0u || depth == 0u {
                break;
            }
            if depth == depth_at_entry {
                instance = NO_INSTANCE;
                ray.origin = top_ray.origin;
                inverse = top_inverse;
            }
            depth--;
            next = stack[depth];
        }
        link = next;
    }
    return found;
}
