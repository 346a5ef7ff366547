// Shades clear surfaces from front to back, over the opaque picture. All those in a pixel share the
// indirect light of the first.

import crate::scene::NEAREST;
import crate::shade::MODULE;

var opaque_picture: texture_2d<f32>;

fn through_layers(first: vec2u, whole: Sight, own: Sample, behind: vec3f) -> vec3f {
    var seen = first;
    var sight = whole;
    var light = vec3f();
    var passed = vec3f(1.0);
    for (var layer = 0u; layer < MAX_LAYERS && seen.x != 0u && any(passed > vec3f()); layer++) {
        let surface = visible_surface(own.pixel, own.size, seen);
        let bsdf = make_bsdf(surface);
        light += passed * shade_surface(surface, bsdf, own);
        passed *= bsdf.passed;
        sight.ray.origin = origin_toward(surface, sight.ray.direction);
        sight.reach = whole.reach - distance(sight.ray.origin, whole.ray.origin);
        seen = first_clear(sight, own.pixel);
    }
    return light + passed * behind;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn shade_transparent(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    var opaque = vec2u();
    var clear = vec2u();
    var sight = Sight();
    if own.exists {
        opaque = textureLoad(visibility, own.pixel, 0).xy;
        sight = sight_at(own.pixel, opaque);
        clear = first_clear(sight, own.pixel);
    }
    if is_crowded() {
        var position = vec3f();
        if clear.x != 0u {
            position = visible_surface(own.pixel, own.size, clear).position;
        }
        find_near_lights(thread.index, position, clear.x != 0u);
    }
    if !own.exists {
        return;
    }
    var color = textureLoad(opaque_picture, own.texel, 0).rgb;
    if clear.x != 0u {
        color = through_layers(clear, sight, own, color);
    } else if opaque.x != 0u && params.diffuse_scale > 0.0 {
        let behind = textureLoad(indirect_diffuse, own.texel, 0).rgb * params.diffuse_scale;
        if any(behind > vec3f()) {
            color += behind * make_bsdf(visible_surface(own.pixel, own.size, opaque)).diffused;
        }
    }
    textureStore(radiance, own.texel, usable_texel(color));
}
