// Blends each traced probe with as much of its history as still holds.

import crate::math::ACCUMULATION;
import self::GRID;
import const self::BLEND_THREADS;

var traced: texture_2d<f32>;
var<storage, read_write> grid_light: array<vec4f>;
var<storage, read_write> trends: array<Trend>;
var histories_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(BLEND_THREADS)
fn blend_grid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let probe = folded_group(group) * BLEND_THREADS + lane;
    let signal = textureLoad(traced, traced_texel(min(probe, params.probes - 1u), GRID_FACES), 0);
    if probe >= params.probes || signal.w == 0.0 {
        return;
    }
    // A probe that has entered its level has been emptied.
    var trend = Trend();
    if grid_light[GRID_FACES * probe].w > 0.0 {
        trend = trends[probe];
    }
    trend = follow_trend(trend, signal.x, signal.y, signal.z);
    trends[probe] = trend;
    textureStore(histories_out, probe_texel(probe), vec4f(1.0 / trend.share));
    for (var face = 0u; face < GRID_FACES; face++) {
        let index = GRID_FACES * probe + face;
        grid_light[index] = mix(grid_light[index], textureLoad(traced, traced_texel(probe, face), 0), trend.share);
    }
}
