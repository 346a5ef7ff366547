// Finds a surface in the previous frame, by the camera's motion and any motion vectors.

import crate::tuning::TUNING;
import self::GEOMETRY;

var motion: texture_2d<f32>;
var previous_geometry: texture_2d<u32>;

// A motion vector that is this near the camera's own is that of a still surface: in pixels, and as a
// share of its length. Hosts round vectors to half floats.
const MOTION_SLACK = vec2f(0.05, 0.004);
// Pixels of motion at which resampling blurs in full.
const BLURRING_TRAVEL = 0.1;
// How much nearer or farther a surface may have been, as a share of its distance: if its picture is
// still, if that moves, and if it moves itself, since vectors say nothing of depth.
const DEPTH_SLACK = vec3f(0.0025, 0.02, 0.08);

// Where a pixel's surface was.
struct Origin {
    // In pixels from the first one's centre.
    place: vec2f,
    is_in_front: bool,
    // The pixels that it has moved on the screen, and that it has moved by itself.
    travel: f32,
    own_travel: f32,
}

// The four samples around where a surface was. The weights sum to 1, or to 0 if it was disoccluded.
struct Reprojection {
    corners: Corners,
    weights: vec4f,
}

// For a homogeneous point that does not move.
fn still_origin(pixel: vec2u, point: vec4f) -> Origin {
    let previous = params.view.previous_pixel_from_position * point;
    let place = previous.xy / previous.w;
    return Origin(place, previous.w > 0.0, distance(place, vec2f(pixel)), 0.0);
}

fn origin_of(pixel: vec2u, point: vec4f) -> Origin {
    // With no branch, so that the load need not wait for depth. If there are no vectors, depth is bound.
    let shift = textureLoad(motion, host_pixel(pixel), 0).xy * params.view.motion_scale;
    let still = still_origin(pixel, point);
    // Under dynamic resolution, the previous frame's pixels had another size.
    let place = (vec2f(pixel) + 0.5 + shift) * vec2f(params.view.previous_viewport) / vec2f(params.view.viewport) - 0.5;
    let own_travel = distance(place, still.place);
    // Comparing bits also turns away NaN.
    let moves = (params.view.has_motion != 0u) & (bitcast<u32>(own_travel) < bitcast<u32>(1e9)) & (own_travel > dot(MOTION_SLACK, vec2f(1.0, still.travel)));
    return Origin(select(still.place, place, moves), still.is_in_front | moves, select(still.travel, length(shift), moves), select(0.0, own_travel, moves));
}

fn pixel_origin(pixel: Pixel) -> Origin {
    return origin_of(pixel.place, vec4f(pixel.position, 1.0));
}

// Whether it was in the previous view, or within `margin` pixels of it.
fn was_within(origin: Origin, margin: f32) -> bool {
    return origin.is_in_front & all(origin.place >= vec2f(-margin)) & all(origin.place <= vec2f(params.view.previous_viewport) + (margin - 1.0));
}

// The least share for a new frame on a moving surface: resampling blurs its history, and it carries
// that history away from where the light was gathered.
fn moving_share(pixel: Pixel, origin: Origin) -> f32 {
    let carried = origin.own_travel * pixel.size / (CARRIED_VOXELS * params.view.voxel_size);
    return max(saturate(origin.travel / BLURRING_TRAVEL) / RESAMPLED_FRAMES, carried / (1.0 + carried));
}

// The same for what slides over a surface as the camera moves, like reflections and shafts in fog.
fn sliding_share() -> f32 {
    return f32(params.view.has_camera_moved) / SLIDING_FRAMES;
}

// Reflections slide only as the line of sight to a surface turns, and a wide lobe hides a small turn.
fn reflection_share(pixel: Pixel) -> f32 {
    let turn = select(1.0, length(cross(params.view.camera_travel, pixel.position)) / dot(pixel.position, pixel.position), params.view.eye.w != 0.0);
    return min(sliding_share(), turn / max(SLIDING_LOBES * pixel.roughness * pixel.roughness, 1e-4));
}

fn previous_pixel(previous: Reprojection, i: i32) -> vec2u {
    return vec2u(clamp(previous.corners.first + previous.corners.step * vec2i(i & 1, i >> 1u), vec2i(), vec2i(params.view.previous_viewport) - 1));
}

fn previous_texel(previous: Reprojection, i: i32) -> vec2u {
    return earlier_sample_texel(previous_pixel(previous, i));
}

fn reproject(pixel: Pixel, origin: Origin) -> Reprojection {
    let is_within = was_within(origin, 1.0);
    let place = select(vec2f(), origin.place, is_within);
    let corners = earlier_corners(place);
    // The least weight lets a neighbour stand in where jitter has moved an edge.
    let nearness = bilinear_weights((place - vec2f(corners.first)) / vec2f(corners.step)) + 1e-4;
    let slack = select(select(DEPTH_SLACK.x, DEPTH_SLACK.y, origin.travel > BLURRING_TRAVEL), DEPTH_SLACK.z, origin.own_travel > 0.0);
    return on_same_surface(pixel, corners, nearness * f32(is_within), slack);
}

// For a disoccluded surface: any of it that was seen within about `reach` pixels.
fn reproject_loosely(pixel: Pixel, origin: Origin, reach: f32) -> Reprojection {
    let is_within = was_within(origin, 2.0 * reach);
    // Every fourth pixel is a sample at any rate.
    let step = 4 * i32(0.5 * reach + 1.0);
    let first = (vec2i(select(vec2f(), origin.place, is_within) + 2.0) - step / 2) & vec2i(-4);
    return on_same_surface(pixel, Corners(first, vec2i(step)), vec4f(f32(is_within)), DEPTH_SLACK.y);
}

fn on_same_surface(pixel: Pixel, corners: Corners, nearness: vec4f, depth_slack: f32) -> Reprojection {
    let ahead = dot(params.view.previous_ahead, vec4f(pixel.position, 1.0));
    let tolerance = 2.0 * pixel.size * (1.0 + view_slope(pixel)) + depth_slack * abs(ahead);
    let previous = Reprojection(corners, vec4f());
    var geometry = vec4u();
    for (var i = 0; i < 4; i++) {
        geometry[i] = select(NO_GEOMETRY, textureLoad(previous_geometry, previous_texel(previous, i), 0).x, was_sample(previous_pixel(previous, i)));
    }
    let facing = faces_alike(geometry, normal_digits(pixel.normal));
    let near = abs(bitcast<vec4f>(geometry) - ahead) < vec4f(tolerance);
    let weights = select(vec4f(), nearness, near & facing);
    return Reprojection(corners, weights / max(dot(weights, vec4f(1.0)), 1e-30));
}

// A result of the previous frame, or zero.
fn previous_value(result: texture_2d<f32>, previous: Reprojection) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        sum += previous.weights[i] * textureLoad(result, previous_texel(previous, i), 0);
    }
    return sum;
}

// Rounds to half floats at random: rounding to the nearest would stall a long average, and some
// devices round down.
fn dithered(value: vec4f, pixel: vec2u) -> vec4f {
    // Not a `dot`: glslang takes that of unsigned vectors as signed.
    let dither = (pixel.x * 0xd1b54a32u + pixel.y * 0xabc98388u + params.view.sequence * 0x9e3779b9u) >> 19u;
    return bitcast<vec4f>((bitcast<vec4u>(value) + dither) & vec4u(~0x1fffu));
}
