// Gives each pixel the light of the probes around it, averaged with its own earlier light. The alpha
// of a result is the weight of all that it has averaged.
//
// A probe's `main` is its diffuse light, `side` its lean, and `more` its specular light and roughness.

var earlier_diffuse: texture_2d<f32>;
var earlier_specular: texture_2d<f32>;
var geometry_out: texture_storage_2d<r32uint, write>;

// How far off a pixel with no history may borrow some, and how much of its weight that keeps.
const BORROWED_TILES = 1.5;
const BORROWED_SHARE = 0.6;

// Light times weight, and the weight.
struct Sums {
    diffuse: vec4f,
    specular: vec4f,
}

fn diffuse_from(sums: Values, weight: f32, pixel: Pixel) -> vec4f {
    // A normal that is turned toward the light gets more: 8/3 for a soft gradient, 1 for a lamp above.
    let turned = 0.25 + 1.5 * saturate(0.5 + dot(sums.side, pixel.normal) * (2.0 / 1.5) / max(weight, 1e-30));
    return vec4f(sums.main.rgb * turned, weight);
}

fn specular_from(nearby: Nearby, pixel: Pixel) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let probe = filtered_probe(nearby.indices[i]);
        let alike = lobe_likeness(Probe(probe.position, probe.normal, probe.values.more.w), pixel.normal, pixel.roughness);
        sum += vec4f(probe.values.more.rgb, 1.0) * (nearby.weights[i] * alike);
    }
    return sum;
}

// Counts a frame as 1 where probes fit well, so that pixels near and far from one average alike.
fn capped(sum: vec4f) -> vec4f {
    return sum / max(sum.w, 0.5);
}

fn faded(result: vec4f, kept: f32) -> vec4f {
    let weight = result.a * kept;
    return vec4f(result.rgb * (params.exposure_change * weight), weight);
}

// One frame's light is several times as noisy as the history of a tile or two away.
fn borrowed_diffuse(pixel: Pixel) -> vec4f {
    let earlier = reproject_loosely(pixel, BORROWED_TILES * f32(params.probe_spacing));
    let found = firstTrailingBit(dot(vec4u(earlier.weights > vec4f()), vec4u(1u, 2u, 4u, 8u)));
    return faded(textureLoad(earlier_diffuse, earlier_texel(earlier, i32(found & 3u)), 0), select(0.0, BORROWED_SHARE * params.diffuse_kept, found < 4u));
}

fn pixel_sums(pixel: Pixel, place: vec2u) -> Sums {
    let nearby = nearby_probes(pixel, place);
    let fitted = dot(nearby.weights, vec4f(1.0));
    var sums = Sums(capped(diffuse_from(nearby.sums, fitted, pixel)), vec4f());
    if is_glossy(pixel) {
        sums.specular = capped(specular_from(nearby, pixel));
    }
    var is_uncovered = false;
    if params.diffuse_kept > 0.0 {
        let earlier = reproject(pixel);
        let before = earlier_value(earlier_diffuse, earlier);
        sums.diffuse += faded(before, params.diffuse_kept);
        if is_glossy(pixel) {
            sums.specular += faded(earlier_value(earlier_specular, earlier), params.specular_kept);
        }
        is_uncovered = is_changing() && before.w == 0.0;
    }
    if is_uncovered {
        sums.diffuse += borrowed_diffuse(pixel);
    }
    if sums.diffuse.w < UNFITTED {
        let distant = distant_probes(pixel, place);
        sums.diffuse += diffuse_from(distant.sums, distant.weight, pixel);
    }
    return sums;
}

fn result_of(sum: vec4f, pixel: vec2u) -> vec4f {
    return dithered(vec4f(min(sum.rgb / max(sum.w, 1e-30), vec3f(MAX_HALF)), sum.w), pixel);
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve(thread: SampleThread) {
    let own = thread_sample(thread, params.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    if params.remembered != 0u {
        textureStore(geometry_out, own.texel, vec4u(pack_geometry(pixel)));
    }
    var sums = Sums();
    if pixel.size > 0.0 {
        sums = pixel_sums(pixel, own.pixel);
    }
    let diffuse = result_of(sums.diffuse, own.pixel);
    textureStore(diffuse_out, own.texel, diffuse);
    if params.reflections != 0u {
        // Diffuse light stands in where no probe has a like lobe.
        var specular = vec4f(diffuse.rgb, 0.0);
        if pixel.roughness >= 0.0 {
            specular = result_of(sums.specular + 1e-9 * sums.diffuse, own.pixel);
        }
        textureStore(specular_out, own.texel, specular);
    }
}
