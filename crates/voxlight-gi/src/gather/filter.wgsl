// Averages each probe with those around it on the same surface, in two steps. The first is a tent of
// radius 2 or 4, and the second doubles it, so each weighs every part of a run of the lattice alike.

var traced_light: texture_2d<u32>;
var light_out: texture_storage_2d<rgba32uint, write>;

// The mean over every `stride`-th probe within `radius` strides.
fn tent_mean(centre: vec2i, own: Probe, stride: i32, radius: i32) -> TracedLight {
    let tile = tile_size(own.position);
    // A narrow lobe shows detail, and has little noise to lose.
    let specular_radius = min(f32(radius), 0.5 + 12.0 * max(own.roughness, 0.0));
    var sums = TracedLight();
    var total = 0.0;
    var specular_total = 0.0;
    for (var y = 1 - radius; y < radius; y++) {
        for (var x = 1 - radius; x < radius; x++) {
            let wanted = centre + stride * vec2i(x, y);
            let place = min(vec2u(wanted), params.probes - 1u);
            let words = textureLoad(probe_surfaces, place, 0);
            let light = unpack_traced(textureLoad(traced_light, place, 0));
            let other = unpack_probe(words);
            let usable = words.w != 0u && all(vec2i(place) == wanted);
            let alike = select(0.0, likeness(other, own.position, own.normal, tile), usable);
            let apart = vec2f(abs(vec2i(x, y)));
            let tent = f32(radius) - apart;
            let weight = alike * tent.x * tent.y;
            total += weight;
            sums.near += light.near * weight;
            sums.far += light.far * weight;
            sums.open += light.open * weight;
            sums.lean += light.lean * (luminance(light.near + light.far) * weight);
            if own.roughness >= 0.0 {
                let narrow = max(specular_radius - apart, vec2f());
                let lobe_weight = alike * narrow.x * narrow.y * lobe_likeness(other, own.normal, own.roughness);
                sums.specular += light.specular * lobe_weight;
                specular_total += lobe_weight;
            }
        }
    }
    let lean = sums.lean / max(luminance(sums.near + sums.far), 1e-30);
    return TracedLight(sums.near / total, sums.far / total, sums.open / total, sums.specular / max(specular_total, 1e-30), lean);
}

@compute @workgroup_size(TILE, TILE)
fn filter_near(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w != 0u {
        textureStore(light_out, thread.xy, pack_traced(tent_mean(vec2i(thread.xy), unpack_probe(words), 1, params.filter_radius)));
    }
}

@compute @workgroup_size(TILE, TILE)
fn filter_far(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w != 0u {
        let own = unpack_probe(words);
        let narrow = unpack_traced(textureLoad(traced_light, thread.xy, 0));
        let wide = tent_mean(vec2i(thread.xy), own, params.filter_radius, 2);
        // At the larger radius the second step blurs about as much as it smooths, so it counts for less.
        let wide_share = select(1.0, 0.65, params.filter_radius > 2);
        let diffuse = narrow.near + mix(narrow.far, wide.far * (narrow.open / max(wide.open, 1e-3)), wide_share);
        let lean = wide.lean - own.normal * dot(wide.lean, own.normal);
        textureStore(light_out, thread.xy, pack_probe_light(ProbeLight(diffuse, select(narrow.specular, diffuse, own.roughness >= ROUGH), lean)));
    }
}
