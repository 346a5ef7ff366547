// Traces the probes' rays for occlusion and shadows.

import crate::screen::SIGNALS;
import crate::world::trace::PASSAGE;
import self::VISIBILITY;

var surfaces_out: texture_storage_2d<rgba32uint, write>;
// Occlusion, then below it the shadows.
var traced_out: texture_storage_2d<rgba16float, write>;

// A direction within the cone that the light fills, and in w the distance to its surface.
fn toward_light(light: ShadowParams, position: vec3f, random: vec2f) -> vec4f {
    let offset = light.centre - position * light.is_local;
    let apart = max(length(offset), 1e-20);
    let sine = min(light.radius / apart, 1.0);
    let local = sphere_cap_point(random, sqrt(1.0 - sine * sine));
    return vec4f(frame_around(offset / apart) * local, select(1e30, apart - light.radius, light.is_local > 0.0));
}

// The share of a ray that gets through.
fn escaping(start: RayStart, ray: vec4f) -> f32 {
    let origin = world_point(min(start.level, clipmap.coarsest), start.point);
    let reach = min(ray.w, distance(origin, ray_exit(start, ray.xyz)));
    if reach <= 0.0 {
        return 1.0;
    }
    let passage = trace_passage(start, origin + reach * ray.xyz, false);
    return select(luminance(passage.weight), 0.0, passage.hit.blocked);
}

// Occlusion and shadows take different threads, since a pass lasts as long as its slowest.
@compute @workgroup_size(TILE, TILE)
fn trace_visibility(@builtin(global_invocation_id) thread: vec3u) {
    let for_shadows = thread.y >= params.view.probes.y;
    let place = thread.xy - vec2u(0u, select(0u, params.view.probes.y, for_shadows));
    if any(place >= params.view.probes) {
        return;
    }
    if !select(has_occlusion(), has_shadows(), for_shadows) {
        report_signal(place, u32(for_shadows), Signal());
        return;
    }
    let pixel = probe_pixel(place);
    if for_shadows == has_shadows() {
        textureStore(surfaces_out, place, select(vec4u(), pack_probe(pixel), pixel.size > 0.0));
    }
    if pixel.size <= 0.0 {
        report_signal(place, u32(for_shadows), Signal());
        return;
    }
    let start = start_from_view(params.view.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    let voxel = 1.0 / clipmap.levels[min(start.level, clipmap.coarsest)].scale;
    var sum = vec4f();
    for (var round = 0u; round < params.rays; round++) {
        let random = pattern_random(place, select(4u, 2u, for_shadows), params.rays, round).xy;
        for (var channel = 0u; channel < select(1u, params.shadow_count, for_shadows); channel++) {
            var ray = vec4f(cosine_direction(pixel.normal, random), params.occlusion_radius);
            var value = vec4f(ray.xyz, 1.0);
            var wanted = true;
            if for_shadows {
                let light = params.shadows[channel];
                ray = toward_light(light, pixel.position, random);
                // Stop clear of the staircase that stands for a bulb.
                ray.w -= 2.0 * voxel;
                value = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(channel));
                // A bumped normal may face away from a light that its neighbours see.
                wanted = light.is_used != 0u && dot(ray.xyz, pixel.normal) > -0.25;
            }
            if wanted {
                sum += value * escaping(start, ray);
            }
        }
    }
    let mean = sum / f32(params.rays);
    textureStore(traced_out, thread.xy, mean);
    // Changes are judged as shares of the level, which would make much of a few rays in deep shadow.
    report_signal(place, u32(for_shadows), Signal(0.25 + select(mean.w, dot(mean, vec4f(1.0)), for_shadows), 0.0, 0.0, 1.0));
}
