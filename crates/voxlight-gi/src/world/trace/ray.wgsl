// A hierarchical DDA (Amanatides and Woo 1987, "A Fast Voxel Traversal Algorithm for Ray Tracing"):
// follows a ray from node to node, and skips empty boxes of every size.
// Where it leaves a level it goes on in the next, and so widens like a cone.

import self::EDGES;
import self::EMPTY_BOX;
import self::SIDES;

// A ray that has taken this many steps in a level, as one does that grazes a surface, goes on in the
// next. Its neighbours would otherwise all wait for it.
const LEVEL_STEPS = 64u;
const BURST_STEPS = 12u;
// Adding this to a whole number leaves it in the float's low bits, for less than a conversion costs.
const WHOLE = 8388608.0;

// Where a ray leaves the box that holds all geometry.
fn ray_exit(start: RayStart, direction: vec3f) -> vec3f {
    let origin = world_point(min(start.level, clipmap.coarsest), start.point);
    let far = abs(select(clipmap.least, clipmap.greatest, direction > vec3f()) - origin);
    let lengths = far / max(abs(direction), vec3f(1e-9));
    return origin + direction * min(lengths.x, min(lengths.y, lengths.z));
}

// A ray's way through one level, on axes that are mirrored so that it rises on all. Time runs from 0
// to 1 at its end. Times are compared as integers, with their `AXIS_BITS` in the low bits: so no two
// are equal, and a ray never steps across a diagonal.
struct Segment {
    level: u32,
    rising_axes: u32,
    // The bits that mirror a packed node.
    flip: u32,
    origin: vec3f,
    direction: vec3f,
    inverse_direction: vec3f,
    // When it ends, or leaves the level.
    stop: u32,
    steps_left: u32,
    // The bits of its coordinates plus `WHOLE`.
    node: vec3u,
    // The box from the node on, the nodes just past it, and when the ray enters and leaves it.
    box: EmptyBox,
    beyond: vec3f,
    entered: u32,
    leaving: u32,
}

// `end` is a position relative to the reference point.
fn begin_segment(start: RayStart, end: vec3f) -> Segment {
    var segment = Segment();
    let travel = level_point(start.level, end) - start.point;
    let rising = travel >= vec3f();
    segment.level = start.level;
    segment.rising_axes = dot(vec3u(rising), AXIS_BITS);
    segment.flip = dot(vec3u(!rising), (MIRROR - 1u) * FIELDS);
    segment.origin = select(f32(MIRROR) - start.point, start.point, rising);
    segment.direction = max(abs(travel), vec3f(1e-12));
    segment.inverse_direction = 1.0 / segment.direction;
    let low = clipmap.levels[start.level].low;
    let exits = (vec3f(select(i32(MIRROR) - low, low + clipmap.side, rising)) - segment.origin) * segment.inverse_direction;
    segment.stop = bitcast<u32>(min(min(exits.x, exits.y), min(exits.z, 1.0))) & ~7u;
    // Each step rises by a node or more on one axis and falls on none, so an unhurried level's are few too.
    segment.steps_left = select(LEVEL_STEPS, 3u * MIRROR, start.level >= clipmap.first_unhurried);
    segment.node = bitcast<vec3u>(floor(segment.origin) + WHOLE);
    return segment;
}

// Crosses one box. False when the segment is over.
fn take_step(segment: ptr<function, Segment>) -> bool {
    let node = (*segment).node;
    let packed = dot(node, FIELDS) - bitcast<u32>(WHOLE);
    let box = empty_box_at((*segment).level, packed, (*segment).flip, 4u * (*segment).rising_axes);
    // Dividing as floats spares the integer unit, which bounds a step, three shifts.
    let beyond = vec3f(vec3u(box.last) & ((MIRROR - 1u) * FIELDS)) / vec3f(FIELDS) + max(16.0 * f32(box.bricks) - 15.0, 1.0);
    let times = (bitcast<vec3u>((beyond - (*segment).origin) * (*segment).inverse_direction) & vec3u(~7u)) | AXIS_BITS;
    let leaving = min(times.x, min(times.y, times.z));
    (*segment).entered = (*segment).leaving;
    (*segment).leaving = leaving;
    (*segment).box = box;
    (*segment).beyond = beyond;
    (*segment).steps_left--;
    // A node's links lead up the unmirrored axes: falling rays cross them on the way in.
    let crossed = (leaving & (*segment).rising_axes) | ((*segment).entered & ~(*segment).rising_axes);
    let goes_on = ((box.blocked & crossed) == 0u) & (leaving < (*segment).stop) & ((*segment).steps_left != 0u);
    let short = floor((bitcast<f32>(leaving) - bitcast<vec3f>(times)) * (*segment).direction);
    (*segment).node = select(node, max(node, bitcast<vec3u>(beyond + WHOLE + short)), goes_on);
    return goes_on;
}

