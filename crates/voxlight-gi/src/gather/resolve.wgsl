// Gives each pixel the light of the probes around it, averaged with its own earlier light. The alpha
// of a result is the weight of all that it has averaged.

var<storage> lit_probes: array<PackedLitProbe>;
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

fn lit_probe(wanted: vec2i) -> LitProbe {
    let place = vec2u(clamp(wanted, vec2i(), vec2i(params.probes) - 1));
    return unpack_lit_probe(lit_probes[place.y * params.probes.x + place.x]);
}

fn diffuse_from(lit: LitProbe, pixel: Pixel, weight: f32) -> vec4f {
    // A normal that is turned toward the light gets more: 8/3 for a soft gradient, 1 for a lamp above.
    let turned = 0.25 + 1.5 * saturate(0.5 + dot(lit.lean, pixel.normal * (2.0 / 1.5)));
    return vec4f(lit.diffuse * (turned * weight), weight);
}

fn specular_from(lit: LitProbe, pixel: Pixel, weight: f32) -> vec4f {
    return vec4f(lit.specular, 1.0) * (weight * lobe_likeness(lit.probe, pixel.normal, pixel.roughness));
}

// The four probes around a pixel. Diffuse light has a loop of its own, with no branch between its loads.
fn from_corners(pixel: Pixel, grid: vec2f) -> Sums {
    var sums = Sums();
    var weights = vec4f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let lit = lit_probe(vec2i(floor(grid)) + corner);
        weights[i] = (bilinear_weight(fract(grid), corner) + 0.02) * probe_weight(lit.probe, pixel, 0.0);
        sums.diffuse += diffuse_from(lit, pixel, weights[i]);
    }
    if is_glossy(pixel) {
        for (var i = 0; i < 4; i++) {
            sums.specular += specular_from(lit_probe(vec2i(floor(grid)) + vec2i(i & 1, i >> 1u)), pixel, weights[i]);
        }
    }
    return Sums(capped(sums.diffuse), capped(sums.specular));
}

// For something thin, or just uncovered, that no probe has fitted: looks wider, and takes the nearest.
fn from_around(pixel: Pixel, grid: vec2f) -> Sums {
    var sums = Sums();
    for (var i = 0; i < 16; i++) {
        let lit = lit_probe(vec2i(floor(grid)) + vec2i(i & 3, i >> 2u) - 1);
        let weight = select(0.0, 0.05 * probe_weight(lit.probe, pixel, 0.01), any(lit.probe.normal != vec3f()));
        sums.diffuse += diffuse_from(lit, pixel, weight);
        if is_glossy(pixel) {
            sums.specular += specular_from(lit, pixel, weight);
        }
    }
    return sums;
}

// What this surface had in the earlier frame, if it was seen.
fn from_history(pixel: Pixel) -> Sums {
    let earlier = reproject(pixel);
    var sums = Sums(faded(earlier_value(earlier_diffuse, earlier), params.diffuse_kept), vec4f());
    if is_glossy(pixel) {
        sums.specular = faded(earlier_value(earlier_specular, earlier), params.specular_kept);
    }
    return sums;
}

fn add_sums(a: Sums, b: Sums) -> Sums {
    return Sums(a.diffuse + b.diffuse, a.specular + b.specular);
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
        sums = from_corners(pixel, grid);
        if params.diffuse_kept > 0.0 {
            sums = add_sums(sums, from_history(pixel));
        }
        if sums.diffuse.w < 0.02 {
            sums = add_sums(sums, from_around(pixel, grid));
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
