import voxlight::gi::EQUIRECTANGULAR;
import self::SKY_SIZE;
import const crate::scene::images::READ_GROUP;
import struct self::SkyParams;

var<uniform> params: SkyParams;
var image: texture_cube<f32>;
var image_sampler: sampler;
var<storage, read_write> texels: array<vec4f>;

// Enough that a sun half a degree wide cannot fall between them.
const TAPS = 16u;

// Lays a cube map out as `Sky::equirectangular` takes it.
@compute @workgroup_size(READ_GROUP, READ_GROUP)
fn unwrap_sky(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(vec2u(SKY_COLUMNS, SKY_ROWS));
    var sum = vec3f();
    for (var tap = 0u; tap < TAPS * TAPS; tap++) {
        let place = (vec2f(id.xy) + (vec2f(vec2u(tap % TAPS, tap / TAPS)) + 0.5) / f32(TAPS)) / size;
        let direction = equirectangular_direction(place);
        sum += textureSampleLevel(image, image_sampler, (params.cube_from_world * vec4f(direction, 0.0)).xyz, 0.0).rgb;
    }
    texels[id.y * SKY_COLUMNS + id.x] = vec4f(sum / f32(TAPS * TAPS), 1.0);
}
