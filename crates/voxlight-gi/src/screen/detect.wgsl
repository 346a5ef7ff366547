// Follows the mean of each signal around each tile. One probe's rays are too few to tell a change from
// noise, and a tent of 7 × 7 probes has several hundred. It ignores edges: a change to one surface
// costs its neighbours on the screen some history, but gives them none of its light.

import crate::math::ACCUMULATION;
import crate::screen::REPROJECTION;
import struct crate::screen::ScreenParams;

var<uniform> params: ScreenParams;
var signals: texture_2d<f32>;
var<storage> previous_trends: array<Trend>;
var<storage, read_write> trends_out: array<Trend>;
var shares_out: texture_storage_2d<rgba16float, write>;

const APRON = 3u;
const STAGED_SIDE = TILE + 2u * APRON;

// For each signal: its texels, and then their sums along rows.
var<workgroup> staged: array<vec4f, 2u * STAGED_SIDE * STAGED_SIDE>;
var<workgroup> row_sums: array<vec4f, 2u * STAGED_SIDE * TILE>;
var<workgroup> second_shares: array<f32, TILE * TILE>;

fn tent(tap: u32) -> f32 {
    return f32(APRON + 1u) - abs(f32(tap) - f32(APRON));
}

fn trend_index(place: vec2u, which: u32) -> u32 {
    return 2u * (place.y * textureDimensions(signals).x + place.x) + which;
}

fn add_trend(sum: Trend, trend: Trend, weight: f32) -> Trend {
    let exposed = weight * params.view.exposure_change;
    return Trend(
        sum.mean + trend.mean * exposed,
        sum.last + trend.last * exposed,
        sum.lag + trend.lag * exposed,
        sum.noise + trend.noise * weight,
        sum.fast_drift + trend.fast_drift * weight,
        sum.slow_drift + trend.slow_drift * weight,
        sum.frames + trend.frames * weight,
        0.0,
    );
}

// The trend of what the middle of a tile shows, or none if that was off the screen.
fn previous_trend(place: vec2u, which: u32) -> Trend {
    let spacing = params.view.probe_spacing;
    let pixel = nearest_sample(min(place * spacing + spacing / 2u, params.view.viewport - 1u));
    let origin = origin_of(pixel, pixel_point(pixel));
    var trend = Trend();
    if params.view.has_history != 0u && was_within(origin, 1.0) {
        let middle = (vec2f(place) + 0.5) * f32(spacing) + origin.place - vec2f(pixel);
        let point = middle / f32(params.view.previous_probe_spacing) - 0.5;
        let last = vec2i((params.view.previous_viewport - 1u) / params.view.previous_probe_spacing);
        for (var i = 0; i < 4; i++) {
            let corner = clamp(vec2i(floor(point)) + vec2i(i & 1, i >> 1u), vec2i(), last);
            trend = add_trend(trend, previous_trends[trend_index(vec2u(corner), which)], bilinear_weights(fract(point))[i]);
        }
    }
    return trend;
}

@compute @workgroup_size(TILE, TILE, 2)
fn detect_changes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let lane = local.y * TILE + local.x;
    let which = local.z;
    let place = group.xy * TILE + local.xy;
    let previous = previous_trend(min(place, params.view.probes - 1u), which);
    for (var slot = lane; slot < STAGED_SIDE * STAGED_SIDE; slot += TILE * TILE) {
        let other = group.xy * TILE + vec2u(slot % STAGED_SIDE, slot / STAGED_SIDE) - APRON;
        let texel = textureLoad(signals, min(other, params.view.probes - 1u) + vec2u(0u, which * params.view.probes.y), 0);
        staged[which * STAGED_SIDE * STAGED_SIDE + slot] = select(vec4f(), texel, all(other < params.view.probes));
    }
    workgroupBarrier();
    for (var slot = lane; slot < STAGED_SIDE * TILE; slot += TILE * TILE) {
        var sum = vec4f();
        for (var tap = 0u; tap <= 2u * APRON; tap++) {
            sum += tent(tap) * staged[(which * STAGED_SIDE + slot / TILE) * STAGED_SIDE + slot % TILE + tap];
        }
        row_sums[which * STAGED_SIDE * TILE + slot] = sum;
    }
    workgroupBarrier();
    var sum = vec4f();
    for (var tap = 0u; tap <= 2u * APRON; tap++) {
        sum += tent(tap) * row_sums[(which * STAGED_SIDE + local.y + tap) * TILE + local.x];
    }
    let mean = sum.xyz / max(sum.w, 1e-9);
    let trend = follow_trend(previous, mean.x, mean.y, mean.z);
    if which == 1u {
        second_shares[lane] = trend.share;
    }
    workgroupBarrier();
    if all(place < params.view.probes) {
        trends_out[trend_index(place, which)] = trend;
        if which == 0u {
            textureStore(shares_out, place, vec4f(trend.share, second_shares[lane], 0.0, 0.0));
        }
    }
}
