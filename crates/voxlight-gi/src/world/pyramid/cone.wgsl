// Marches a cone through the radiance pyramid.

import struct self::PyramidUniform;

var<uniform> pyramid: PyramidUniform;
var pyramid_radiance: texture_3d<f32>;
var pyramid_sampler: sampler;

const MAX_CONE_STEPS = 512u;
// In cone diameters: the filter reaches one texel each way, and the coarser mip's texels are wider.
const CLEARANCE = 1.5;

// The faces that look back along `direction`, each by its projected area. `point` is in texels.
fn pyramid_sample(point: vec3f, direction: vec3f, diameter: f32) -> vec4f {
    let side = f32(pyramid.side);
    let mip = log2(diameter);
    // Half a texel of the coarser mip keeps the filter out of the next face.
    let border = min(0.5 * exp2(ceil(mip)), 0.5 * side);
    let uvw = vec3f(clamp(point.x, border, side - border) / 6.0, point.yz) / side;
    let faces = (vec3f(0.0, 2.0, 4.0) + vec3f(direction < vec3f())) / 6.0;
    return abs(direction.x) * textureSampleLevel(pyramid_radiance, pyramid_sampler, uvw + vec3f(faces.x, 0.0, 0.0), mip)
        + abs(direction.y) * textureSampleLevel(pyramid_radiance, pyramid_sampler, uvw + vec3f(faces.y, 0.0, 0.0), mip)
        + abs(direction.z) * textureSampleLevel(pyramid_radiance, pyramid_sampler, uvw + vec3f(faces.z, 0.0, 0.0), mip);
}

fn trace_cone(position: vec3f, normal: vec3f, direction: vec3f, spread: f32) -> vec4f {
    let origin = (position - pyramid.corner) * pyramid.texels_per_metre + normal;
    var gathered = vec4f();
    var distance = 1.0;
    for (var i = 0u; i < MAX_CONE_STEPS && gathered.a < 0.99 && distance < pyramid.cone_reach; i++) {
        let diameter = max(1.0, 2.0 * spread * distance);
        // Keep the filter off the surface that the cone left.
        let lift = max(CLEARANCE * diameter - 1.0 - distance * dot(direction, normal), 0.0);
        let point = origin + distance * direction + lift * normal;
        if any(abs(point - 0.5 * f32(pyramid.side)) > vec3f(0.5 * (f32(pyramid.side) + diameter))) {
            break;
        }
        let met = pyramid.cone_step * pyramid_sample(point, direction, diameter);
        gathered += met * (1.0 - gathered.a) / max(met.a, 1.0);
        distance += pyramid.cone_step * diameter;
    }
    return vec4f(gathered.rgb, 1.0 - gathered.a);
}
