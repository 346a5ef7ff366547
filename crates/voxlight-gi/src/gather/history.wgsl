// Finds a surface in the earlier frame.

var earlier_geometry: texture_2d<u32>;

const NORMAL_DIGITS = vec3u(1u, 16u, 256u);

// The four samples around where a surface was. The weights sum to 1, or to 0 if it was not seen.
struct Reprojection {
    corners: Corners,
    weights: vec4f,
}

fn bilinear_weight(fraction: vec2f, corner: vec2i) -> f32 {
    let weights = select(1.0 - fraction, fraction, corner == vec2i(1));
    return weights.x * weights.y;
}

// Whether the camera or the scene is on the move, so that history is short.
fn is_changing() -> bool {
    return params.filter_radius > 2;
}

// 20 bits of distance ahead of the camera, and 12 of normal. 0 is the sky.
fn pack_geometry(pixel: Pixel) -> u32 {
    let normal = dot(vec3u(7.0 * pixel.normal + 7.5), NORMAL_DIGITS);
    return (bitcast<u32>(dot(params.ahead.xyz, pixel.position)) & ~0xfffu) | normal;
}

// The cosine between a packed normal and another, which is cheap enough for every tap.
fn geometry_facing(geometry: u32, normal: vec3f) -> f32 {
    return dot(vec3f(vec3u(geometry) & (15u * NORMAL_DIGITS)), normal / vec3f(7u * NORMAL_DIGITS)) - dot(normal, vec3f(1.0));
}

// In pixels from the first one's centre. z is 0 outside the earlier view.
fn earlier_place(position: vec3f) -> vec3f {
    let clip = params.earlier_clip_from_position * vec4f(position, 1.0);
    let place = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(params.earlier_viewport) - 0.5;
    let inside = clip.w > 0.0 && all(place >= vec2f(-1.0)) && all(place <= vec2f(params.earlier_viewport));
    return select(vec3f(), vec3f(place, 1.0), inside);
}

fn earlier_pixel(earlier: Reprojection, i: i32) -> vec2u {
    return vec2u(clamp(earlier.corners.first + earlier.corners.step * vec2i(i & 1, i >> 1u), vec2i(), vec2i(params.earlier_viewport) - 1));
}

fn earlier_texel(earlier: Reprojection, i: i32) -> vec2u {
    return earlier_sample_texel(earlier_pixel(earlier, i));
}

fn reproject(pixel: Pixel) -> Reprojection {
    let place = earlier_place(pixel.position);
    let ahead = dot(params.earlier_ahead, vec4f(pixel.position, 1.0));
    let slope = 1.0 / max(dot(pixel.normal, toward_viewer(pixel.position)), 0.05);
    // In motion, a surface a little nearer or farther is likely the same one, and has like light.
    let tolerance = 2.0 * pixel.size * (1.0 + slope) + select(0.002, 0.02, is_changing()) * abs(ahead);
    let earlier = Reprojection(earlier_corners(place.xy), vec4f());
    let fraction = (place.xy - vec2f(earlier.corners.first)) / vec2f(earlier.corners.step);
    var weights = vec4f();
    for (var i = 0; i < 4; i++) {
        let geometry = select(0u, textureLoad(earlier_geometry, earlier_texel(earlier, i), 0).x, was_sample(earlier_pixel(earlier, i)));
        let near = abs(bitcast<f32>(geometry & ~0xfffu) - ahead) < tolerance;
        let same = (geometry != 0u) & near & (geometry_facing(geometry, pixel.normal) > 0.7);
        // The least weight lets a neighbour stand in where jitter has moved an edge.
        let weight = bilinear_weight(fraction, vec2i(i & 1, i >> 1u)) + 1e-4;
        weights += select(vec4f(), vec4f(weight), vec4i(0, 1, 2, 3) == vec4i(select(-1, i, same)));
    }
    return Reprojection(earlier.corners, weights * (place.z / max(dot(weights, vec4f(1.0)), 1e-30)));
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
    let dither = hash3(vec3u(pixel, params.sequence)).x >> 19u;
    return bitcast<vec4f>((bitcast<vec4u>(value) + dither) & vec4u(~0x1fffu));
}
