// Shades clear surfaces from front to back, over the opaque picture and its fog. All those in a pixel
// share the indirect light of the first.

import crate::scene::ANY_SCENE;
import crate::scene::SIGHT;
import crate::shade::MODULE;
import voxlight_gi::FOG_VOLUME;

var opaque_picture: texture_2d<f32>;
var fog_volume: texture_3d<f32>;

// Panes that a pixel shades. Any more are left out.
const MAX_LAYERS = 12u;

fn fog_before(pixel: vec2u, distance: f32) -> vec4f {
    if params.fog_scale == 0.0 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let fog = fog_at(fog_volume, table_sampler, (vec2f(pixel) + 0.5) / vec2f(frame.size), distance, params.fog_reach);
    return vec4f(fog.rgb * params.fog_scale, fog.a);
}

fn through_layers(first: vec2u, whole: Sight, own: Sample, behind: vec3f) -> vec3f {
    var seen = first;
    var sight = whole;
    var light = vec3f();
    var passed = vec3f(1.0);
    var fog_so_far = vec3f();
    for (var layer = 0u; layer < MAX_LAYERS && seen.x != 0u && any(passed > vec3f()); layer++) {
        let surface = visible_surface(own.pixel, own.size, seen);
        let bsdf = make_bsdf(surface);
        let fog = fog_before(own.pixel, distance(surface.position, whole.ray.origin));
        light += passed * (fog.rgb - fog_so_far + fog.a * shade_surface(surface, bsdf, own));
        fog_so_far = fog.rgb;
        passed *= bsdf.passed;
        sight.ray.origin = origin_toward(surface, sight.ray.direction);
        sight.reach = whole.reach - distance(sight.ray.origin, whole.ray.origin);
        seen = first_clear(sight, own.pixel);
    }
    return light + passed * max(behind - fog_so_far, vec3f());
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn shade_transparent(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    var opaque = vec2u();
    var clear = vec2u();
    var sight = Sight();
    // Where light was looked up, its alpha tells whether there was anything to light.
    if own.exists && (params.diffuse_scale == 0.0 || textureLoad(indirect_diffuse, own.texel, 0).a > 0.0) {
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
            color += behind * fog_before(own.pixel, sight.reach).a * make_bsdf(visible_surface(own.pixel, own.size, opaque)).diffused;
        }
    }
    textureStore(radiance, own.texel, usable_texel(color));
}
