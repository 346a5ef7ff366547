// How much of a pixel's history still holds.

import crate::screen::PIXELS;

var blend_shares: texture_2d<f32>;
var linear_sampler: sampler;

// The least share that this frame should have in each of the two signals.
fn blend_shares_at(pixel: vec2u) -> vec2f {
    return blend_shares_among(pixel, params.view.probe_spacing, params.view.last_probe);
}

// The same, by the probes of another stage.
fn blend_shares_among(pixel: vec2u, spacing: u32, last_probe: vec2f) -> vec2f {
    let point = min((vec2f(pixel) + 0.5) / f32(spacing), last_probe + 0.5);
    return textureSampleLevel(blend_shares, linear_sampler, point / vec2f(textureDimensions(blend_shares)), 0.0).xy;
}

// The weight to keep of a history that has `weight`. `fit` is the new frame's: 1 where probes fit the
// pixel well. Where they do not, the history still fades as fast.
fn kept_weight(weight: f32, share: f32, fit: f32) -> f32 {
    return min(weight, 1.0 / share - 1.0) * (1.0 - share * (1.0 - fit));
}
