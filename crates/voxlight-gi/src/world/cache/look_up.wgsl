// The light that a ray brings from what it met.

import crate::math::ACCUMULATION;
import crate::world::lights::LIGHTS;
import self::GLOSS;
import self::RECORDS;

var<storage> radiance_cache: array<CachedLight>;

struct Arriving {
    radiance: vec3f,
    // What it has gained since the last frame.
    gradient: f32,
    has_moved: bool,
    // False for a new surfel that the budget has not reached.
    is_lit: bool,
}

// Without what it emits. `frame` is the cache's own count.
fn reflected_light(found: Found, direction: vec3f, frame: u32) -> Arriving {
    let gain = strongest_change(found.weight);
    if found.surfel == NO_SURFEL {
        return Arriving(vec3f(), gain * strongest_change(lights.sky_change), false, true);
    }
    let cached = radiance_cache[found.surfel];
    let state = unpack_state(cached.state);
    let gradient = select(0.0, cached.gradient, frames_since_turn(state, frame) == 0u);
    var radiance = unpack_rgbe(cached.radiance);
    if cached.heading != 0u {
        radiance = glossy_radiance(cached, surfaces[found.surfel], direction);
    }
    return Arriving(found.weight * radiance, gain * gradient, state.has_moved, state.samples > 0.0 || found.surfel == 0u);
}

fn diffuse_light(found: Found, direction: vec3f, frame: u32) -> Arriving {
    var light = reflected_light(found, direction, frame);
    light.radiance += emitted_light(found, direction);
    return light;
}

// No light is sampled for a specular lobe, so its rays get all that the sky and emitters give.
fn specular_light(found: Found, direction: vec3f, frame: u32) -> Arriving {
    var light = reflected_light(found, direction, frame);
    if found.surfel == NO_SURFEL {
        light.radiance = found.weight * sky_texel(direction).rgb;
    } else if lights.emitters != 0u {
        light.radiance += found.weight * surface_emission(surfaces[found.surfel]);
    }
    return light;
}
