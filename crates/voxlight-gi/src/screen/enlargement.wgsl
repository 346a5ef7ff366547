// Joint bilateral upsampling (Kopf et al. 2007) of two results: each of the host's pixels takes the four
// texels around it, by how like its own their depths and normals are.

import crate::screen::GEOMETRY;
import struct self::EnlargeParams;

var<uniform> params: EnlargeParams;
var geometry: texture_2d<u32>;
var first: texture_2d<f32>;
var second: texture_2d<f32>;
var first_out: texture_storage_2d<rgba16float, write>;
var second_out: texture_storage_2d<rgba16float, write>;

// The slope to allow for with no normals.
const UNKNOWN_SLOPE = 4.0;
// Keeps a weight from reaching zero, so that a surface like none of the four takes the nearest.
const MAX_TOLERANCES = 1e6;

fn likeness(pixel: Pixel, others: vec4u) -> vec4f {
    let own = pack_geometry(pixel);
    let has_normal = params.has_normals != 0u;
    let slope = select(UNKNOWN_SLOPE, view_slope(pixel), has_normal);
    let tolerance = select(1.0, f32(params.stride) * pixel.size * slope, pixel.size > 0.0);
    let apart = min(abs(bitcast<vec4f>(others) - bitcast<f32>(own)), vec4f(MAX_TOLERANCES * tolerance)) / tolerance;
    let squared = apart * apart;
    let facing = select(vec4f(0.02), vec4f(1.0), faces_alike(others, own) | vec4(!has_normal));
    return facing / (1.0 + squared * squared);
}

@compute @workgroup_size(TILE, TILE)
fn enlarge(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.viewport) {
        return;
    }
    let point = vec2f(thread.xy) / f32(params.stride);
    let a = min(vec2u(point), params.last);
    let d = min(a + 1u, params.last);
    let b = vec2u(d.x, a.y);
    let c = vec2u(a.x, d.y);
    let others = vec4u(textureLoad(geometry, a, 0).x, textureLoad(geometry, b, 0).x, textureLoad(geometry, c, 0).x, textureLoad(geometry, d, 0).x);
    let weights = (bilinear_weights(fract(point)) + 0.01) * likeness(read_pixel(thread.xy), others);
    let shares = weights / dot(weights, vec4f(1.0));
    textureStore(first_out, thread.xy, mat4x4f(textureLoad(first, a, 0), textureLoad(first, b, 0), textureLoad(first, c, 0), textureLoad(first, d, 0)) * shares);
    if params.has_second != 0u {
        textureStore(second_out, thread.xy, mat4x4f(textureLoad(second, a, 0), textureLoad(second, b, 0), textureLoad(second, c, 0), textureLoad(second, d, 0)) * shares);
    }
}
