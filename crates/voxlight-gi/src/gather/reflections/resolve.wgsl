// Gives each smooth pixel the reflections of the probes around it, accumulated with its own history.

import crate::screen::BLEND_SHARES;
import self::SHARPNESS;
import struct self::ListCounts;

var filtered: texture_2d<f32>;
var blurred: texture_2d<f32>;
var previous_sharp: texture_2d<f32>;
var sharp_out: texture_storage_2d<rgba16float, write>;
var<storage, read_write> smooth_probes: ListCounts;

// Light times weight, and the weight, from the probes around a pixel and from its history. That holds as
// far as the blurred light's does, whose rays see the same things change.
fn sharp_sum(pixel: Pixel) -> vec4f {
    let grid = probe_grid_point(pixel.place);
    var sum = vec4f();
    var least = vec3f(MAX_HALF);
    var greatest = vec3f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = clamp(vec2i(floor(grid)) + corner, vec2i(), vec2i(params.view.probes) - 1);
        let words = textureLoad(probe_surfaces, texel, 0);
        let light = textureLoad(filtered, texel, 0).rgb;
        if words.w != 0u {
            let probe = unpack_probe(words);
            let alike = edge_stopping_weight(probe, pixel.position, pixel.normal, pixel.size * f32(params.view.probe_spacing)) * lobe_weight(probe, pixel.normal, pixel.roughness);
            sum += vec4f(light, 1.0) * (alike * bilinear_weights(fract(grid))[i]);
            least = min(least, light);
            greatest = max(greatest, light);
        }
    }
    if params.view.has_history != 0u {
        let origin = pixel_origin(pixel);
        let before = previous_value(previous_sharp, reproject(pixel, origin));
        let shares = blend_shares_among(pixel.place, params.share_spacing, params.last_share);
        let share = max(max(shares.x, shares.y), max(moving_share(pixel, origin), reflection_share(pixel)));
        var light = before.rgb * params.view.exposure_change;
        // A mirror's picture does not move with its surface, and has no noise to mistake for change.
        if share > 1.0 / STEADY_FRAMES && sum.w > 0.0 {
            light = mix(clamp(light, least, greatest), light, smoothstep(0.1, 0.25, pixel.roughness));
        }
        sum += vec4f(light, 1.0) * (before.w * (1.0 - share));
    }
    return sum;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_reflections(thread: SampleThread) {
    // For the next frame. An upload would cut its passes in two.
    if all(thread.id == vec3u()) {
        smooth_probes = ListCounts();
    }
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let rough = textureLoad(blurred, own.texel, 0);
    var result = vec4f(rough.rgb, 0.0);
    let sharp = sharpness(own.pixel);
    if sharp > 0.0 {
        let pixel = read_pixel(own.pixel);
        if pixel.size > 0.0 {
            // The blurred light counts for more toward the limit, and stands in where no probe fits.
            let weight = 1.0 / max(sharp, 0.01) - 0.9999;
            let sum = sharp_sum(pixel) + vec4f(result.rgb, 1.0) * weight;
            result = dithered(vec4f(min(sum.rgb / sum.w, vec3f(MAX_HALF)), sum.w), own.pixel);
        }
    }
    textureStore(sharp_out, own.texel, result);
}
