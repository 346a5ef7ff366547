// Follows a ray across the depth buffer. McGuire and Mara 2014, "Efficient GPU Screen-Space Ray
// Tracing"; here voxels bound the ray, so no thickness has to be guessed.

import crate::screen::REPROJECTION;

var previous_picture: texture_2d<f32>;

const SCREEN_STEPS = 12.0;
const BISECTIONS = 7u;

struct ScreenHit {
    // Its size is 0 if the ray met nothing that the screen shows.
    pixel: Pixel,
    // Whether the ray's end is in plain sight, with nothing there.
    ends_in_open: bool,
}

// Pixels from the top left, and depth. All three are linear along a ray's picture.
fn screen_point(clip: vec4f) -> vec3f {
    return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(params.view.viewport), clip.z / clip.w);
}

fn pixel_under(point: vec3f) -> vec2u {
    return min(vec2u(max(point.xy, vec2f())), params.view.viewport - 1u);
}

fn is_hidden(point: vec3f) -> bool {
    let drawn = textureLoad(depth, pixel_under(point), 0).x;
    return drawn != params.view.far_depth && (point.z - drawn) * (params.view.far_depth - 0.5) > 0.0;
}

// `slack` is how far from the ray a surface may lie and still count as met, in metres.
fn trace_screen(origin: vec3f, direction: vec3f, reach: f32, slack: f32) -> ScreenHit {
    let first = params.clip_from_position * vec4f(origin, 1.0);
    let travel = params.clip_from_position * vec4f(direction * reach, 0.0);
    // The distances inside the four sides of the view, and how fast they shrink.
    let inside = first.w + vec4f(first.xy, -first.xy);
    let shrink = -(travel.w + vec4f(travel.xy, -travel.xy));
    let exits = select(vec4f(2.0), inside / shrink, shrink > vec4f());
    let exit = 0.999 * min(min(exits.x, exits.y), min(exits.z, exits.w));
    if any(inside <= vec4f()) {
        return ScreenHit();
    }
    let start = screen_point(first);
    let span = screen_point(first + min(exit, 1.0) * travel) - start;
    var was_hidden = false;
    for (var step = 1.0; step <= SCREEN_STEPS; step += 1.0) {
        var along = step / SCREEN_STEPS;
        let hidden = is_hidden(start + along * span);
        if hidden && !was_hidden {
            var width = 1.0 / SCREEN_STEPS;
            for (var i = 0u; i < BISECTIONS; i++) {
                width *= 0.5;
                along -= select(0.0, width, is_hidden(start + (along - width) * span));
            }
            // A ray that only passes behind an outline is far from the surface that hides it.
            let place = nearest_sample(pixel_under(start + along * span));
            let met = read_pixel(place);
            let off_ray = length(cross(met.position - origin, direction));
            if off_ray < max(slack, 4.0 * met.size) && dot(met.normal, direction) < 0.0 {
                return ScreenHit(met, false);
            }
        }
        was_hidden = hidden;
    }
    // The screen says nothing of what is nearer than the near plane or past the far one.
    let end_depth = start.z + span.z;
    return ScreenHit(Pixel(), exit >= 1.0 && end_depth == saturate(end_depth) && !was_hidden);
}

// The light that left this surface in the previous frame, and in w whether it was seen.
fn previous_light(pixel: Pixel) -> vec4f {
    let previous = reproject(pixel, pixel_origin(pixel));
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let color = sanitized(textureLoad(previous_picture, previous_texel(previous, i), 0).rgb);
        sum += vec4f(color * params.picture_scale, 1.0) * previous.weights[i];
    }
    return sum;
}
