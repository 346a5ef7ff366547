import struct self::PunctualLight;

struct Arrival {
    to_light: vec3f,
    distance: f32,
    // On a surface that faces the light, with nothing between.
    irradiance: vec3f,
}

// Falloff, range and cone as in KHR_lights_punctual.
fn light_arrival(light: PunctualLight, position: vec3f) -> Arrival {
    let offset = light.position - position * light.is_local;
    let squared = max(dot(offset, offset), 1e-20);
    let to_light = offset * inverseSqrt(squared);
    let of_range = squared * light.inverse_range * light.inverse_range;
    let ramp = saturate(light.cone_offset - dot(light.cone_axis, to_light));
    let falloff = saturate(1.0 - of_range * of_range) * ramp * max(ramp, light.is_flat) / squared;
    return Arrival(to_light, select(1e30, sqrt(squared), light.is_local > 0.0), light.intensity * falloff);
}
