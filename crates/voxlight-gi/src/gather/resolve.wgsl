// Gives each pixel the light of the probes around it, averaged with its own earlier light. The alpha
// of a result is the weight of all that it has averaged.

var filtered_light: texture_2d<u32>;
var earlier_diffuse: texture_2d<f32>;
var earlier_specular: texture_2d<f32>;
var geometry_out: texture_storage_2d<r32uint, write>;

// Light times weight, and the weight.
struct Sums {
    diffuse: vec4f,
    specular: vec4f,
}

fn is_glossy(pixel: Pixel) -> bool {
    return params.reflections != 0u && pixel.roughness >= 0.0;
}

fn add_probe(sums: ptr<function, Sums>, pixel: Pixel, wanted: vec2i, nearness: f32, least: f32) {
    let place = clamp(wanted, vec2i(), vec2i(params.probes) - 1);
    let words = textureLoad(probe_surfaces, place, 0);
    let light = unpack_probe_light(textureLoad(filtered_light, place, 0));
    let probe = unpack_probe(words);
    let weight = select(nearness * probe_weight(probe, pixel, least), 0.0, words.w == 0u);
    // A normal that is turned toward the light gets more: 8/3 for a soft gradient, 1 for a lamp above.
    let turned = clamp(1.0 + 2.0 * dot(light.lean, pixel.normal), 0.25, 1.75);
    (*sums).diffuse += vec4f(light.diffuse * turned, 1.0) * weight;
    if is_glossy(pixel) {
        (*sums).specular += vec4f(light.specular, 1.0) * (weight * lobe_likeness(probe, pixel.normal, pixel.roughness));
    }
}

// What this surface had in the earlier frame, if it was seen.
fn history(pixel: Pixel) -> Sums {
    let earlier = reproject(pixel);
    var sums = Sums();
    for (var i = 0; i < 4; i++) {
        sums.diffuse += earlier.weights[i] * textureLoad(earlier_diffuse, earlier_texel(earlier, i), 0);
        if is_glossy(pixel) {
            sums.specular += earlier.weights[i] * textureLoad(earlier_specular, earlier_texel(earlier, i), 0);
        }
    }
    return Sums(faded(sums.diffuse, params.diffuse_kept), faded(sums.specular, params.specular_kept));
}

fn faded(result: vec4f, kept: f32) -> vec4f {
    return vec4f(result.rgb * params.exposure_change, 1.0) * (result.a * kept);
}

fn result_of(sum: vec4f, pixel: vec2u) -> vec4f {
    return dithered(vec4f(min(sum.rgb / max(sum.w, 1e-30), vec3f(MAX_HALF)), sum.w), pixel);
}

// Counts a frame as 1 where probes fit well, so that pixels near and far from one average alike.
fn capped(sum: vec4f) -> vec4f {
    return sum / max(sum.w, 0.5);
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve(thread: SampleThread) {
    let own = thread_sample(thread, params.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var sums = Sums();
    var geometry = 0u;
    if pixel.size > 0.0 {
        let grid = probe_grid_point(own.pixel);
        let first = vec2i(floor(grid));
        for (var i = 0; i < 4; i++) {
            let corner = vec2i(i & 1, i >> 1u);
            add_probe(&sums, pixel, first + corner, bilinear_weight(fract(grid), corner) + 0.02, 0.0);
        }
        sums = Sums(capped(sums.diffuse), capped(sums.specular));
        if params.diffuse_kept > 0.0 {
            let earlier = history(pixel);
            sums = Sums(sums.diffuse + earlier.diffuse, sums.specular + earlier.specular);
        }
        // Something thin, or just uncovered, that no probe has fitted: look wider, and take the nearest.
        if sums.diffuse.w < 0.02 {
            for (var i = 0; i < 16; i++) {
                add_probe(&sums, pixel, first + vec2i(i & 3, i >> 2u) - 1, 0.05, 0.01);
            }
        }
        geometry = pack_geometry(pixel);
    }
    textureStore(diffuse_out, own.texel, result_of(sums.diffuse, own.pixel));
    if params.reflections != 0u {
        // Diffuse light stands in where no probe has a like lobe.
        textureStore(specular_out, own.texel, result_of(sums.specular + 1e-9 * sums.diffuse, own.pixel));
    }
    if params.remembered != 0u {
        textureStore(geometry_out, own.texel, vec4u(geometry));
    }
}
