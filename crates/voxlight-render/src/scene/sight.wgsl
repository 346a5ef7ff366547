// What a pixel sees in front of what was rasterised.

import self::SURFACE;
import self::WALK;

// A pixel's line of sight, as far as what was rasterised there.
struct Sight {
    ray: Ray,
    reach: f32,
}

fn sight_at(pixel: vec2u, seen: vec2u) -> Sight {
    let ray = camera_ray(vec2f(pixel) + 0.5);
    var sight = Sight(Ray(ray.origin, normalize(ray.direction)), FAR);
    if seen.x != 0u {
        sight.reach = SHORT_OF_LIGHT * distance(visible_surface(pixel, vec2u(1u), seen).position, ray.origin);
    }
    return sight;
}

fn walk_to_clear(sight: Sight, pixel: vec2u) -> vec2u {
    var stack: Stack;
    begin_walk(Search(sight.ray, sight.reach, 0.0, true, pixel));
    while !step_walk(&stack) {}
    return walk.seen;
}

fn first_clear(sight: Sight, pixel: vec2u) -> vec2u {
    if frame.has_clear == 0u {
        return vec2u();
    }
    return walk_to_clear(sight, pixel);
}
