// Adds up the faces that a line through each query crosses, as `voxelize/inside.rs` explains.

import TREE;

var<private> first_votes: vec4i;
var<private> second_votes: vec4i;
var<private> axis: u32;
var<private> both_ways: bool;
// The lines, with their axis moved to z.
var<private> first_lines: Quad;
var<private> second_lines: Quad;

fn turn(v: vec3f) -> vec3f {
    return select(select(v, v.zxy, axis == 1u), v.yzx, axis == 0u);
}

fn turn_quad(quad: Quad) -> Quad {
    if axis == 0u {
        return Quad(quad.y, quad.z, quad.x);
    } else if axis == 1u {
        return Quad(quad.z, quad.x, quad.y);
    }
    return quad;
}

fn start_packet(first: u32) {
    axis = params.axis;
    both_ways = params.both_ways != 0u;
    first_lines = turn_quad(first_quad);
    second_lines = turn_quad(second_quad);
}

fn stop_packet(first: u32) {
    for (var i = 0u; i < 4u; i++) {
        queries[first + i].votes += first_votes[i];
        queries[first + 4u + i].votes += second_votes[i];
    }
}

fn pass_through(lines: Quad, low: vec3f, high: vec3f) -> vec4<bool> {
    let gaps = max(max(low.x - lines.x, lines.x - high.x), max(low.y - lines.y, lines.y - high.y));
    return (gaps <= vec4f(0.0)) & ((lines.z <= vec4f(high.z)) | vec4(both_ways));
}

fn is_wanted(node: TreeNode) -> bool {
    let low = turn(node.low);
    let high = turn(node.high);
    return any(pass_through(first_lines, low, high) | pass_through(second_lines, low, high));
}

// Twice the signed area that each line makes with an edge, and whether it is positive. Products are
// compared and not subtracted, so that no fused operation lets an edge's two faces disagree. A tie
// moves the line a little.
struct Sides {
    areas: vec4f,
    left: vec4<bool>,
}

fn sides(lines: Quad, p: vec3f, q: vec3f) -> Sides {
    let plus = (p.x - lines.x) * (q.y - lines.y);
    let minus = (p.y - lines.y) * (q.x - lines.x);
    let tie = select(p.y > q.y, q.x > p.x, p.y == q.y);
    return Sides(plus - minus, select(plus > minus, vec4(tie), plus == minus));
}

fn votes_of(lines: Quad, a: vec3f, b: vec3f, c: vec3f) -> vec4i {
    let bc = sides(lines, b, c);
    let ca = sides(lines, c, a);
    let ab = sides(lines, a, b);
    let crosses = (bc.left == ca.left) & (ca.left == ab.left);
    // Exact for a face across the line, so that two which touch leave no gap.
    let height = (a.z - lines.z) * (bc.areas + ca.areas + ab.areas) + (b.z - a.z) * ca.areas + (c.z - a.z) * ab.areas;
    let ahead = select(-height, height, ab.left) > vec4f(0.0);
    let facing = select(vec4i(-1), vec4i(1), ab.left);
    return select(vec4i(0), select(-facing * i32(both_ways), facing, ahead), crosses);
}

fn try_triangle(place: u32) {
    let a = turn(triangles[place].a);
    let b = turn(triangles[place].b);
    let c = turn(triangles[place].c);
    first_votes += votes_of(first_lines, a, b, c);
    second_votes += votes_of(second_lines, a, b, c);
}
