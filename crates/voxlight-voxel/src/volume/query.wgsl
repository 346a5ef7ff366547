// Answers a batch of questions about a volume, one to a thread. All lengths are in voxels.

import FIELD;
import FOLD;
import struct Question;
import struct Answer;
import const QUERY_THREADS;
import const LEAST_STEPS_IN_VOXEL;
import const REFINEMENTS;
import const SEARCH_LEVELS;

struct QueryParams {
    first: u32,
    end: u32,
}

var<uniform> params: QueryParams;
var<storage> questions: array<Question>;
var<storage, read_write> answers: array<Answer>;

const LEAST_STEP = 1.0 / f32(LEAST_STEPS_IN_VOXEL);
// Enough for the least steps along the diagonal of 2048³ voxels.
const MOST_STEPS = 32768;

fn stored_square(voxel: vec3i) -> vec4f {
    return vec4f(
        stored_distance(voxel),
        stored_distance(voxel + vec3i(1, 0, 0)),
        stored_distance(voxel + vec3i(0, 1, 0)),
        stored_distance(voxel + vec3i(1, 1, 0)),
    );
}

// Trilinear by hand, because not every device filters 32-bit floats. It keeps its slope from the
// outermost voxel centres to the grid's faces.
fn interpolated_distance(point_in_grid: vec3f) -> f32 {
    let voxel = max(min(vec3i(floor(point_in_grid - 0.5)), field_dims() - 2), vec3i(0));
    let along = point_in_grid - 0.5 - vec3f(voxel);
    let square = mix(stored_square(voxel), stored_square(voxel + vec3i(0, 0, 1)), along.z);
    let row = mix(square.xy, square.zw, along.y);
    return mix(row.x, row.y, along.x);
}

fn into_grid(point: vec3f) -> vec3f {
    return clamp(point, vec3f(0.0), vec3f(field_dims()));
}

// Where it is over `wanted`, it may be only a lower bound.
fn point_distance(point: vec3f, wanted: f32) -> f32 {
    var best = into_grid(point);
    let stored = interpolated_distance(best);
    let outside = distance(point, best);
    if outside == 0.0 {
        return within_grid(point, stored);
    }
    // The grid is convex, so the way to any point in it turns by at most a right angle at `best`.
    let at_least = length(vec2f(outside, max(stored, 0.0)));
    if at_least > wanted || stored <= 0.0 {
        return at_least;
    }
    // The way through any point of the grid is at least the distance, and the shortest is equal to it.
    var shortest = outside + stored;
    var stride = 0.5 * shortest;
    for (var level = 0u; level < SEARCH_LEVELS; level++) {
        let middle = best;
        for (var i = 0; i < 27; i++) {
            let through = into_grid(middle + stride * vec3f(vec3i(i, i / 3, i / 9) % 3 - 1));
            let way = distance(point, through) + max(interpolated_distance(through), 0.0);
            best = select(best, through, way < shortest);
            shortest = min(shortest, way);
        }
        stride *= 0.5;
    }
    return shortest;
}

// The unit direction in which distance grows, or zero where it is level.
fn point_gradient(point: vec3f, wanted: f32) -> vec3f {
    var slope = vec3f();
    for (var i = 0; i < 6; i++) {
        let offset = select(vec3f(), vec3f(f32(i % 2) - 0.5), vec3i(0, 1, 2) == vec3i(i / 2));
        slope += offset * point_distance(point + offset, wanted);
    }
    return select(vec3f(), normalize(slope), dot(slope, slope) > 2.5e-9);
}

@compute @workgroup_size(QUERY_THREADS)
fn probe_points(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = params.first + folded_group(group) * QUERY_THREADS + lane;
    if index < params.end {
        let point = questions[index].start;
        let reach = questions[index].radius;
        let occupied = voxel_distance(vec3i(floor(point))) < 0.0;
        answers[index] = Answer(point_gradient(point, reach + 1.0), point_distance(point, reach), vec3u(), u32(occupied));
    }
}

// Hart 1996, "Sphere Tracing". The CPU has cut each sweep to the grid.
@compute @workgroup_size(QUERY_THREADS)
fn sweep_spheres(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = params.first + folded_group(group) * QUERY_THREADS + lane;
    if index >= params.end {
        return;
    }
    let sweep = questions[index];
    var clear = 0.0;
    var ahead = 0.0;
    var hit = false;
    for (var i = 0; i < MOST_STEPS && clear <= sweep.length; i++) {
        let gap = point_distance(sweep.start + ahead * sweep.direction, sweep.radius) - sweep.radius;
        hit = gap <= 0.0;
        if hit || ahead == sweep.length {
            break;
        }
        clear = ahead;
        ahead = min(ahead + max(LEAST_STEP, gap), sweep.length);
    }
    for (var i = 0u; hit && i < REFINEMENTS; i++) {
        let middle = 0.5 * (clear + ahead);
        let touches = point_distance(sweep.start + middle * sweep.direction, sweep.radius) <= sweep.radius;
        clear = select(middle, clear, touches);
        ahead = select(ahead, middle, touches);
    }
    let normal = point_gradient(sweep.start + clear * sweep.direction, select(0.0, sweep.radius + 1.0, hit));
    answers[index] = Answer(normal, clear, vec3u(), u32(hit));
}
