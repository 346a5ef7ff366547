// What all passes over the reflections' probes share.

import self::GRID;
import self::SHARPNESS;
import const self::LIST_THREADS;
import struct self::ReflectionParams;

var<uniform> params: ReflectionParams;

// Set in a listed place whose surface has little history.
const IS_YOUNG = 0x80000000u;

fn reflecting_pixel(probe: vec2u) -> vec2u {
    return nearest_sample(grid_pixel(probe));
}
