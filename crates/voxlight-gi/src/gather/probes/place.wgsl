// Picks each tile's probe, and how many rays it gets. It reads no voxels, so it can run while they are made.

import crate::screen::PICTURE;
import crate::world::trace::NODES;
import self::PARTNER;

var previous_diffuse: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var setups_out: texture_storage_2d<r32uint, write>;

// A young history needs more rays, and a steady one is worth them.
fn rounds_for(place: vec2u, frames: f32) -> u32 {
    let is_steady = frames >= STEADY_FRAMES;
    let rounds = select(min(params.rounds + RESTING_ROUNDS * u32(is_steady), params.most_rounds), params.most_rounds, frames < YOUNG_FRAMES);
    let cell = cell_size(grid_pixel(place));
    if params.is_foveated != 0u && all(cell == vec2u(4u)) {
        return select((rounds + 1u) / 2u, (rounds + 2u) / 3u, is_steady);
    }
    return rounds;
}

@compute @workgroup_size(TILE, TILE)
fn place_probes(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let pixel = probe_pixel(thread.xy);
    if pixel.size <= 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    var frames = 0.0;
    if params.view.has_history != 0u {
        // A mean of whole counts may round to just under one of the thresholds.
        frames = previous_value(previous_diffuse, reproject(pixel, pixel_origin(pixel))).a + 0.01;
    }
    let level = starting_level(params.view.camera + pixel.position);
    let rounds = select(rounds_for(thread.xy, frames), 0u, has_partner_light(unpack_probe(pack_probe(pixel))));
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    textureStore(setups_out, thread.xy, vec4u(pack_setup(ProbeSetup(rounds, level, metal_at(pixel.place).a, frames))));
}
