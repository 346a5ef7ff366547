// The sky, which opens the light table.

import crate::math::SAMPLING;
import self::EQUIRECTANGULAR;
import struct self::LightsUniform;

var<uniform> lights: LightsUniform;
var<storage> light_table: array<vec4u>;

fn light_quad(index: u32) -> vec4f {
    return bitcast<vec4f>(light_table[index]);
}

// Radiance, and in w the share of it that is not sampled as a light.
fn sky_texel(direction: vec3f) -> vec4f {
    if all(lights.sky_size == vec2u(1u)) {
        return light_quad(0u);
    }
    let texel = min(vec2u(equirectangular_uv(direction) * vec2f(lights.sky_size)), lights.sky_size - 1u);
    return light_quad(texel.y * lights.sky_size.x + texel.x);
}
