// Records where lines through voxel centres, along one axis, cross the mesh. `inside.rs` explains
// the sums that follow. The walker sees each triangle flattened along the axis, so that it visits
// lines and not voxels.

import SCATTER;
import struct CrossingParams;

var<uniform> params: CrossingParams;
// One signed byte a voxel, unless they are wide. Adding to the whole word lets bytes borrow from each
// other, which comes right in the end because every later step is a sum too.
var<storage, read_write> votes: array<atomic<u32>>;

// Corners are snapped to this many steps a voxel, so that neighbours agree exactly on their edge.
const SNAP = 256.0;
const SNAP_LIMIT = 5e8;
// In voxels. Only a face that is nearly edge-on would need more.
const LONGEST_SLIDE = 4.0 / SNAP;

var<private> snapped: array<vec2i, 3>;
var<private> depths: vec3f;

// Moves the axis to z and keeps the handedness.
fn turn(v: vec3f) -> vec3f {
    return select(select(v, v.zxy, params.axis == 1u), v.yzx, params.axis == 0u);
}

fn turn_back(v: vec3i) -> vec3i {
    return select(select(v, v.yzx, params.axis == 1u), v.zxy, params.axis == 0u);
}

// Voxels shrink almost to their centres, which drops most small triangles at once.
fn walk_rules() -> WalkRules {
    return scatter_rules(0u, false, 4.0 / SNAP - 0.5);
}

fn flatten_corner(corner: vec3f) -> vec2i {
    return vec2i(round(clamp(corner.xy * SNAP, vec2f(-SNAP_LIMIT), vec2f(SNAP_LIMIT))));
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let t = grid_triangle(item.x);
    let a = turn(t.a);
    let b = turn(t.b);
    let c = turn(t.c);
    snapped = array(flatten_corner(a), flatten_corner(b), flatten_corner(c));
    // Each corner slides along the face as it is snapped, so that faces which touch still do.
    let normal = cross(b - a, c - a);
    let slope = normal.xy / select(normal.z, 1e30, abs(normal.z) < 1e-20);
    let moves = mat3x2f(a.xy - vec2f(snapped[0]) / SNAP, b.xy - vec2f(snapped[1]) / SNAP, c.xy - vec2f(snapped[2]) / SNAP);
    depths = vec3f(a.z, b.z, c.z) + clamp(slope * moves, vec3f(-LONGEST_SLIDE), vec3f(LONGEST_SLIDE));
    return WalkTriangle(
        vec3f(vec2f(snapped[0]) / SNAP, 0.5),
        vec3f(vec2f(snapped[1]) / SNAP, 0.5),
        vec3f(vec2f(snapped[2]) / SNAP, 0.5),
        vec3i(vec2i(turn(vec3f(t.low)).xy), 0),
        vec3i(vec2i(turn(vec3f(t.high)).xy), 0),
    );
}

// Twice the signed area of the origin, `p` and `q`, with an exact sign. Where floats cannot tell,
// the true value is small enough for wrapping integers to hold it. A tie moves the origin a little.
fn side(p: vec2i, q: vec2i) -> f32 {
    let rough = f32(p.x) * f32(q.y) - f32(p.y) * f32(q.x);
    let exact = bitcast<i32>(u32(p.x) * u32(q.y) - u32(p.y) * u32(q.x));
    let tie = 1e-6 * f32(sign(select(p.y - q.y, q.x - p.x, p.y == q.y)));
    return select(select(f32(exact), tie, exact == 0), rough, abs(rough) > 1e9);
}

fn add_vote(voxel: vec3i, amount: i32) {
    let scatter = params.scatter;
    if voxel.y < scatter.dims.y && voxel.z <= scatter.last_slice {
        let index = slab_word(voxel) * 32u + u32(voxel.x) % 32u;
        let byte = select(index, 4u * index, params.is_wide != 0u);
        atomicAdd(&votes[byte / 4u], bitcast<u32>(amount) << (8u * (byte % 4u)));
    }
}

// The votes of x are later summed along y and z too, and those of y along z. Each is entered as a
// difference along those axes, which the sums undo.
fn add_step(line_voxel: vec3i, amount: i32) {
    let voxel = turn_back(line_voxel);
    add_vote(voxel, amount);
    if params.axis < 2u {
        add_vote(voxel + vec3i(0, 0, 1), -amount);
    }
    if params.axis == 0u {
        add_vote(voxel + vec3i(0, 1, 0), -amount);
        add_vote(voxel + vec3i(0, 1, 1), amount);
    }
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, line: vec3i, count: u32) {
    let centre = line.xy * i32(SNAP) + i32(SNAP) / 2;
    let a = snapped[0] - centre;
    let b = snapped[1] - centre;
    let c = snapped[2] - centre;
    let weights = vec3f(side(b, c), side(c, a), side(a, b));
    let entering = all(weights < vec3f(0.0));
    if !entering && !all(weights > vec3f(0.0)) {
        return;
    }
    let scatter = params.scatter;
    let start = select(0, scatter.first_slice, params.axis == 2u);
    let last = turn(vec3f(slab_high())).z;
    // Exact for a face across the line, so that two which touch leave no gap.
    let depth = depths.x + dot(weights.yz, depths.yz - depths.x) / (weights.x + weights.y + weights.z);
    let first_beyond = ceil(depth - 0.5);
    // A crossing adds to the rays that look back at it, and takes from those that look ahead.
    let amount = select(-1, 1, entering);
    let both_ways = params.both_ways != 0u;
    if first_beyond <= last {
        let beyond = vec3i(line.xy, i32(max(first_beyond, f32(start))));
        add_step(beyond, select(amount, 2 * amount, both_ways));
    }
    if both_ways {
        add_step(vec3i(line.xy, start), -amount);
    }
}
