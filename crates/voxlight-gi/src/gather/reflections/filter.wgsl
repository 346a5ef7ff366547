// Filters the reflections among their probes, over about the width of their lobes.

import self::LISTED;
import voxlight_vrs::EVERY_PIXEL;

var traced: texture_2d<f32>;
var filtered_out: texture_storage_2d<rgba16float, write>;

// In steps of the lattice.
const MAX_RADIUS = 4.0;

// While history is short, a wide lobe's brightest ray counts for at most this many times the next.
const FIREFLY_CONTRAST = 2.0;

// The tiles over which a lobe spreads what is as far from the surface as the camera is.
fn lobe_spread(own: Probe, tile: f32) -> f32 {
    return own.roughness * own.roughness * length(own.position) / tile;
}

@compute @workgroup_size(LIST_THREADS)
fn filter_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if !is_listed(thread.x) {
        return;
    }
    let place = listed_place(thread.x);
    let own = smooth_probe(textureLoad(smooth_surfaces, place, 0).xy, grid_pixel(place));
    let step = i32(lattice_for(own.roughness).step);
    let tile = f32(step) * tile_size(own.position);
    // A wider lobe has more noise and less detail.
    let sharp_radius = min(max(1.0 + lobe_spread(own, tile), 14.0 * own.roughness), MAX_RADIUS);
    // So has what the voxels show.
    let radius = select(sharp_radius, MAX_RADIUS, textureLoad(traced, place, 0).a < 0.0);
    let reach = vec2i(i32(ceil(radius)) - 1);
    let first = -min(reach, vec2i(place) / step);
    let last = min(reach, vec2i(params.view.probes - 1u - place) / step);
    var sum = vec4f();
    // Its light and weight, and the luminance of the next.
    var brightest = vec4f();
    var runner_up = 0.0;
    var squared_weights = 0.0;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let texel = vec2u(vec2i(place) + step * vec2i(x, y));
            let other_words = textureLoad(smooth_surfaces, texel, 0).xy;
            let ray = textureLoad(traced, texel, 0);
            let other = smooth_probe(other_words, grid_pixel(texel));
            let alike = edge_stopping_weight(other, own.position, own.normal, tile) * lobe_weight(other, own.normal, own.roughness);
            let tent = saturate(1.0 - vec2f(abs(vec2i(x, y))) / select(sharp_radius, radius, ray.a < 0.0));
            let weight = abs(ray.a) * alike * tent.x * tent.y;
            if other_words.y != 0u && weight > 0.0 {
                sum += vec4f(ray.rgb, 1.0) * weight;
                squared_weights += weight * weight;
                runner_up = max(runner_up, min(luminance(ray.rgb), luminance(brightest.rgb)));
                brightest = select(brightest, vec4f(ray.rgb, weight), luminance(ray.rgb) > luminance(brightest.rgb));
            }
        }
    }
    if is_listed_young(thread.x) && own.roughness >= CLEAR_ROUGHNESS && runner_up > 0.0 {
        sum -= vec4f(brightest.rgb, 0.0) * brightest.w * saturate(1.0 - FIREFLY_CONTRAST * runner_up / luminance(brightest.rgb));
    }
    textureStore(filtered_out, place, max(vec4f(sum.rgb / sum.w, sum.w * sum.w / squared_weights), vec4f()));
}
