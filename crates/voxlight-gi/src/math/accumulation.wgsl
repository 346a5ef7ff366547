// Temporal accumulation that keeps as much history as the light allows. Three things shorten it:
//
// - a temporal gradient, which is exactly zero where nothing has changed (Schied et al. 2018,
//   "Gradient Estimation for Real-Time Adaptive Temporal Filtering");
// - a drift of fast means from the long one that noise cannot explain, as in the anti-lag of NVIDIA's
//   Real-Time Denoisers, for changes that no gradient shows;
// - a disturbance, such as the share of rays that met something moving.

import crate::tuning::TUNING;
import struct self::Trend;

const FAST_RATE = 1.0 / 4.0;
const SLOW_RATE = 1.0 / 16.0;
// Assumed until it has been measured.
const FIRST_NOISE = 0.2;

// The share of a new sample that gives the least squared error, if the history averages `frames`
// samples and is off by `bias` standard deviations of one.
fn blend_share(frames: f32, bias: f32) -> f32 {
    let error = 1.0 / frames + min(bias * bias, 1e6);
    return error / (error + 1.0);
}

// The samples that a history is worth after such a blend.
fn frames_after(frames: f32, share: f32) -> f32 {
    return 1.0 / ((1.0 - share) * (1.0 - share) / frames + share * share);
}

// How far an exponential mean of residuals lies outside its own noise and that of the history.
fn unexplained(drift: f32, rate: f32, noise: f32, frames: f32) -> f32 {
    return abs(drift) - DRIFT_DEVIATIONS * noise * sqrt(rate / (2.0 - rate) + 1.0 / frames);
}

// Takes in one frame's `level`, of which `gradient` is known to be new since the last.
fn follow_trend(trend: Trend, level: f32, gradient: f32, disturbance: f32) -> Trend {
    if trend.frames < 0.5 {
        return Trend(level, level, 0.0, FIRST_NOISE, 0.0, 0.0, 1.0, 1.0);
    }
    // A firefly counts as at most twice the mean.
    let unit = max(max(trend.mean, level / 3.0), 1e-30);
    let residual = (level - trend.mean) / unit;
    // Successive differences measure noise and are nearly blind to a step or a ramp.
    let step = clamp((level - trend.last - gradient) / unit, -2.0, 2.0);
    let noise = sqrt(mix(trend.noise * trend.noise, 0.5 * step * step, SLOW_RATE));
    let fast = mix(trend.fast_drift, residual, FAST_RATE);
    let slow = mix(trend.slow_drift, residual, SLOW_RATE);
    let doubt = max(noise, 0.25 * MIN_NOISE);
    let drift = max(unexplained(fast, FAST_RATE, doubt, trend.frames), unexplained(slow, SLOW_RATE, doubt, trend.frames));

    let lag = trend.lag + gradient;
    let bias = max(abs(lag) / unit, max(DRIFT_GAIN * drift, DISTURBANCE_GAIN * disturbance));
    let tolerance = LAG_TOLERANCE * clamp(trend.noise, MIN_NOISE, MAX_NOISE);
    let share = max(blend_share(trend.frames / FORGETTING, bias / tolerance), 1.0 / MAX_FRAMES);
    let kept = 1.0 - share;
    return Trend(mix(trend.mean, level, share), level, kept * lag, noise, kept * fast, kept * slow, frames_after(trend.frames, share), share);
}

// One signed number for a change of colour, which unlike luminance is zero only if all channels are.
fn strongest_change(change: vec3f) -> f32 {
    let most = max(change.r, max(change.g, change.b));
    let least = min(change.r, min(change.g, change.b));
    return select(least, most, most > -least);
}
