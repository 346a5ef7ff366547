// The lights whose range meets the box around a workgroup's surfaces, as in tiled shading: Olsson
// and Assarsson 2011, "Tiled Shading".

var<storage> lights: array<PunctualLight>;

const LANES = SAMPLE_TILE * SAMPLE_TILE;
// With more lights than this, each bit stands for a run of them.
const NEAR_BITS = 4096u;
const NEAR_WORDS = NEAR_BITS / 32u;

// The greatest x, y and z, and then the greatest of their negatives.
var<workgroup> box_sides: array<atomic<i32>, 6>;
var<workgroup> near_marks: array<atomic<u32>, NEAR_WORDS>;

// Its own inverse, between a float's bits and an integer that orders as the float does.
fn flip_negative(bits: vec3i) -> vec3i {
    return bits ^ ((bits >> vec3u(31u)) & vec3i(0x7fffffff));
}

fn box_corner(first: u32) -> vec3f {
    let ordered = vec3i(atomicLoad(&box_sides[first]), atomicLoad(&box_sides[first + 1u]), atomicLoad(&box_sides[first + 2u]));
    return bitcast<vec3f>(flip_negative(ordered));
}

// Log 2 of the lights to a bit.
fn run_shift() -> u32 {
    return firstLeadingBit(((frame.light_count - 1u) / NEAR_BITS) * 2u + 1u);
}

// Every lane must call it.
fn find_near_lights(lane: u32, position: vec3f, has_surface: bool) {
    for (var word = lane; word < NEAR_WORDS; word += LANES) {
        atomicStore(&near_marks[word], 0u);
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
    let least = -box_corner(3u);
    let greatest = box_corner(0u);
    for (var light = lane; light < frame.light_count; light += LANES) {
        let centre = lights[light].position;
        let gap = max(max(least - centre, centre - greatest), vec3f()) * lights[light].inverse_range;
        if dot(gap, gap) < 1.0 {
            let bit = light >> run_shift();
            atomicOr(&near_marks[bit / 32u], 1u << (bit % 32u));
        }
    }
    workgroupBarrier();
}

// A place in the walk over the lights that may be near.
struct NearLight {
    // At or past `frame.light_count` when there are no more.
    light: u32,
    word: u32,
    // What is left of that word's marks.
    marks: u32,
}

fn first_near_light() -> NearLight {
    return next_near_light(NearLight(0xffffffffu, 0u, atomicLoad(&near_marks[0])));
}

fn next_near_light(last: NearLight) -> NearLight {
    let shift = run_shift();
    var near = NearLight(last.light + 1u, last.word, last.marks);
    if (near.light & ((1u << shift) - 1u)) == 0u {
        let last_word = (frame.light_count - 1u) >> (shift + 5u);
        while near.marks == 0u && near.word < last_word {
            near.word++;
            near.marks = atomicLoad(&near_marks[near.word]);
        }
        near.light = select((32u * near.word + firstTrailingBit(near.marks)) << shift, frame.light_count, near.marks == 0u);
        near.marks &= near.marks - 1u;
    }
    return near;
}
