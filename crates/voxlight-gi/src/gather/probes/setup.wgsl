// How each probe is traced and filtered.

import crate::screen::PROBES;
import struct self::ProbeParams;
import struct self::partner::PartnerParams;

var<uniform> params: ProbeParams;
var probe_setups: texture_2d<u32>;

struct ProbeSetup {
    // Of diffuse rays. With none, it takes the other eye's light.
    rounds: u32,
    // The clipmap's level that its rays start in.
    level: u32,
    metallic: f32,
    // Of its pixel's history.
    frames: f32,
}

fn pack_setup(setup: ProbeSetup) -> u32 {
    return pack4x8unorm(vec4f(0.0, 0.0, setup.metallic, setup.frames / 255.0)) | setup.rounds | (setup.level << 8u);
}

fn probe_setup(place: vec2u) -> ProbeSetup {
    let word = textureLoad(probe_setups, min(place, params.view.probes - 1u), 0).x;
    return ProbeSetup(word & 0xffu, (word >> 8u) & 0xffu, unpack4x8unorm(word).z, f32(word >> 24u));
}
