// Finds what the depth buffer shows in a ray's way, within the few voxels in which links are too
// coarse to say. It only adds to what they block, so what it misses is no leak.

import crate::tuning::TUNING;
import self::PIXELS;

struct Contact {
    is_found: bool,
    pixel: vec2u,
}

// `reach` is in metres, and `jitter` uniform in [0, 1).
fn find_contact(origin: vec3f, normal: vec3f, direction: vec3f, reach: f32, jitter: f32) -> Contact {
    let first = params.view.pixel_from_position * vec4f(origin, 1.0);
    let travel = params.view.pixel_from_position * vec4f(direction, 0.0);
    let to_viewer = toward_viewer(origin);
    var contact = Contact();
    // From the far end, with no early exit, so that no load waits for another.
    for (var step = CONTACT_STEPS; step > 0.0; step -= 1.0) {
        let along = (step - jitter) / CONTACT_STEPS;
        let distance = reach * along * along;
        let point = first + distance * travel;
        let pixel = vec2u(vec2i(round(point.xy / point.w)));
        let is_within = point.w > 0.0 && all(pixel < params.view.viewport);
        let shown = pixel_position(select(vec2u(), pixel, is_within));
        let offset = shown.xyz - origin;
        let behind = dot(offset - distance * direction, to_viewer);
        // The ray's own surface, seen a pixel aside, may be nearer too, but is not above its plane.
        let is_raised = dot(offset, normal) > 0.25 * shown.w + 0.03 * distance;
        if is_within && shown.w > 0.0 && is_raised && behind > 0.0 && behind < dot(CONTACT_THICKNESS, vec2f(reach, distance)) {
            contact = Contact(true, pixel);
        }
    }
    return contact;
}
