// Adds the light of the cache or the sky to each reflection that the screen has not answered.

import crate::world::cache::INTERPOLATION;
import self::LISTED;
import self::RECORDS;
import voxlight_vrs::EVERY_PIXEL;

var<storage> reflections: array<PackedReflection>;
var traced_out: texture_storage_2d<rgba16float, write>;

fn world_light(reflection: Reflection, place: vec2u) -> vec3f {
    let hit = reflection.hit;
    let direction = reflection.direction;
    var surfel = NO_SURFEL;
    if hit.blocked {
        surfel = hit_surfel(hit);
    }
    if reflection.is_blurred || surfel == 0u {
        return specular_light(Found(surfel, 0.0, vec3f(1.0)), direction, params.view.cache_frame).radiance;
    }
    if surfel == NO_SURFEL {
        return sky_detail(direction);
    }
    return interpolated_light(hit, surfel, reflection.on_face, direction, unit_floats(hash3(vec3u(place, params.view.sequence))));
}

@compute @workgroup_size(LIST_THREADS)
fn shade_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if !is_listed(thread.x) {
        return;
    }
    let place = listed_place(thread.x);
    let reflection = unpack_reflection(reflections[thread.x]);
    var light = reflection.light;
    if any(reflection.tint > vec3f()) {
        light += params.view.exposure * reflection.tint * world_light(reflection, place);
    }
    textureStore(traced_out, place, vec4f(as_half(light), reflection.weight));
}
