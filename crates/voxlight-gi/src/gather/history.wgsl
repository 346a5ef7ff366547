// Finds a surface in the earlier frame.

var earlier_geometry: texture_2d<u32>;

// A normal's parts take three bits each, below a spare one that lets all be compared at once.
const NORMAL_DIGITS = vec3u(1u, 16u, 256u);
const SPARE_BITS = 0x888u;
// The most that two normals of one surface differ by, in each part.
const NORMAL_SLACK = 0x111u;
// Farther than any surface.
const NO_GEOMETRY = 0x7f000000u;

// The four samples around where a surface was. The weights sum to 1, or to 0 if it was not seen.
struct Reprojection {
    corners: Corners,
    weights: vec4f,
}

// Whether the camera or the scene is on the move, so that history is short.
fn is_changing() -> bool {
    return params.filter_radius > 2;
}

// The distance ahead of the camera, as a float whose last 12 bits are the normal.
fn pack_geometry(pixel: Pixel) -> u32 {
    let ahead = bitcast<u32>(dot(params.ahead.xyz, pixel.position)) & ~0xfffu;
    return select(NO_GEOMETRY, ahead | normal_digits(pixel.normal), pixel.size > 0.0);
}

fn normal_digits(normal: vec3f) -> u32 {
    // Adding 2^23 leaves a whole number in a float's low bits. Six steps keep the axes exact.
    return dot(bitcast<vec3u>(3.0 * normal + 8388611.0), NORMAL_DIGITS) & 0xfffu;
}

// In pixels from the first one's centre. z is 0 if that is more than `margin` outside the earlier view.
fn earlier_place(position: vec3f, margin: f32) -> vec3f {
    let point = params.earlier_pixel_from_position * vec4f(position, 1.0);
    let place = point.xy / point.w;
    let inside = (point.w > 0.0) & all(place >= vec2f(-margin)) & all(place <= vec2f(params.earlier_viewport) + (margin - 1.0));
    return select(vec3f(), vec3f(place, 1.0), inside);
}

fn earlier_pixel(earlier: Reprojection, i: i32) -> vec2u {
    return vec2u(clamp(earlier.corners.first + earlier.corners.step * vec2i(i & 1, i >> 1u), vec2i(), vec2i(params.earlier_viewport) - 1));
}

fn earlier_texel(earlier: Reprojection, i: i32) -> vec2u {
    return earlier_sample_texel(earlier_pixel(earlier, i));
}

fn reproject(pixel: Pixel) -> Reprojection {
    let place = earlier_place(pixel.position, 1.0);
    let corners = earlier_corners(place.xy);
    // The least weight lets a neighbour stand in where jitter has moved an edge.
    let nearness = bilinear_weights((place.xy - vec2f(corners.first)) / vec2f(corners.step)) + 1e-4;
    return on_same_surface(pixel, corners, nearness * place.z);
}

// For a surface that has just come into sight: any of it that was seen within about `reach` pixels.
fn reproject_loosely(pixel: Pixel, reach: f32) -> Reprojection {
    let place = earlier_place(pixel.position, 2.0 * reach);
    // Every fourth pixel is a sample at any rate.
    let step = 4 * i32(0.5 * reach + 1.0);
    return on_same_surface(pixel, Corners((vec2i(place.xy + 2.0) - step / 2) & vec2i(-4), vec2i(step)), vec4f(place.z));
}

fn on_same_surface(pixel: Pixel, corners: Corners, nearness: vec4f) -> Reprojection {
    let ahead = dot(params.earlier_ahead, vec4f(pixel.position, 1.0));
    // In motion, a surface a little nearer or farther is likely the same one, and has like light.
    let tolerance = 2.0 * pixel.size * (1.0 + view_slope(pixel)) + select(0.0025, 0.02, is_changing()) * abs(ahead);
    let earlier = Reprojection(corners, vec4f());
    var geometry = vec4u();
    for (var i = 0; i < 4; i++) {
        geometry[i] = select(NO_GEOMETRY, textureLoad(earlier_geometry, earlier_texel(earlier, i), 0).x, was_sample(earlier_pixel(earlier, i)));
    }
    let digits = normal_digits(pixel.normal);
    let slack = SPARE_BITS + NORMAL_SLACK;
    let facing = ((geometry + (slack - digits)) & ((slack + digits) - geometry) & vec4u(SPARE_BITS)) == vec4u(SPARE_BITS);
    let near = abs(bitcast<vec4f>(geometry) - ahead) < vec4f(tolerance);
    let weights = select(vec4f(), nearness, near & facing);
    return Reprojection(corners, weights / max(dot(weights, vec4f(1.0)), 1e-30));
}

// A result of the earlier frame, or zero.
fn earlier_value(result: texture_2d<f32>, earlier: Reprojection) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        sum += earlier.weights[i] * textureLoad(result, earlier_texel(earlier, i), 0);
    }
    return sum;
}

// Rounds to half floats at random: rounding to the nearest would stall a long average, and some
// devices round down.
fn dithered(value: vec4f, pixel: vec2u) -> vec4f {
    // Not a `dot`: glslang takes that of unsigned vectors as signed.
    let dither = (pixel.x * 0xd1b54a32u + pixel.y * 0xabc98388u + params.sequence * 0x9e3779b9u) >> 19u;
    return bitcast<vec4f>((bitcast<vec4u>(value) + dither) & vec4u(~0x1fffu));
}
