// Answers a batch of questions about a volume, one to a thread. All lengths are in voxels.

struct QueryParams {
    count: u32,
}

var<uniform> params: QueryParams;
var<storage> questions: array<Question>;
var<storage, read_write> answers: array<Answer>;

// A sweep never steps by less, so it ends, and may miss only what it grazes by less.
const LEAST_STEP = 0.125;
// Halvings of the last step, which leave the sphere just clear of the surface.
const REFINEMENTS = 12;

@compute @workgroup_size(QUERY_THREADS)
fn probe_points(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * QUERY_THREADS + lane;
    if index < params.count {
        let point = questions[index].start;
        let occupied = voxel_distance(vec3i(floor(point))) < 0.0;
        answers[index] = Answer(point_gradient(point), point_distance(point), vec3u(), u32(occupied));
    }
}

// Hart 1996, "Sphere Tracing". The CPU has cut each sweep to the grid, which bounds the loop.
@compute @workgroup_size(QUERY_THREADS)
fn sweep_spheres(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * QUERY_THREADS + lane;
    if index >= params.count {
        return;
    }
    let sweep = questions[index];
    var clear = 0.0;
    var ahead = 0.0;
    var hit = false;
    while clear <= sweep.length {
        let gap = point_distance(sweep.start + ahead * sweep.direction) - sweep.radius;
        hit = gap <= 0.0;
        if hit || ahead == sweep.length {
            break;
        }
        clear = ahead;
        ahead = min(ahead + max(LEAST_STEP, gap), sweep.length);
    }
    for (var i = 0; hit && i < REFINEMENTS; i++) {
        let middle = 0.5 * (clear + ahead);
        let touches = point_distance(sweep.start + middle * sweep.direction) <= sweep.radius;
        clear = select(middle, clear, touches);
        ahead = select(ahead, middle, touches);
    }
    answers[index] = Answer(point_gradient(sweep.start + clear * sweep.direction), clear, vec3u(), u32(hit));
}
