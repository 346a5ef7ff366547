// Filters the reflections' probes, and accumulates them at each pixel.

import self::SHARPNESS;

var traced: texture_2d<f32>;
var filtered: texture_2d<f32>;
var blurred: texture_2d<f32>;
var previous_sharp: texture_2d<f32>;
var filtered_out: texture_storage_2d<rgba16float, write>;
var sharp_out: texture_storage_2d<rgba16float, write>;

// In probes.
const MAX_RADIUS = 4.0;

@compute @workgroup_size(TILE, TILE)
fn filter_reflections(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w == 0u {
        return;
    }
    let own = unpack_probe(words);
    let tile = tile_size(own.position);
    // A wider lobe has more noise and less detail.
    let sharp_radius = min(max(1.0 + lobe_spread(own.position, own.roughness), 14.0 * own.roughness), MAX_RADIUS);
    // So has what the voxels show.
    let radius = select(sharp_radius, MAX_RADIUS, textureLoad(traced, thread.xy, 0).a < 0.0);
    let centre = vec2i(thread.xy);
    let first = max(centre - i32(ceil(radius)) + 1, vec2i());
    let end = min(centre + i32(ceil(radius)), vec2i(params.view.probes));
    var sum = vec4f();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let other_words = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let other = unpack_probe(other_words);
            let alike = edge_stopping_weight(other, own.position, own.normal, tile) * lobe_weight(other, own.normal, own.roughness);
            let ray = textureLoad(traced, vec2i(x, y), 0);
            let tent = saturate(1.0 - vec2f(abs(vec2i(x, y) - centre)) / select(sharp_radius, radius, ray.a < 0.0));
            sum += vec4f(ray.rgb, 1.0) * select(abs(ray.a) * alike * tent.x * tent.y, 0.0, other_words.w == 0u);
        }
    }
    textureStore(filtered_out, thread.xy, sum / sum.w);
}

// Light times weight, and the weight, from the probes around a pixel and from its history. That is no
// longer than the blurred light's `frames`, whose rays see the same things change.
fn sharp_sum(pixel: Pixel, frames: f32) -> vec4f {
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
        let before = previous_value(previous_sharp, reproject(pixel, pixel_origin(pixel)));
        var light = before.rgb * params.view.exposure_change;
        // A mirror's picture does not move with its surface, and has no noise to mistake for change.
        if frames < STEADY_FRAMES && sum.w > 0.0 {
            light = mix(clamp(light, least, greatest), light, smoothstep(0.1, 0.25, pixel.roughness));
        }
        sum += vec4f(light, 1.0) * (before.w * (1.0 - 1.0 / max(frames, 1.0)));
    }
    return sum;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_reflections(thread: SampleThread) {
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
            let weight = 1.0 / max(sharp * (1.0 - tail_share(pixel)), 0.01) - 0.9999;
            let sum = sharp_sum(pixel, rough.a) + vec4f(result.rgb, 1.0) * weight;
            result = dithered(vec4f(min(sum.rgb / sum.w, vec3f(MAX_HALF)), sum.w), own.pixel);
        }
    }
    textureStore(sharp_out, own.texel, result);
}
