// Finds the triangle that is nearest to each query.

import TREE;
import NEAREST;

struct Best {
    squared: vec4f,
    place: vec4u,
}

var<private> first_best: Best;
var<private> second_best: Best;

fn load_best(first: u32) -> Best {
    return Best(
        vec4f(queries[first].squared, queries[first + 1u].squared, queries[first + 2u].squared, queries[first + 3u].squared),
        vec4u(queries[first].place, queries[first + 1u].place, queries[first + 2u].place, queries[first + 3u].place),
    );
}

fn save_best(first: u32, best: Best) {
    for (var i = 0u; i < 4u; i++) {
        queries[first + i].squared = best.squared[i];
        queries[first + i].place = best.place[i];
    }
}

fn start_packet(first: u32) {
    first_best = load_best(first);
    second_best = load_best(first + 4u);
}

fn stop_packet(first: u32) {
    save_best(first, first_best);
    save_best(first + 4u, second_best);
}

fn to_box(quad: Quad, node: TreeNode) -> vec4f {
    let x = max(max(node.low.x - quad.x, quad.x - node.high.x), vec4f(0.0));
    let y = max(max(node.low.y - quad.y, quad.y - node.high.y), vec4f(0.0));
    let z = max(max(node.low.z - quad.z, quad.z - node.high.z), vec4f(0.0));
    return x * x + y * y + z * z;
}

fn is_wanted(node: TreeNode) -> bool {
    return any((to_box(first_quad, node) < first_best.squared) | (to_box(second_quad, node) < second_best.squared));
}

fn improve(best: Best, quad: Quad, t: Flat, place: u32) -> Best {
    let ways = mat3x4f(quad.x - t.apex.x, quad.y - t.apex.y, quad.z - t.apex.z);
    let squared = flat_squared_distances(t, ways * t.x, ways * t.y, ways * t.z);
    return Best(min(best.squared, squared), select(best.place, vec4u(place), squared < best.squared));
}

fn flat_at(place: u32) -> Flat {
    return flatten_triangle(triangles[place].a, triangles[place].b, triangles[place].c);
}

fn try_triangle(place: u32) {
    let t = flat_at(place);
    first_best = improve(first_best, first_quad, t, place);
    second_best = improve(second_best, second_quad, t, place);
}

// Turns what was found in this tree into a point, before the next tree is walked.
@compute @workgroup_size(SEARCH_THREADS)
fn settle_closest(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= PACKET * params.packets {
        return;
    }
    let place = queries[thread.x].place;
    if place != NO_PLACE {
        queries[thread.x].way = flat_way(flat_at(place), queries[thread.x].point);
        queries[thread.x].face = triangles[place].id;
        queries[thread.x].place = NO_PLACE;
    }
}
