// A thread for each probe that lies on a smooth surface.

import self::SHARPNESS;
import struct self::ListCounts;

struct ProbeList {
    counts: ListCounts,
    places: array<u32>,
}

var<storage> smooth_probes: ProbeList;

fn listed_place(slot: u32) -> vec2u {
    return vec2u(smooth_probes.places[slot] & 0xffffu, smooth_probes.places[slot] >> 16u);
}
