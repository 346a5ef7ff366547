// The other eye's probes around one of this eye's.

import crate::screen::SIGNALS;
import self::TRACED;

var partner_surfaces: texture_2d<u32>;
var partner_light: texture_2d<u32>;
var partner_signals: texture_2d<f32>;

// With less weight than this, as beside an outline, a probe traces its own rays.
const LEAST_PARTNER_FIT = 0.7;

struct PartnerProbes {
    first: vec2i,
    weights: vec4f,
}

fn partner_place(around: PartnerProbes, i: i32) -> vec2u {
    return min(vec2u(around.first + vec2i(i & 1, i >> 1u)), params.partner.probes - 1u);
}

fn partner_probes(own: Probe) -> PartnerProbes {
    let point = params.partner.place_from_position * vec4f(own.position, 1.0);
    let place = clamp(point.xy / max(point.w, 1e-20), vec2f(-1.0), vec2f(params.partner.probes));
    var around = PartnerProbes(vec2i(floor(place)), vec4f());
    for (var i = 0; i < 4; i++) {
        let texel = partner_place(around, i);
        let words = textureLoad(partner_surfaces, texel, 0);
        var other = unpack_probe(words);
        other.position += params.partner.position;
        let nearness = saturate(1.0 - abs(vec2f(texel) - place));
        let is_there = words.w != 0u && all(vec2i(texel) == around.first + vec2i(i & 1, i >> 1u));
        around.weights[i] = f32(is_there) * nearness.x * nearness.y * edge_stopping_weight(other, own.position, own.normal, tile_size(own.position));
    }
    return around;
}

fn has_partner_light(own: Probe) -> bool {
    return params.partner.exists != 0u && dot(partner_probes(own).weights, vec4f(1.0)) >= LEAST_PARTNER_FIT;
}

struct PartnerLight {
    // With no specular light.
    light: TracedLight,
    signal: Signal,
}

fn light_of_partner(own: Probe) -> PartnerLight {
    let around = partner_probes(own);
    let weights = around.weights / max(dot(around.weights, vec4f(1.0)), 1e-9);
    var light = TracedLight();
    var signal = vec4f();
    for (var i = 0; i < 4; i++) {
        let texel = partner_place(around, i);
        light = add_traced(light, unpack_traced(textureLoad(partner_light, texel, 0)), vec2f(weights[i], 0.0));
        signal += weights[i] * textureLoad(partner_signals, texel * params.view.keeps_history, 0);
    }
    return PartnerLight(light, Signal(signal.x, signal.y, signal.z, 1.0));
}
