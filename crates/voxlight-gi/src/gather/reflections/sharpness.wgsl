// Which pixels get sharp reflections.

import crate::screen::PICTURE;
import const self::SHARP_DIELECTRIC;
import const self::SHARP_METAL;

// 1 for a smooth surface, falling to 0 where the blurred light is as good.
fn sharpness(place: vec2u) -> f32 {
    let roughness = stored_normal(place).w;
    if !(roughness >= 0.0) {
        return 0.0;
    }
    let limit = mix(f32(SHARP_DIELECTRIC), f32(SHARP_METAL), metal_at(place).a) / 100.0;
    return saturate(10.0 * (limit - roughness));
}
