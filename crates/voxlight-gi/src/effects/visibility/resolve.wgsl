// Gives each pixel the occlusion and shadows of the probes around it, averaged with its previous ones.

import crate::screen::BLEND_SHARES;
import crate::screen::UPSAMPLING;
import self::VISIBILITY;

var previous_occlusion: texture_2d<f32>;
var previous_shadows: texture_2d<f32>;
var previous_weights: texture_2d<f32>;
var occlusion_out: texture_storage_2d<rgba16float, write>;
var shadows_out: texture_storage_2d<rgba16float, write>;
var weights_out: texture_storage_2d<r32float, write>;

// Times their weight.
struct Seen {
    occlusion: vec4f,
    shadows: vec4f,
    weight: f32,
}

fn seen_nearby(pixel: Pixel) -> Seen {
    let nearby = nearby_probes(pixel);
    let fitted = dot(nearby.weights, vec4f(1.0));
    let share = 1.0 / max(fitted, 0.5);
    var seen = Seen(nearby.sums.primary * share, vec4f(), fitted * share);
    if has_shadows() {
        for (var i = 0; i < 4; i++) {
            seen.shadows += filtered_probe(nearby.indices[i]).values.secondary * (nearby.weights[i] * share);
        }
    }
    return seen;
}

fn with_history(now: Seen, pixel: Pixel) -> Seen {
    let origin = pixel_origin(pixel);
    let previous = reproject(pixel, origin);
    let shares = blend_shares_at(pixel.place);
    let share = max(max(shares.x, shares.y), moving_share(pixel, origin));
    let weight = kept_weight(previous_value(previous_weights, previous).x, share, now.weight);
    var seen = Seen(now.occlusion, now.shadows, now.weight + weight);
    if has_occlusion() {
        let before = previous_value(previous_occlusion, previous);
        // Under an open sky, cosine-weighted rays have a mean length of 2/3.
        seen.occlusion += vec4f(before.xyz * (2.0 / 3.0), 1.0) * (before.w * weight);
    }
    if has_shadows() {
        var before = previous_value(previous_shadows, previous);
        // Where things change, a shadow that all the probes have gained or lost leaves no trail.
        if share > 1.0 / STEADY_FRAMES && now.weight > 0.5 {
            let mean = now.shadows / now.weight;
            let slack = 0.05 + 2.0 * sqrt(saturate(mean * (1.0 - mean)));
            before = clamp(before, mean - slack, mean + slack);
        }
        seen.shadows += before * weight;
    }
    return seen;
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_visibility(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var seen = Seen();
    if pixel.size > 0.0 {
        seen = seen_nearby(pixel);
        if params.view.has_history != 0u {
            seen = with_history(seen, pixel);
        }
        if seen.weight < UNFITTED {
            let distant = distant_probes(pixel);
            seen = Seen(seen.occlusion + distant.sums.primary, seen.shadows + distant.sums.secondary, seen.weight + distant.weight);
        }
    }
    // The sky, and a speck that no probe is near, are open and lit.
    let known = seen.weight > 0.0;
    let share = 1.0 / max(seen.weight, 1e-30);
    if has_occlusion() {
        let mean = seen.occlusion * share;
        let bent = select(vec3f(), normalize(mean.xyz + 1e-3 * pixel.normal), pixel.size > 0.0);
        textureStore(occlusion_out, own.texel, dithered(vec4f(bent, select(1.0, saturate(mean.w), known)), own.pixel));
    }
    if has_shadows() {
        textureStore(shadows_out, own.texel, dithered(select(vec4f(1.0), saturate(seen.shadows * share), known), own.pixel));
    }
    if params.view.keeps_history != 0u {
        textureStore(weights_out, own.texel, vec4f(seen.weight));
    }
}
