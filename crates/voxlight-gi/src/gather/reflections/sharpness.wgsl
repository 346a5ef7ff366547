// Which pixels get sharp reflections.

import crate::screen::PICTURE;
import crate::screen::PROBES;
import const self::LIST_THREADS;
import const self::SHARP_DIELECTRIC;
import const self::SHARP_METAL;
import struct self::ReflectionParams;

var<uniform> params: ReflectionParams;

// A lobe that is narrower than this roughness's shows what it meets unblurred.
const CLEAR_ROUGHNESS = 0.2;

fn reflecting_pixel(probe: vec2u) -> vec2u {
    return nearest_sample(min(probe * params.view.probe_spacing + params.view.probe_offset, params.view.viewport - 1u));
}

// 1 for a smooth surface, falling to 0 where the blurred light is as good.
fn sharpness(place: vec2u) -> f32 {
    let roughness = stored_normal(place).w;
    if !(roughness >= 0.0) {
        return 0.0;
    }
    let limit = mix(f32(SHARP_DIELECTRIC), f32(SHARP_METAL), metal_at(place).a) / 100.0;
    return saturate(10.0 * (limit - roughness));
}
