// Which pixels get sharp reflections.

import crate::screen::PICTURE;
import crate::screen::PROBES;
import const self::SHARP_DIELECTRIC;
import const self::SHARP_METAL;
import struct crate::screen::ScreenParams;

var<uniform> params: ScreenParams;

// 1 for a smooth surface, falling to 0 where the blurred light is as good.
fn sharpness(place: vec2u) -> f32 {
    let roughness = textureLoad(normals, place, 0).w;
    if !(roughness >= 0.0) {
        return 0.0;
    }
    let limit = mix(f32(SHARP_DIELECTRIC), f32(SHARP_METAL), metal_at(place).a) / 100.0;
    return saturate(10.0 * (limit - roughness));
}

// A lobe that is narrower than this roughness's shows what it meets unblurred.
const CLEAR_ROUGHNESS = 0.2;
const MIRROR_TAIL = 0.15;

// The probes over which a lobe spreads what is as far from the surface as the camera is.
fn lobe_spread(position: vec3f, roughness: f32) -> f32 {
    return roughness * roughness * length(position) / tile_size(position);
}

// The share of a lobe that is left to the blurred light. A mirror's far tail meets a bright window once
// in many frames, and a filter that keeps its picture sharp cannot hide such specks.
fn tail_share(pixel: Pixel) -> f32 {
    return MIRROR_TAIL * saturate(2.0 - 2.0 * pixel.roughness / CLEAR_ROUGHNESS) * saturate(lobe_spread(pixel.position, pixel.roughness));
}
