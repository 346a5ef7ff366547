import voxlight::gi::EQUIRECTANGULAR;
import const crate::scene::images::READ_GROUP;
import struct self::SkyParams;

var<uniform> params: SkyParams;
var image: texture_cube<f32>;
var image_sampler: sampler;
// Four half floats each.
var<storage, read_write> texels: array<vec2u>;

const MAX_HALF = 65504.0;

// Lays a cube map out as `Sky::equirectangular` takes it.
@compute @workgroup_size(READ_GROUP, READ_GROUP)
fn unwrap_sky(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.size) {
        return;
    }
    let taps = params.taps;
    var sum = vec3f();
    for (var tap = 0u; tap < taps * taps; tap++) {
        let place = (vec2f(id.xy) + (vec2f(vec2u(tap % taps, tap / taps)) + 0.5) / f32(taps)) / vec2f(params.size);
        let direction = equirectangular_direction(place);
        sum += textureSampleLevel(image, image_sampler, (params.cube_from_world * vec4f(direction, 0.0)).xyz, 0.0).rgb;
    }
    let mean = min(sum / f32(taps * taps), vec3f(MAX_HALF));
    texels[id.y * params.size.x + id.x] = vec2u(pack2x16float(mean.rg), pack2x16float(vec2f(mean.b, 1.0)));
}
