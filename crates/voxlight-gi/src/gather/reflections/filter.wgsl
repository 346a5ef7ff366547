// Filters the reflections among their probes, over about the width of their lobes.

import crate::screen::BLEND_SHARES;
import self::LISTED;
import voxlight_vrs::EVERY_PIXEL;

var traced: texture_2d<f32>;
var filtered_out: texture_storage_2d<rgba16float, write>;

// In probes.
const MAX_RADIUS = 4.0;

// While history is short, a wide lobe's brightest ray counts for at most this many times the next.
const FIREFLY_CONTRAST = 2.0;

// The probes over which a lobe spreads what is as far from the surface as the camera is.
fn lobe_spread(position: vec3f, roughness: f32) -> f32 {
    return roughness * roughness * length(position) / tile_size(position);
}

@compute @workgroup_size(LIST_THREADS)
fn filter_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if !is_listed(thread.x) {
        return;
    }
    let place = listed_place(thread.x);
    let own = unpack_probe(probe_words(place));
    let tile = tile_size(own.position);
    // A wider lobe has more noise and less detail.
    let sharp_radius = min(max(1.0 + lobe_spread(own.position, own.roughness), 14.0 * own.roughness), MAX_RADIUS);
    // So has what the voxels show.
    let radius = select(sharp_radius, MAX_RADIUS, textureLoad(traced, place, 0).a < 0.0);
    let centre = vec2i(place);
    let first = max(centre - i32(ceil(radius)) + 1, vec2i());
    let end = min(centre + i32(ceil(radius)), vec2i(params.view.probes));
    var sum = vec4f();
    // Its light and weight, and the luminance of the next.
    var brightest = vec4f();
    var runner_up = 0.0;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let other_words = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let other = unpack_probe(other_words);
            let alike = edge_stopping_weight(other, own.position, own.normal, tile) * lobe_weight(other, own.normal, own.roughness);
            let ray = textureLoad(traced, vec2i(x, y), 0);
            let tent = saturate(1.0 - vec2f(abs(vec2i(x, y) - centre)) / select(sharp_radius, radius, ray.a < 0.0));
            let weight = abs(ray.a) * alike * tent.x * tent.y;
            if other_words.w != 0u && weight > 0.0 {
                sum += vec4f(ray.rgb, 1.0) * weight;
                runner_up = max(runner_up, min(luminance(ray.rgb), luminance(brightest.rgb)));
                brightest = select(brightest, vec4f(ray.rgb, weight), luminance(ray.rgb) > luminance(brightest.rgb));
            }
        }
    }
    let shares = blend_shares_among(place * params.view.probe_spacing, params.share_spacing, params.last_share);
    let is_young = max(max(shares.x, shares.y), sliding_share()) > 1.0 / STEADY_FRAMES;
    if is_young && own.roughness >= CLEAR_ROUGHNESS && runner_up > 0.0 {
        sum -= vec4f(brightest.rgb, 0.0) * brightest.w * saturate(1.0 - FIREFLY_CONTRAST * runner_up / luminance(brightest.rgb));
    }
    textureStore(filtered_out, place, max(sum / sum.w, vec4f()));
}
