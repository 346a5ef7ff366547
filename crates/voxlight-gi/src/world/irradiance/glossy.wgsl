// Specular light at any point: one ray for a smooth surface, and the probe grid for a rough one.

import crate::world::cache::LOOK_UP;
import self::IRRADIANCE;

// Between these roughnesses the ray gives way to the grid.
const MIRROR_LIKE = vec2f(0.1, 0.45);

// The middle of a rough lobe, as far as a cosine one can stand for it.
fn lobe_axis(normal: vec3f, to_viewer: vec3f, roughness: f32) -> vec3f {
    return normalize(mix(reflect(-to_viewer, normal), normal, max(roughness, 0.3)));
}

fn glossy_at(position: vec3f, normal: vec3f, to_viewer: vec3f, roughness: f32) -> vec3f {
    let blur = smoothstep(MIRROR_LIKE.x, MIRROR_LIKE.y, roughness);
    var light = vec3f();
    if blur < 1.0 {
        let direction = reflect(-to_viewer, normal);
        let found = find_surfel(start_from_view(position, normal, to_viewer), direction);
        light = (1.0 - blur) * specular_light(found, direction, 0u).radiance;
    }
    if blur > 0.0 {
        light += blur * light_from_grid(position, normal, to_viewer, lobe_axis(normal, to_viewer, roughness));
    }
    return graded(light, 1.0);
}
