// Averages each probe with those around it on the same surface. The tent's radius is 2 or 4, so it
// weighs every part of the ray lattice alike.

var traced_light: texture_2d<u32>;
var light_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(TILE, TILE)
fn filter_probes(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let words = textureLoad(probe_surfaces, thread.xy, 0);
    if words.w == 0u {
        return;
    }
    let own = unpack_probe(words);
    let tile = tile_size(own.position);
    // A narrow lobe shows detail, and has little noise to lose.
    let specular_radius = min(f32(params.filter_radius), 0.5 + 12.0 * max(own.roughness, 0.0));
    let centre = vec2i(thread.xy);
    let first = max(centre - params.filter_radius + 1, vec2i());
    let end = min(centre + params.filter_radius, vec2i(params.probes));
    var diffuse = vec4f();
    var specular = vec4f();
    var lean = vec3f();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let other_words = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let light = unpack_probe_light(textureLoad(traced_light, vec2i(x, y), 0));
            let other = unpack_probe(other_words);
            let alike = select(likeness(other, own.position, own.normal, tile), 0.0, other_words.w == 0u);
            let apart = vec2f(abs(vec2i(x, y) - centre));
            let tent = f32(params.filter_radius) - apart;
            diffuse += vec4f(light.diffuse, 1.0) * (alike * tent.x * tent.y);
            lean += light.lean * (luminance(light.diffuse) * alike * tent.x * tent.y);
            if own.roughness >= 0.0 {
                let narrow = max(specular_radius - apart, vec2f());
                specular += vec4f(light.specular, 1.0) * (alike * narrow.x * narrow.y * lobe_likeness(other, own.normal, own.roughness));
            }
        }
    }
    let filtered = ProbeLight(diffuse.rgb / diffuse.w, specular.rgb / max(specular.w, 1e-30), lean / max(luminance(diffuse.rgb), 1e-30));
    textureStore(light_out, thread.xy, pack_probe_light(filtered));
}
