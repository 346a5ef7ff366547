// Picks each tile's probe, where its rays start, and how many rounds of them it gets.

var surfaces_out: texture_storage_2d<rgba32uint, write>;
var starts_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(TILE, TILE)
fn place_probes(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let pixel = probe_pixel(thread.xy);
    if pixel.size <= 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    let start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    let cell = cell_size(min(thread.xy * params.probe_spacing + params.probe_offset, params.viewport - 1u));
    let rounds = select(params.rounds, params.coarse_rounds, all(cell == vec2u(4u)));
    textureStore(starts_out, thread.xy, vec4u(bitcast<vec3u>(start.point), start.level | (rounds << 16u)));
}
