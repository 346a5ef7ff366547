// Signed distance to a box around the origin.
fn cuboid_distance(point: vec3f, half_size: vec3f) -> f32 {
    let beyond = abs(point) - half_size;
    return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}
