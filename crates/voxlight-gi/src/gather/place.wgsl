// Picks each tile's probe, and where its rays start.

var surfaces_out: texture_storage_2d<rgba32uint, write>;
var starts_out: texture_storage_2d<rgba32float, write>;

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
    textureStore(starts_out, thread.xy, vec4f(start.point, f32(start.level)));
}
