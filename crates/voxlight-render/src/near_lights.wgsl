// The lights that a pixel weighs. A workgroup marks those whose range meets the box around its
// surfaces: Olsson and Assarsson 2011, "Tiled Shading". If they are too many it marks only the
// strong ones, and each pixel takes its own sample of the rest.

import voxlight_gi::AREA;

var<storage> lights: array<PunctualLight>;

const LANES = SAMPLE_TILE * SAMPLE_TILE;
// With more lights than this, each mark stands for a run of them.
const MARKS = 4096u;
const MARK_WORDS = MARKS / 32u;
// Past this many in range, a light is marked only if it can give one part in as many of the total.
const MOST_IN_RANGE = 128.0;
const FAINT_SAMPLES = 32u;

// The greatest x, y and z, and then the greatest of their negatives.
var<workgroup> box_sides: array<atomic<i32>, 6>;
// For each lane's share of the lights, how many are in range, and the least that they give.
var<workgroup> tallies: array<vec2f, LANES>;
var<workgroup> light_marks: array<atomic<u32>, MARK_WORDS>;
// From one sample of the unmarked lights to the next, or 0 if none of them is in range.
var<private> faint_stride: u32;

// Its own inverse, between a float's bits and an integer that orders as the float does.
fn flip_negative(bits: vec3i) -> vec3i {
    return bits ^ ((bits >> vec3u(31u)) & vec3i(0x7fffffff));
}

fn box_corner(first: u32) -> vec3f {
    let ordered = vec3i(atomicLoad(&box_sides[first]), atomicLoad(&box_sides[first + 1u]), atomicLoad(&box_sides[first + 2u]));
    return bitcast<vec3f>(flip_negative(ordered));
}

// What a light gives within a box, leaving its cone and its fading aside.
struct Reach {
    in_range: bool,
    least: f32,
    most: f32,
}

// A directional light is always strong, and makes no other seem faint: it is often shut out.
fn reach_into(light: PunctualLight, low: vec3f, high: vec3f) -> Reach {
    let near = max(max(low - light.position, light.position - high), vec3f()) * light.is_local;
    let far = max(high - light.position, light.position - low);
    let strength = dot(light.intensity, vec3f(1.0));
    let in_range = dot(near, near) * light.inverse_range * light.inverse_range < 1.0;
    return Reach(in_range, light.is_local * strength / max(dot(far, far), 1e-20), strength / max(dot(near, near), 1e-20));
}

// Log 2 of the lights to a mark.
fn run_shift() -> u32 {
    return firstLeadingBit(((frame.light_count - 1u) / MARKS) * 2u + 1u);
}

// Every lane must call it.
fn find_near_lights(lane: u32, position: vec3f, has_surface: bool) {
    for (var word = lane; word < MARK_WORDS; word += LANES) {
        atomicStore(&light_marks[word], 0u);
    }
    if lane < 6u {
        atomicStore(&box_sides[lane], flip_negative(bitcast<vec3i>(vec3f(-1e18))).x);
    }
    workgroupBarrier();
    if has_surface {
        let upward = flip_negative(bitcast<vec3i>(position));
        let downward = flip_negative(bitcast<vec3i>(-position));
        for (var axis = 0u; axis < 3u; axis++) {
            atomicMax(&box_sides[axis], upward[axis]);
            atomicMax(&box_sides[3u + axis], downward[axis]);
        }
    }
    workgroupBarrier();
    let low = -box_corner(3u);
    let high = box_corner(0u);
    var own = vec2f();
    // A bit for each of the lane's turns, modulo 32, that found a light in range.
    var turns = 0u;
    for (var light = lane; light < frame.light_count; light += LANES) {
        let reach = reach_into(lights[light], low, high);
        own += select(vec2f(), vec2f(1.0, reach.least), reach.in_range);
        turns |= u32(reach.in_range) << (light / LANES % 32u);
    }
    tallies[lane] = own;
    workgroupBarrier();
    var tally = vec2f();
    for (var other = 0u; other < LANES; other++) {
        tally += tallies[other];
    }
    var faint = 0.0;
    if tally.x > MOST_IN_RANGE {
        faint = tally.y / MOST_IN_RANGE;
        // An odd stride seldom falls in step with rows of lamps.
        faint_stride = (frame.light_count / FAINT_SAMPLES) | 1u;
    }
    for (; turns != 0u; turns &= turns - 1u) {
        for (var light = lane + LANES * firstTrailingBit(turns); light < frame.light_count; light += 32u * LANES) {
            let reach = reach_into(lights[light], low, high);
            if reach.in_range && reach.most >= faint {
                let mark = light >> run_shift();
                atomicOr(&light_marks[mark / 32u], 1u << (mark % 32u));
            }
        }
    }
    workgroupBarrier();
}

fn is_marked(light: u32) -> bool {
    let mark = light >> run_shift();
    return ((atomicLoad(&light_marks[mark / 32u]) >> (mark % 32u)) & 1u) != 0u;
}

// How many lights a candidate stands for.
fn candidate_weight(light: u32) -> f32 {
    return select(f32(faint_stride), 1.0, is_marked(light));
}

// A place in the walk over the marked lights, and then over the pixel's sample of the others.
struct Candidate {
    // At or past `frame.light_count` when there are no more.
    light: u32,
    weight: f32,
    word: u32,
    // What is left of that word's marks.
    marks: u32,
    next_faint: u32,
}

// `offset` is below `faint_stride`.
fn first_candidate(offset: u32) -> Candidate {
    let faint = select(offset, frame.light_count, faint_stride == 0u);
    return next_candidate(Candidate(0xffffffffu, 1.0, 0u, atomicLoad(&light_marks[0]), faint));
}

fn next_candidate(last: Candidate) -> Candidate {
    let shift = run_shift();
    var next = last;
    next.light++;
    let in_run = (next.light & ((1u << shift) - 1u)) != 0u;
    if in_run && last.weight == 1.0 && next.light < frame.light_count {
        return next;
    }
    let last_word = (frame.light_count - 1u) >> (shift + 5u);
    while next.marks == 0u && next.word < last_word {
        next.word++;
        next.marks = atomicLoad(&light_marks[next.word]);
    }
    if next.marks != 0u {
        next.light = (32u * next.word + firstTrailingBit(next.marks)) << shift;
        next.marks &= next.marks - 1u;
        return next;
    }
    while next.next_faint < frame.light_count && is_marked(next.next_faint) {
        next.next_faint += faint_stride;
    }
    return Candidate(next.next_faint, f32(faint_stride), next.word, 0u, next.next_faint + faint_stride);
}
