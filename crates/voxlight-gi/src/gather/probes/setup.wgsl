// How each probe is traced and filtered.

import crate::screen::PROBES;
import struct self::ProbeParams;

var<uniform> params: ProbeParams;
var probe_setups: texture_2d<u32>;

struct ProbeSetup {
    // As in a `RayStart`.
    point: vec3f,
    level: u32,
    // Of diffuse rays.
    rounds: u32,
    metallic: f32,
    // Of its pixel's history.
    frames: f32,
}

fn pack_setup(setup: ProbeSetup) -> vec4u {
    return vec4u(bitcast<vec3u>(setup.point), pack4x8unorm(vec4f(0.0, 0.0, setup.metallic, setup.frames / 255.0)) | setup.level | (setup.rounds << 8u));
}

fn probe_setup(place: vec2u) -> ProbeSetup {
    let words = textureLoad(probe_setups, min(place, params.view.probes - 1u), 0);
    return ProbeSetup(bitcast<vec3f>(words.xyz), words.w & 0xffu, (words.w >> 8u) & 0xffu, unpack4x8unorm(words.w).z, f32(words.w >> 24u));
}
