// A ray's walk through both levels of hierarchy, near boxes first. It goes a step at a time, so that
// a thread can start its next ray while its neighbours are still on their last.

import self::TRACE;

// A leaf of nothing.
const NO_LINK = LEAF;
// Sorts after the key of any child that a ray meets.
const MISSED = 0xffffffffu;
// The reach of a ray that has no end.
const FAR = 1e30;

alias Stack = array<u32, STACK_SIZE>;

// Asks for the first surface on a ray before `reach`.
struct Search {
    ray: Ray,
    reach: f32,
    // Up to here it is a shadow ray: glass only tints it, and any other surface will do.
    shadow_reach: f32,
    only_clear: bool,
    // Seeds the draws of alpha.
    pixel: vec2u,
}

struct Walk {
    // Its reach shortens at each surface.
    search: Search,
    // The ray in the space of `instance`, or of the top level.
    ray: Ray,
    inverse: vec3f,
    axes: mat2x3f,
    instance: u32,
    // What it visits next, or `NO_LINK` when it is over.
    link: u32,
    depth: u32,
    depth_at_entry: u32,
    // What it has found, named as `visibility` names it.
    seen: vec2u,
}

var<private> walk: Walk;

fn begin_walk(search: Search) {
    begin_shadow_ray();
    walk.search = search;
    walk.link = frame.top_level_root;
    walk.depth = 0u;
    walk.seen = vec2u();
    enter_top_level();
}

fn enter_top_level() {
    walk.instance = NO_INSTANCE;
    walk.ray.origin = walk.search.ray.origin + frame.camera_in_top_level;
    walk.inverse = finite_inverse(walk.search.ray.direction);
}

fn enter_instance() {
    let entry = entries[leaf_items(walk.link).x];
    if walk.search.only_clear && instances[entry.x].is_clear == 0u {
        walk.link = NO_LINK;
        return;
    }
    walk.instance = entry.x;
    walk.link = entry.y;
    walk.depth_at_entry = walk.depth;
    walk.ray = mesh_ray(entry.x, walk.search.ray);
    walk.inverse = finite_inverse(walk.ray.direction);
    walk.axes = axes_across(walk.ray.direction);
}

// A sorting network of five comparators.
fn sorted(keys: vec4u) -> vec4u {
    let lesser = min(keys.xz, keys.yw);
    let greater = max(keys.xz, keys.yw);
    let middle = vec2u(max(lesser.x, lesser.y), min(greater.x, greater.y));
    return vec4u(min(lesser.x, lesser.y), min(middle.x, middle.y), max(middle.x, middle.y), max(greater.x, greater.y));
}

fn link_of(links: vec4u, key: u32) -> u32 {
    let pair = select(links.xy, links.zw, (key & 2u) != 0u);
    return select(pair.x, pair.y, (key & 1u) != 0u);
}

fn put_off(stack: ptr<function, Stack>, links: vec4u, key: u32) {
    if key != MISSED && walk.depth < STACK_SIZE {
        (*stack)[walk.depth] = link_of(links, key);
        walk.depth++;
    }
}

fn visit_node(stack: ptr<function, Stack>) {
    let children = meet_children(walk.link, walk.ray.origin, walk.inverse, walk.search.reach);
    let links = nodes[walk.link].links;
    // A distance's bits order as it does, and the lowest two can name the child.
    let named = (bitcast<vec4u>(children.distances) & vec4u(0x7ffffffcu)) | vec4u(0u, 1u, 2u, 3u);
    let keys = sorted(select(vec4u(MISSED), named, children.met));
    put_off(stack, links, keys.w);
    put_off(stack, links, keys.z);
    put_off(stack, links, keys.y);
    walk.link = select(link_of(links, keys.x), NO_LINK, keys.x == MISSED);
}

// One triangle only, or threads at nodes would wait for the fullest leaf.
fn visit_triangle() {
    let triangles = leaf_items(walk.link);
    let triangle = triangles.x;
    walk.link = select(NO_LINK, leaf_without_first(walk.link), triangle + 1u < triangles.y);
    let crossing = cross_triangle(walk.instance, triangle, walk.ray, walk.axes, walk.search.reach, walk.search.pixel);
    if crossing.distance > walk.search.shadow_reach {
        walk.seen = vec2u(walk.instance + 1u, triangle);
        walk.search.reach = crossing.distance;
    } else if crossing_blocks(walk.instance, triangle, walk.ray, crossing) {
        walk.seen = vec2u(walk.instance + 1u, triangle);
        walk.link = NO_LINK;
        walk.depth = 0u;
    }
}

// Returns whether the walk is over. The caller holds the stack, since WGSL clears an array each time
// that it is declared.
fn step_walk(stack: ptr<function, Stack>) -> bool {
    if walk.link >= LEAF && walk.instance == NO_INSTANCE {
        enter_instance();
    }
    if walk.link < LEAF {
        visit_node(stack);
    }
    if walk.link > NO_LINK && walk.instance != NO_INSTANCE {
        visit_triangle();
    }
    if walk.link == NO_LINK && walk.depth > 0u {
        if walk.depth == walk.depth_at_entry {
            enter_top_level();
        }
        walk.depth--;
        walk.link = (*stack)[walk.depth];
    }
    return walk.link == NO_LINK;
}
