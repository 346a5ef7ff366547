import struct self::EyeParams;

// The cosine of the least angle between the gaze and a rectangle of the picture, as far as one of
// its corners and one of its sides tell. The four lanes together have them all.
fn nearest_cosine(eye: EyeParams, low: vec2f, high: vec2f, lane: vec2u) -> f32 {
    let point = select(low, high, lane == vec2u(1u));
    let span = select(high, low, lane == vec2u(1u)) - point;
    let start = eye.corner + point.x * eye.across + point.y * eye.down;
    let side = select(span.y * eye.down, span.x * eye.across, lane.x == lane.y);
    let gaze = eye.gaze.xyz;
    // Where the derivative of dot(gaze, normalize(start + t side)) is zero.
    let normal = cross(start, side);
    let divisor = dot(normal, cross(gaze, side));
    let t = select(0.0, saturate(dot(normal, cross(start, gaze)) / divisor), divisor > 0.0);

    // The gaze as a homogeneous point of the picture.
    let facing = cross(eye.across, eye.down);
    let scaled = vec3f(dot(gaze, cross(eye.down, eye.corner)), dot(gaze, cross(eye.corner, eye.across)), dot(gaze, facing));
    let ahead = scaled * sign(dot(eye.corner, facing));
    let inside = all(ahead.xy >= low * ahead.z) && all(ahead.xy <= high * ahead.z);
    return select(dot(gaze, normalize(start + t * side)), 1.0, inside);
}

fn gaze_level(tile_low: vec2f, tile_high: vec2f, lane: vec2u) -> u32 {
    var level = select(0u, COARSEST_LEVEL, params.eye_count > 0u);
    for (var index = 0u; index < params.eye_count; index++) {
        let eye = params.eyes[index];
        let low = max(tile_low, eye.low);
        let high = min(tile_high, eye.high);
        if all(low < high) {
            let cosine = nearest_cosine(eye, low, high, lane);
            level = min(level, u32(cosine < eye.half_cosine) + u32(cosine < eye.quarter_cosine));
        }
    }
    return level;
}
