// Gives each pixel the light of the probes around it, averaged with its own earlier light. The alpha
// of a result is the weight of all that it has averaged.

var filtered_light: texture_2d<u32>;
var earlier_diffuse: texture_2d<f32>;
var earlier_specular: texture_2d<f32>;
var earlier_geometry: texture_2d<u32>;
var geometry_out: texture_storage_2d<r32uint, write>;

// Light times weight, and the weight.
struct Sums {
    diffuse: vec4f,
    specular: vec4f,
}

fn is_glossy(pixel: Pixel) -> bool {
    return params.reflections != 0u && pixel.roughness >= 0.0;
}

// `least` is the weight that even an unlike probe gets.
fn add_probe(sums: ptr<function, Sums>, pixel: Pixel, wanted: vec2i, nearness: f32, least: f32) {
    let place = clamp(wanted, vec2i(), vec2i(params.probes) - 1);
    let words = textureLoad(probe_surfaces, place, 0);
    let light = unpack_probe_light(textureLoad(filtered_light, place, 0));
    let probe = unpack_probe(words);
    let tile = pixel.size * f32(params.probe_spacing);
    var alike = likeness(probe, pixel.position, pixel.normal, tile);
    if least > 0.0 {
        let apart = distance(probe.position, pixel.position) / tile;
        alike += least * (1.5 + dot(probe.normal, pixel.normal)) / (1.0 + apart * apart);
    }
    let weight = select(nearness * alike, 0.0, words.w == 0u);
    // A normal that is turned toward the light gets more: 8/3 for a soft gradient, 1 for a lamp above.
    let turned = clamp(1.0 + 2.0 * dot(light.lean, pixel.normal), 0.25, 1.75);
    (*sums).diffuse += vec4f(light.diffuse * turned, 1.0) * weight;
    if is_glossy(pixel) {
        (*sums).specular += vec4f(light.specular, 1.0) * (weight * lobe_likeness(probe, pixel.normal, pixel.roughness));
    }
}

fn bilinear_weight(fraction: vec2f, corner: vec2i) -> f32 {
    let weights = select(1.0 - fraction, fraction, corner == vec2i(1));
    return weights.x * weights.y;
}

// 20 bits of distance ahead of the camera, and 12 of normal. 0 is the sky.
fn pack_geometry(pixel: Pixel) -> u32 {
    return (bitcast<u32>(dot(params.ahead.xyz, pixel.position)) & ~0xfffu) | pack_normal(pixel.normal, 6u);
}

// What this surface had in the earlier frame, if it was seen.
fn history(pixel: Pixel) -> Sums {
    let clip = params.earlier_clip_from_position * vec4f(pixel.position, 1.0);
    let place = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * vec2f(params.earlier_viewport) - 0.5;
    if clip.w <= 0.0 || any(place < vec2f(-1.0)) || any(place > vec2f(params.earlier_viewport)) {
        return Sums();
    }
    let ahead = dot(params.earlier_ahead, vec4f(pixel.position, 1.0));
    let slope = 1.0 / max(dot(pixel.normal, toward_viewer(pixel.position)), 0.05);
    let tolerance = 2.0 * pixel.size * (1.0 + slope) + 0.002 * abs(ahead);
    var sums = Sums();
    var total = 0.0;
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = clamp(vec2i(floor(place)) + corner, vec2i(), vec2i(params.earlier_viewport) - 1);
        let geometry = textureLoad(earlier_geometry, texel, 0).x;
        let same = geometry != 0u && abs(bitcast<f32>(geometry & ~0xfffu) - ahead) < tolerance
            && dot(unpack_normal(geometry, 6u), pixel.normal) > 0.7;
        // The least weight lets a neighbour stand in where jitter has moved an edge.
        let weight = select(0.0, bilinear_weight(fract(place), corner) + 1e-4, same);
        total += weight;
        sums.diffuse += weight * textureLoad(earlier_diffuse, texel, 0);
        if is_glossy(pixel) {
            sums.specular += weight * textureLoad(earlier_specular, texel, 0);
        }
    }
    let share = 1.0 / max(total, 1e-30);
    return Sums(faded(sums.diffuse * share, params.diffuse_kept), faded(sums.specular * share, params.specular_kept));
}

fn faded(result: vec4f, kept: f32) -> vec4f {
    return vec4f(result.rgb * params.exposure_change, 1.0) * (result.a * kept);
}

// Rounds to a half float at random: rounding to the nearest would stall a long average, and some
// devices round down.
fn result_of(sum: vec4f, dither: u32) -> vec4f {
    let mean = min(sum.rgb / max(sum.w, 1e-30), vec3f(MAX_HALF));
    return bitcast<vec4f>((bitcast<vec4u>(vec4f(mean, sum.w)) + dither) & vec4u(~0x1fffu));
}

// Counts a frame as 1 where probes fit well, so that pixels near and far from one average alike.
fn capped(sum: vec4f) -> vec4f {
    return sum / max(sum.w, 0.5);
}

@compute @workgroup_size(TILE, TILE)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.viewport) {
        return;
    }
    let pixel = read_pixel(thread.xy);
    var sums = Sums();
    var geometry = 0u;
    if pixel.size > 0.0 {
        let grid = (vec2f(thread.xy) - vec2f(params.probe_offset)) / f32(params.probe_spacing);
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
    let dither = hash3(vec3u(thread.xy, params.sequence)).x >> 19u;
    textureStore(diffuse_out, thread.xy, result_of(sums.diffuse, dither));
    if params.reflections != 0u {
        // Diffuse light stands in where no probe has a like lobe.
        textureStore(specular_out, thread.xy, result_of(sums.specular + 1e-9 * sums.diffuse, dither));
    }
    if params.remembered != 0u {
        textureStore(geometry_out, thread.xy, vec4u(geometry));
    }
}
