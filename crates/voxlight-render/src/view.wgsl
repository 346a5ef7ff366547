import struct self::Frame;

var<uniform> frame: Frame;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

// The ray through a point of the image, in pixels from its top left corner. Its length is not 1.
fn camera_ray(point: vec2f) -> Ray {
    let pixel = vec4f(point, 1.0, 0.0);
    return Ray((frame.ray_origin * pixel).xyz, (frame.ray_direction * pixel).xyz);
}

// Strictly between 0 and 1.
fn unit_interval(bits: u32) -> f32 {
    return (f32(bits >> 9u) + 0.5) / 8388608.0;
}

// A number that is spread evenly both over neighbouring pixels and over frames: the R2 lattice
// (Roberts 2018) in space, and steps of the golden ratio in time.
fn dither(pixel: vec2u) -> f32 {
    return unit_interval(pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u + frame.index * 0x9e3779b9u);
}

// Each bit of the result depends only on the bits below it. Laine and Karras 2011, "Stratified
// Sampling for Stochastic Transparency".
fn permute_upward(bits: u32) -> u32 {
    var x = bits;
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    return x ^ (x * 0x8d22f6e6u);
}

fn mix_bits(bits: u32) -> u32 {
    return permute_upward(reverseBits(permute_upward(bits) * 0x9e3779b9u));
}

// Frames in another order for each seed, in which runs of 2ⁿ stay together.
fn shuffled_frame(seed: u32) -> u32 {
    return reverseBits(permute_upward(reverseBits(frame.index) + seed));
}

// A number that is spread evenly over frames and is unrelated to that of any other `layer`.
// Burley 2020, "Practical Hash-based Owen Scrambling".
fn independent_dither(pixel: vec2u, layer: u32) -> f32 {
    let seed = mix_bits(mix_bits(pixel.x | (pixel.y << 16u)) + layer);
    return unit_interval(reverseBits(permute_upward(shuffled_frame(seed) + mix_bits(seed))));
}

// One bad sample would stay in the average for good. As integers, the bits of NaN, infinity and
// negative numbers all lie above those of every usable value.
fn usable_texel(color: vec3f) -> vec4f {
    return vec4f(select(vec3f(), color, bitcast<vec3u>(color) < vec3u(0x7f800000u)), 1.0);
}
