// A pixel's depth and normal in one word, to tell later whether another shows the same surface.

import self::PIXELS;

// A normal's parts take three bits each, below a spare one that lets all be compared at once.
const NORMAL_DIGITS = vec3u(1u, 16u, 256u);
const SPARE_BITS = 0x888u;
// The most that two normals of one surface differ by, in each part.
const NORMAL_SLACK = 0x111u;
// Farther than any surface.
const NO_GEOMETRY = 0x7f000000u;

// The distance ahead of the camera, as a float whose last 12 bits are the normal.
fn pack_geometry(pixel: Pixel) -> u32 {
    let ahead = bitcast<u32>(dot(params.view.ahead.xyz, pixel.position)) & ~0xfffu;
    return select(NO_GEOMETRY, ahead | normal_digits(pixel.normal), pixel.size > 0.0);
}

fn normal_digits(normal: vec3f) -> u32 {
    // Adding 2^23 leaves a whole number in a float's low bits. Six steps keep the axes exact.
    return dot(bitcast<vec3u>(3.0 * normal + 8388611.0), NORMAL_DIGITS) & 0xfffu;
}

// Whether each of four words has about the normal of `own`.
fn faces_alike(others: vec4u, own: u32) -> vec4<bool> {
    let slack = SPARE_BITS + NORMAL_SLACK;
    return ((others + (slack - own)) & ((slack + own) - others) & vec4u(SPARE_BITS)) == vec4u(SPARE_BITS);
}
