// Radiance in few bits. A shared eight-bit exponent spans starlight to the sun, so voxels need no
// exposure.

// Just under the largest half float.
const MAX_HALF = 65000.0;

// Rec. 709.
fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Zero in place of negative, infinite and NaN channels. It tests bits, which no compiler folds away.
fn sanitized(color: vec3f) -> vec3f {
    return select(vec3f(), color, bitcast<vec3u>(color) < vec3u(0x7e000000u));
}

fn as_half(color: vec3f) -> vec3f {
    return min(sanitized(color), vec3f(MAX_HALF));
}

// xyz: mantissas of `bits` bits. w: the biased exponent of the largest channel.
fn share_exponent(color: vec3f, bits: u32, rounding: f32) -> vec4u {
    let sound = sanitized(color);
    // One step of headroom, or rounding up would be cut off and a running average would sink.
    let exponent = max((bitcast<u32>(max(sound.r, max(sound.g, sound.b))) + (1u << (24u - bits))) >> 23u, bits + 1u);
    let scale = bitcast<f32>((253u + bits - exponent) << 23u);
    return vec4u(vec3u(sound * scale + rounding), exponent);
}

fn apply_exponent(shared_exponent: vec4u, bits: u32) -> vec3f {
    let exponent = max(shared_exponent.w, bits) + 1u - bits;
    return vec3f(shared_exponent.xyz) * bitcast<f32>(exponent << 23u);
}

// Ward 1991, "Real Pixels". The exponent is on top, so a brighter colour is a greater word.
fn pack_rgbe(color: vec3f) -> u32 {
    return pack_rgbe_dithered(color, 0.5);
}

// With `dither` uniform in [0, 1), a running average does not stall on the rounding.
fn pack_rgbe_dithered(color: vec3f, dither: f32) -> u32 {
    let parts = share_exponent(color, 8u, dither);
    return parts.x | (parts.y << 8u) | (parts.z << 16u) | (parts.w << 24u);
}

fn unpack_rgbe(word: u32) -> vec3f {
    return apply_exponent((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu), 8u);
}
