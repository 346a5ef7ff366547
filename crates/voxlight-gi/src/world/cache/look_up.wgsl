// The light that a ray brings from what it met.

import crate::math::ACCUMULATION;
import crate::world::lights::LIGHTS;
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
fn reflected_light(surfel: u32, frame: u32) -> Arriving {
    if surfel == NO_SURFEL {
        return Arriving(vec3f(), strongest_change(lights.sky_change), false, true);
    }
    let cached = radiance_cache[surfel];
    let state = unpack_state(cached.state);
    let gradient = select(0.0, cached.gradient, frames_since_turn(state, frame) == 0u);
    return Arriving(unpack_rgbe(cached.radiance), gradient, state.has_moved, state.samples > 0.0 || surfel == 0u);
}

fn diffuse_light(found: Found, direction: vec3f, frame: u32) -> Arriving {
    var light = reflected_light(found.surfel, frame);
    light.radiance += emitted_light(found, direction);
    return light;
}

// No light is sampled for a specular lobe, so its rays get all that the sky and emitters give.
fn specular_light(surfel: u32, direction: vec3f, frame: u32) -> Arriving {
    var light = reflected_light(surfel, frame);
    if surfel == NO_SURFEL {
        light.radiance = sky_texel(direction).rgb;
    } else if lights.emitters != 0u {
        light.radiance += surface_emission(surfaces[surfel]);
    }
    return light;
}
