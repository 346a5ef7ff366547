import crate::math::SAMPLING;
import self::PUNCTUAL;

// The arrival from one point of a light. `random` is uniform in the unit square.
fn sampled_arrival(light: PunctualLight, position: vec3f, random: vec2f) -> Arrival {
    var point = light;
    point.position += mat2x3f(light.half_width, light.half_height) * (2.0 * random - 1.0);
    var arrival = light_arrival(point, position);
    if light.radius > 0.0 {
        // Evenly over the cone that a sphere fills. From inside, that is a hemisphere.
        let sine = min(light.radius / arrival.distance, 1.0);
        let cosine = sqrt(1.0 - sine * sine);
        let inside = min(arrival.distance / light.radius, 1.0);
        let local = sphere_cap_point(random, cosine);
        arrival.irradiance *= 2.0 / (1.0 + cosine) * inside * inside;
        arrival.to_light = frame_around(arrival.to_light) * local;
        arrival.distance *= max(local.y - sqrt(max(sine * sine - dot(local.xz, local.xz), 0.0)), 1e-3);
    }
    return arrival;
}
