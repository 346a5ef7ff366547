// A thread for each probe that lies on a smooth surface.

import self::PROBING;
import struct self::ListCounts;

struct ProbeList {
    counts: array<ListCounts, 2>,
    places: array<u32>,
}

var<storage> smooth_probes: ProbeList;

fn is_listed(slot: u32) -> bool {
    return slot < smooth_probes.counts[params.turn].listed;
}

fn is_listed_young(slot: u32) -> bool {
    return smooth_probes.places[slot] >= IS_YOUNG;
}

fn listed_place(slot: u32) -> vec2u {
    return vec2u(smooth_probes.places[slot] & 0xffffu, (smooth_probes.places[slot] & ~IS_YOUNG) >> 16u);
}
