// Reads the host's depth and normals. Positions are relative to the camera, on the world's axes.

var<uniform> params: ViewParams;
var depth: texture_2d<f32>;
var normals: texture_2d<f32>;
var diffuse_out: texture_storage_2d<rgba16float, write>;
var specular_out: texture_storage_2d<rgba16float, write>;

struct Pixel {
    position: vec3f,
    // Metres across the pixel, or 0 where there is no surface.
    size: f32,
    normal: vec3f,
    // Negative with no specular lobe.
    roughness: f32,
}

// A homogeneous position.
fn unproject(pixel: vec2u, depth_value: f32) -> vec4f {
    let ndc = (vec2f(pixel) + 0.5) / vec2f(params.viewport) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return params.position_from_clip * vec4f(ndc, depth_value, 1.0);
}

// The position, and in w the pixel's size.
fn pixel_position(pixel: vec2u) -> vec4f {
    let value = textureLoad(depth, pixel, 0).x;
    let point = unproject(pixel, value);
    // Comparing bits also turns away NaN.
    let drawn = bitcast<u32>(value) <= bitcast<u32>(1.0) && value != params.far_depth;
    return select(vec4f(), vec4f(point.xyz, params.pixel_size) / point.w, drawn);
}

fn toward_viewer(position: vec3f) -> vec3f {
    return normalize(params.eye.xyz - position * params.eye.w);
}

fn read_pixel(pixel: vec2u) -> Pixel {
    let place = pixel_position(pixel);
    let stored = textureLoad(normals, pixel, 0);
    let squared = dot(stored.xyz, stored.xyz);
    var normal = stored.xyz * inverseSqrt(squared);
    if bitcast<u32>(squared) - bitcast<u32>(0.01) > bitcast<u32>(100.0) - bitcast<u32>(0.01) {
        normal = toward_viewer(place.xyz);
    }
    return Pixel(place.xyz, place.w, normal, select(-1.0, min(stored.w, 1.0), stored.w >= 0.0));
}

// For the ways of gathering that keep no history.
fn store_light(texel: vec2u, diffuse: vec3f, specular: vec3f) {
    textureStore(diffuse_out, texel, vec4f(min(diffuse, vec3f(MAX_HALF)), 1.0));
    if params.reflections != 0u {
        textureStore(specular_out, texel, vec4f(min(specular, vec3f(MAX_HALF)), 1.0));
    }
}