// Threads run in step. Those whose segment is over wait for the rest of these steps, then move on together.
fn take_steps(segment: ptr<function, Segment>) -> bool {
    var goes_on = true;
    for (var step = 0u; step < BURST_STEPS && goes_on; step++) {
        goes_on = take_step(segment);
    }
    return goes_on;
}

// What a segment met. Unless that ends the ray, `onward` is past an edge or in the next level.
struct SegmentEnd {
    hit: Hit,
    onward: RayStart,
}

// A ray that `slips` gets past the edges of walls as they truly lie. For others they are up to half a voxel
// too wide, and a kernel is a tenth quicker.
fn end_segment(segment: Segment, slips: bool) -> SegmentEnd {
    let last = segment.node & vec3u(MIRROR - 1u);
    let dropped_onto = segment.box.blocked & segment.entered & ~segment.rising_axes;
    let met = select(dropped_onto, segment.box.blocked & segment.leaving & segment.rising_axes, dropped_onto == 0u && segment.leaving < segment.stop);
    let flip = unpack_node(segment.flip);
    let is_rising = flip == vec3u();
    let mirrored = segment.origin + bitcast<f32>(select(min(segment.leaving, segment.stop), segment.entered, dropped_onto != 0u)) * segment.direction;
    let point = select(f32(MIRROR) - mirrored, mirrored, is_rising);
    if met != 0u {
        let hit = Hit(true, (met & 6u) + u32(dropped_onto != 0u), segment.level, vec3i(last ^ flip));
        if !slips {
            return SegmentEnd(hit, no_start());
        }
        let end = segment.origin + segment.direction;
        return SegmentEnd(hit, slip_past(hit, point, select(f32(MIRROR) - end, end, is_rising)));
    }
    if segment.level == clipmap.coarsest || (segment.leaving >= segment.stop && segment.stop == bitcast<u32>(1.0)) {
        return SegmentEnd(Hit(false, 0u, segment.level, vec3i()), no_start());
    }
    let reached = vec3i(vec3u(clamp(mirrored, vec3f(last), segment.beyond - 0.5)) ^ flip);
    let onward = coarser_start(segment.level, reached, point, segment.box.bricks != 0u);
    if onward.level == 0u {
        return SegmentEnd(Hit(true, NO_FACE, 0u, vec3i()), no_start());
    }
    return SegmentEnd(Hit(), onward);
}

// The first face between `start` and `end`, a position relative to the reference point.
fn trace_ray(start: RayStart, end: vec3f) -> Hit {
    return trace_slipping(start, end, false);
}

// The same, for a ray whose light depends on how wide openings are.
fn trace_slipping(start: RayStart, end: vec3f, slips: bool) -> Hit {
    var so_far = SegmentEnd(Hit(), start);
    var segment = begin_segment(RayStart(start.point, min(start.level, clipmap.coarsest)), end);
    while so_far.onward.level <= clipmap.coarsest {
        if !take_steps(&segment) {
            so_far = end_segment(segment, slips);
            if so_far.onward.level <= clipmap.coarsest {
                segment = begin_segment(so_far.onward, end);
            }
        }
    }
    return so_far.hit;
}

// The second word takes seven bits.
fn pack_hit(hit: Hit) -> vec2u {
    return vec2u(dot(vec3u(hit.node), FIELDS), (hit.level << 3u) | select(7u, hit.face, hit.blocked));
}

fn unpack_hit(words: vec2u) -> Hit {
    return Hit((words.y & 7u) != 7u, words.y & 7u, (words.y >> 3u) & 15u, vec3i(unpack_node(words.x)));
}
