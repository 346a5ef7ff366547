import voxlight_gi::EQUIRECTANGULAR;

var sky_image: texture_2d<f32>;

// Unlike `mix`, exact where both are equal.
fn between(a: vec4f, b: vec4f, share: f32) -> vec4f {
    return a + (b - a) * share;
}

// Filtered by hand: not every device filters full floats, and the image wraps on one axis only.
fn sky_radiance(direction: vec3f) -> vec3f {
    let size = vec2i(textureDimensions(sky_image));
    let place = equirectangular_uv(direction) * vec2f(size) - 0.5;
    let first = vec2i(floor(place));
    let xs = (first.x + size.x + vec2i(0, 1)) % size.x;
    let ys = clamp(first.y + vec2i(0, 1), vec2i(), vec2i(size.y - 1));
    let upper = between(textureLoad(sky_image, vec2i(xs.x, ys.x), 0), textureLoad(sky_image, vec2i(xs.y, ys.x), 0), fract(place.x));
    let lower = between(textureLoad(sky_image, vec2i(xs.x, ys.y), 0), textureLoad(sky_image, vec2i(xs.y, ys.y), 0), fract(place.x));
    return between(upper, lower, fract(place.y)).rgb;
}
