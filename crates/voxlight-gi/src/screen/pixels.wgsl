// Reads the host's depth and normals. Positions are relative to the camera, on the world's axes.
//
// The importer declares `params`, with a `view: ViewParams` among its fields.

import crate::math::COLOR;
import crate::math::SAMPLING;
import const self::TILE;
import struct self::ViewParams;

var depth: texture_2d<f32>;
var normals: texture_2d<f32>;

struct Pixel {
    position: vec3f,
    // Metres across the pixel, or 0 where there is no surface.
    size: f32,
    normal: vec3f,
    // Negative with no specular lobe.
    roughness: f32,
    place: vec2u,
}

fn host_pixel(pixel: vec2u) -> vec2u {
    return pixel * params.view.stride;
}

fn depth_at(pixel: vec2u) -> f32 {
    return textureLoad(depth, host_pixel(pixel), 0).x;
}

// With the roughness in w.
fn stored_normal(pixel: vec2u) -> vec4f {
    return textureLoad(normals, pixel * params.view.normal_stride, 0);
}

// A homogeneous position.
fn unproject(pixel: vec2u, depth_value: f32) -> vec4f {
    return params.view.position_from_pixel * vec4f(vec2f(pixel), depth_value, 1.0);
}

// Anything farther than one over this counts as sky, before its square can overflow.
const MIN_NEARNESS = 1e-16;

// Comparing bits also turns away NaN.
fn is_depth(value: f32) -> bool {
    return bitcast<u32>(value) <= bitcast<u32>(1.0);
}

// What a pixel shows, the sky included, as a homogeneous position.
fn pixel_point(pixel: vec2u) -> vec4f {
    let value = depth_at(pixel);
    return unproject(pixel, select(params.view.far_depth, value, is_depth(value)));
}

// The position, and in w the pixel's size.
fn pixel_position(pixel: vec2u) -> vec4f {
    let value = depth_at(pixel);
    let point = unproject(pixel, value);
    let drawn = is_depth(value) && value != params.view.far_depth && point.w > MIN_NEARNESS;
    return select(vec4f(), vec4f(point.xyz, params.view.pixel_size) / point.w, drawn);
}

fn toward_viewer(position: vec3f) -> vec3f {
    return normalize(params.view.eye.xyz - position * params.view.eye.w);
}

// How much longer a pixel is on its surface than across.
fn view_slope(pixel: Pixel) -> f32 {
    return 1.0 / max(dot(pixel.normal, toward_viewer(pixel.position)), 0.05);
}

// For the corners of a square, x first.
fn bilinear_weights(fraction: vec2f) -> vec4f {
    let rest = 1.0 - fraction;
    return vec4f(rest.x, fraction.x, rest.x, fraction.x) * vec4f(rest.yy, fraction.yy);
}

fn is_glossy(pixel: Pixel) -> bool {
    return params.view.reflections != 0u && pixel.roughness >= 0.0;
}

fn read_pixel(pixel: vec2u) -> Pixel {
    let place = pixel_position(pixel);
    let stored = stored_normal(pixel);
    let squared = dot(stored.xyz, stored.xyz);
    var normal = stored.xyz * inverseSqrt(squared);
    if bitcast<u32>(squared) - bitcast<u32>(0.01) > bitcast<u32>(100.0) - bitcast<u32>(0.01) {
        normal = toward_viewer(place.xyz);
    }
    return Pixel(place.xyz, place.w, normal, select(-1.0, min(stored.w, 1.0), stored.w >= 0.0), pixel);
}
