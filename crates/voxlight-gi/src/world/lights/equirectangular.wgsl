// Where a sky image shows a direction: its middle lies along -z, with +x to the right.
fn equirectangular_uv(direction: vec3f) -> vec2f {
    let angles = vec2f(atan2(direction.x, 1e-20 - direction.z), acos(clamp(direction.y, -1.0, 1.0)));
    return vec2f(0.5, 0.0) + angles / radians(vec2f(360.0, 180.0));
}

// Its inverse.
fn equirectangular_direction(uv: vec2f) -> vec3f {
    let angles = (uv - vec2f(0.5, 0.0)) * radians(vec2f(360.0, 180.0));
    return vec3f(sin(angles.x) * sin(angles.y), cos(angles.y), -cos(angles.x) * sin(angles.y));
}
