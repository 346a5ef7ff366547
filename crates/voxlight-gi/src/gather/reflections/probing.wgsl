// What all passes over the reflections' probes share.

import crate::screen::PROBES;
import self::SHARPNESS;
import const self::LIST_THREADS;
import struct self::ReflectionParams;

var<uniform> params: ReflectionParams;

// A lobe that is narrower than this roughness's shows what it meets unblurred.
const CLEAR_ROUGHNESS = 0.2;

fn reflecting_pixel(probe: vec2u) -> vec2u {
    return nearest_sample(min(probe * params.view.probe_spacing + params.view.probe_offset, params.view.viewport - 1u));
}
