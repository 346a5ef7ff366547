// Follows a ray across the depth buffer. McGuire and Mara 2014, "Efficient GPU Screen-Space Ray
// Tracing"; here voxels bound the ray, so no thickness has to be guessed.

import self::PROBING;

// The screen is searched this many voxels around a face, which stands for a surface nearby.
const OVERSHOOT = 3.0;
// Steps on the way there, which are shortest at the start, and steps around the face.
const WAY_STEPS = 8u;
const END_STEPS = 4u;
const BISECTIONS = 6u;
// How far from a ray a surface may lie and still count as met, in voxels and in pixels.
const SLACK = vec2f(0.25, 2.5);

struct ScreenHit {
    // Its size is 0 if the ray met nothing that the screen shows.
    pixel: Pixel,
    // Whether the ray is in plain sight all around the voxels' face, with nothing there.
    ends_in_open: bool,
}

fn pixel_under(point: vec4f) -> vec2u {
    return min(vec2u(max(point.xy / point.w + 0.5, vec2f())), params.view.viewport - 1u);
}

fn is_hidden(point: vec4f) -> bool {
    let drawn = depth_at(pixel_under(point));
    return drawn != params.view.far_depth && (point.z / point.w - drawn) * (params.view.far_depth - 0.5) > 0.0;
}

// Metres until a ray leaves the sides of the view.
fn view_exit(first: vec4f, travel: vec4f) -> f32 {
    let last = vec2f(params.view.viewport) - 0.5;
    let inside = vec4f(first.xy + 0.5 * first.w, last * first.w - first.xy);
    let shrink = -vec4f(travel.xy + 0.5 * travel.w, last * travel.w - travel.xy);
    let exits = select(vec4f(1e30), inside / shrink, shrink > vec4f());
    return select(0.0, 0.999 * min(min(exits.x, exits.y), min(exits.z, exits.w)), all(inside > vec4f()));
}

fn step_distance(step: u32, way: f32, end: f32) -> f32 {
    let along = min(f32(step) / f32(WAY_STEPS), 1.0);
    return mix(way * along * along, end, f32(max(step, WAY_STEPS) - WAY_STEPS) / f32(END_STEPS));
}

// The voxels stop the ray after `distance`. They are `voxel` metres there.
fn trace_screen(origin: vec3f, direction: vec3f, distance: f32, voxel: f32) -> ScreenHit {
    let first = params.view.pixel_from_position * vec4f(origin, 1.0);
    let travel = params.view.pixel_from_position * vec4f(direction, 0.0);
    let exit = view_exit(first, travel);
    let end = min(distance + OVERSHOOT * voxel, exit);
    let way = max(min(distance - 0.5 * OVERSHOOT * voxel, exit), 0.5 * end);
    // A bit for each step, so that no load waits for another.
    var hidden = 0u;
    for (var step = 1u; step <= WAY_STEPS + END_STEPS; step++) {
        hidden |= u32(is_hidden(first + step_distance(step, way, end) * travel) & (end > 0.0)) << step;
    }
    for (var entries = hidden & ~(hidden << 1u); entries != 0u; entries &= entries - 1u) {
        var entry = step_distance(firstTrailingBit(entries), way, end);
        var width = entry - step_distance(firstTrailingBit(entries) - 1u, way, end);
        for (var i = 0u; i < BISECTIONS; i++) {
            width *= 0.5;
            entry -= select(0.0, width, is_hidden(first + (entry - width) * travel));
        }
        // A ray that only passes behind an outline is far from the surface that hides it.
        let met = read_pixel(nearest_sample(pixel_under(first + entry * travel)));
        let off_ray = length(cross(met.position - origin, direction));
        if off_ray < max(SLACK.x * voxel, SLACK.y * met.size) && dot(met.normal, direction) < 0.0 {
            return ScreenHit(met, false);
        }
    }
    // The screen says nothing of what is nearer than the near plane or past the far one.
    let last = first + end * travel;
    return ScreenHit(Pixel(), end < exit && last.z >= 0.0 && last.z <= last.w && (hidden >> WAY_STEPS) == 0u);
}
