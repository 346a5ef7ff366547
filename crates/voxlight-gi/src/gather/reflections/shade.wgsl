// Adds the light of the cache or the sky to each reflection that the screen has not answered.

import crate::world::cache::INTERPOLATION;
import self::LISTED;
import voxlight_vrs::EVERY_PIXEL;
import struct self::Reflection;

var<storage> reflections: array<Reflection>;
var traced_out: texture_storage_2d<rgba16float, write>;

fn world_light(reflection: Reflection) -> vec3f {
    let hit = unpack_hit(reflection.hit);
    let on_face = unpack4x8unorm(reflection.on_face);
    let direction = unpack_normal(reflection.direction, 16u);
    var surfel = NO_SURFEL;
    if hit.blocked {
        surfel = hit_surfel(hit);
    }
    if on_face.w >= CLEAR_ROUGHNESS || surfel == 0u {
        return specular_light(Found(surfel, 0.0, vec3f(1.0)), direction, params.view.cache_frame).radiance;
    }
    if surfel == NO_SURFEL {
        return sky_detail(direction);
    }
    return interpolated_light(hit, surfel, on_face.xyz, direction, unit_floats(hash3(vec3u(reflection.direction, reflection.on_face, params.view.sequence))));
}

@compute @workgroup_size(LIST_THREADS)
fn shade_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if !is_listed(thread.x) {
        return;
    }
    let reflection = reflections[thread.x];
    let tint = unpack_rgbe(reflection.tint);
    var light = unpack_rgbe(reflection.light);
    if any(tint > vec3f()) {
        light += params.view.exposure * tint * world_light(reflection);
    }
    textureStore(traced_out, listed_place(thread.x), vec4f(as_half(light), reflection.weight));
}
