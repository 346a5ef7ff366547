// Lists the probes that lie on smooth surfaces. Thin ones would otherwise keep whole workgroups waiting
// for a few rays.

import crate::screen::BLEND_SHARES;
import self::PROBING;
import atomic struct self::ListCounts;

struct GrowingList {
    counts: array<AtomicListCounts, 2>,
    places: array<u32>,
}

var<storage, read_write> smooth_probes: GrowingList;
var surfaces_out: texture_storage_2d<rg32uint, write>;

var<workgroup> group_count: atomic<u32>;
var<workgroup> group_start: u32;

// It goes by the last frame's shares, so that filtering need not wait for this one's.
fn is_young(pixel: vec2u) -> bool {
    let shares = blend_shares_among(pixel, params.share_spacing, params.last_share);
    return params.view.has_history == 0u || max(max(shares.x, shares.y), sliding_share()) > 1.0 / STEADY_FRAMES;
}

// Its texel of `smooth_surfaces`.
fn smooth_surface(probe: vec2u) -> vec2u {
    let pixel = reflecting_pixel(probe);
    let lattice = lattice_for(stored_normal(pixel).w);
    if any((probe & vec2u(lattice.step - 1u)) != lattice.first) || sharpness(pixel) == 0.0 || pixel_position(pixel).w <= 0.0 {
        return vec2u();
    }
    return vec2u(bitcast<u32>(depth_at(grid_pixel(probe))), pack_probe(read_pixel(pixel)).w);
}

@compute @workgroup_size(TILE, TILE)
fn place_reflections(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&group_count, 0u);
    }
    workgroupBarrier();
    var words = vec2u();
    var slot = 0u;
    if all(thread.xy < params.view.probes) {
        words = smooth_surface(thread.xy);
        if words.y != 0u {
            slot = atomicAdd(&group_count, 1u);
        }
        textureStore(surfaces_out, thread.xy, vec4u(words, 0u, 0u));
    }
    workgroupBarrier();
    let count = atomicLoad(&group_count);
    if all(thread == vec3u()) {
        atomicStore(&smooth_probes.counts[params.turn].groups[1], 1u);
        atomicStore(&smooth_probes.counts[params.turn].groups[2], 1u);
        atomicStore(&smooth_probes.counts[1u - params.turn].groups[0], 0u);
        atomicStore(&smooth_probes.counts[1u - params.turn].listed, 0u);
    }
    if lane == 0u && count != 0u {
        group_start = atomicAdd(&smooth_probes.counts[params.turn].listed, count);
        atomicMax(&smooth_probes.counts[params.turn].groups[0], (group_start + count + LIST_THREADS - 1u) / LIST_THREADS);
    }
    workgroupBarrier();
    if words.y != 0u {
        smooth_probes.places[group_start + slot] = thread.x | (thread.y << 16u) | select(0u, IS_YOUNG, is_young(grid_pixel(thread.xy)));
    }
}
