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

// A number in (0, 1) that is spread evenly both over neighbouring pixels and over frames: the R2
// lattice (Roberts 2018) in space, and steps of the golden ratio in time.
fn dither(pixel: vec2u, seed: u32) -> f32 {
    let bits = pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u + frame.index * 0x9e3779b9u + seed;
    return (f32(bits >> 9u) + 0.5) / 8388608.0;
}
