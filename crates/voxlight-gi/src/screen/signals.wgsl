// What a probe reports, so that changes in it can be found.

import crate::screen::PIXELS;

var signals_out: texture_storage_2d<rgba16float, write>;

// As `follow_trend` takes them.
struct Signal {
    level: f32,
    gradient: f32,
    disturbance: f32,
    // 1, or 0 where there is no such signal.
    weight: f32,
}

// `which` is 0 or 1. Every probe of the viewport must report.
fn report_signal(place: vec2u, which: u32, signal: Signal) {
    if params.view.keeps_history != 0u {
        let texel = vec4f(signal.level, signal.gradient, signal.disturbance, 1.0) * signal.weight;
        textureStore(signals_out, place + vec2u(0u, which * params.view.probes.y), clamp(texel, vec4f(-MAX_HALF), vec4f(MAX_HALF)));
    }
}
