// The sky, which opens the light table.

import crate::math::COLOR;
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

// Radiance at the image's own resolution, filtered bilinearly.
fn sky_detail(direction: vec3f) -> vec3f {
    let size = lights.sky_detail_size;
    let point = equirectangular_uv(direction) * vec2f(size) + 0.5;
    var sum = vec3f();
    for (var corner = 0u; corner < 4u; corner++) {
        let is_next = vec2u(corner & 1u, corner >> 1u);
        let texel = vec2u(point) + is_next;
        let index = (clamp(texel.y, 1u, size.y) - 1u) * size.x + (texel.x + size.x - 1u) % size.x;
        let weights = mix(1.0 - fract(point), fract(point), vec2f(is_next));
        sum += weights.x * weights.y * unpack_rgbe(light_table[lights.sky_size.x * lights.sky_size.y + index / 4u][index % 4u]);
    }
    return sum;
}
