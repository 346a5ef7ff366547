// Four threads look at each tile, one of them decides, and one in sixteen packs four tiles in a word.

import crate::grid::GRID;
import self::foveation::FOVEATION;
import self::content::CONTENT;
import self::layers::LAYERS;
import const self::GROUP_TILES;
import struct self::RateParams;

var<uniform> params: RateParams;
var<storage, read_write> chosen_rates: array<u32>;

// What one thread has found in its part of a tile.
struct Findings {
    detail: Detail,
    gaze_level: u32,
    layers: u32,
}

var<workgroup> findings: array<Findings, 4u * GROUP_TILES>;
var<workgroup> codes: array<u32, GROUP_TILES>;

fn decide(tile: vec2u, first_thread: u32, motion: vec2f) -> u32 {
    var found = findings[first_thread];
    for (var lane = 1u; lane < 4u; lane++) {
        let other = findings[first_thread + lane];
        found.detail = add_detail(found.detail, other.detail);
        found.gaze_level = min(found.gaze_level, other.gaze_level);
        found.layers |= other.layers;
    }
    var levels = vec2u(found.gaze_level);
    if params.content.threshold > 0.0 {
        levels = max(levels, content_levels(tile, found.detail, motion));
    }
    if params.has_layers != 0u {
        levels = layer_levels(found.layers, levels);
    }
    let code = rate_code(levels);
    return extractBits(select(params.fitted_codes.x, params.fitted_codes.y, code >= 8u), 4u * (code % 8u), 4u);
}

@compute @workgroup_size(4u * GROUP_TILES)
fn choose_rates(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = thread / 4u;
    let lane = vec2u(thread, thread >> 1u) & vec2u(1u);
    let tile = vec2u(group.x * GROUP_TILES + slot, group.y);
    let exists = tile.x < params.grid.tiles.x;
    var motion = vec2f();
    if exists {
        let low = tile << vec2u(params.grid.tile_level);
        let high = min(low + (1u << params.grid.tile_level), params.grid.size);
        var found = Findings();
        found.gaze_level = gaze_level(vec2f(low), vec2f(high), lane);
        motion = motion_at((low + high) / 2u);
        if is_looked_at(tile) {
            found.detail = tile_detail(low, motion, lane);
        }
        if params.has_layers != 0u {
            found.layers = layers_in(low, high, lane);
        }
        findings[thread] = found;
    }
    workgroupBarrier();
    if thread % 4u == 0u {
        codes[slot] = 0u;
        if exists {
            codes[slot] = decide(tile, thread, motion);
        }
    }
    workgroupBarrier();
    if thread % 16u == 0u {
        let word = codes[slot] | (codes[slot + 1u] << 8u) | (codes[slot + 2u] << 16u) | (codes[slot + 3u] << 24u);
        chosen_rates[tile.y * params.grid.row_words + tile.x / 4u] = word;
    }
}
