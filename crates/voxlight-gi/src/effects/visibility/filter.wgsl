// Averages each probe's occlusion and shadows with its neighbours'.

import crate::screen::BLEND_SHARES;
import crate::screen::FILTERED;
import self::VISIBILITY;
import voxlight_vrs::EVERY_PIXEL;

var traced: texture_2d<f32>;
var<storage, read_write> filtered_probes: array<PackedProbe>;

// A tent of 3 × 3 probes weighs a run of 2 × 2 evenly, and a box of 4 × 4 a run of that size. The box
// has no middle, so it leans each way in turn.
fn mean_around(centre: vec2u, own: Probe) -> Values {
    let tile = tile_size(own.position);
    // Shadows have edges, so they always take the tent. Occlusion does once its history is long.
    let is_steady = params.view.has_history != 0u && params.view.has_camera_moved == 0u && blend_shares_at(centre * params.view.probe_spacing).x < 1.0 / STEADY_FRAMES;
    let boxed = has_occlusion() && !is_steady;
    let lean = 2 * i32(params.view.sequence & 1u) - 1;
    var sums = Values();
    var totals = vec2f();
    for (var y = -1; y <= 1 + i32(boxed); y++) {
        for (var x = -1; x <= 2; x++) {
            let place = clamp(vec2i(centre) + lean * vec2i(x, y), vec2i(), vec2i(params.view.probes) - 1);
            let tent = f32((2 - abs(x)) * (2 - abs(y)));
            let alike = edge_stopping_weight(probe_or_none(vec2u(place)), own.position, own.normal, tile);
            let weights = alike * vec2f(select(tent, 1.0, boxed), tent);
            sums.primary += textureLoad(traced, place, 0) * weights.x;
            if has_shadows() {
                sums.secondary += textureLoad(traced, place + vec2i(0, i32(params.view.probes.y)), 0) * weights.y;
            }
            totals += weights;
        }
    }
    return Values(sums.primary / totals.x, vec3f(), sums.secondary / totals.y);
}

@compute @workgroup_size(TILE, TILE)
fn filter_visibility(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let words = probe_words(thread.xy);
    var filtered = Filtered();
    if words.w != 0u {
        let own = unpack_probe(words);
        filtered = Filtered(own.position, own.normal, mean_around(thread.xy, own));
    }
    filtered_probes[thread.y * params.view.probes.x + thread.x] = pack_filtered(filtered);
}
