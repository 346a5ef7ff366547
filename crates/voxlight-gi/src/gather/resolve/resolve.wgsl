// Gives each pixel the light of the probes around it, accumulated with its own history. The alpha of a
// result is the weight of all that it has accumulated, in frames. The importer defines `sharp_light`.

import crate::screen::BLEND_SHARES;
import crate::screen::REPROJECTION;
import crate::screen::UPSAMPLING;
import struct self::ResolveParams;

var<uniform> params: ResolveParams;
var previous_diffuse: texture_2d<f32>;
var previous_specular: texture_2d<f32>;
var diffuse_out: texture_storage_2d<rgba16float, write>;
var specular_out: texture_storage_2d<rgba16float, write>;
var geometry_out: texture_storage_2d<r32uint, write>;

// Light times weight, and the weight.
struct Sums {
    diffuse: vec4f,
    specular: vec4f,
}

// What a smooth pixel gets from the reflections' own probes.
struct SharpLight {
    // Light times weight, and the weight.
    sum: vec4f,
    // The range of their light.
    least: vec3f,
    greatest: vec3f,
    // Its share of the pixel's specular light.
    share: f32,
}

fn diffuse_from(sums: Values, weight: f32, pixel: Pixel) -> vec4f {
    // A normal that is turned toward the light gets more: 8/3 for a soft gradient, 1 for a lamp above.
    let turned = 0.25 + 1.5 * saturate(0.5 + dot(sums.vector, pixel.normal) * (2.0 / 1.5) / max(weight, 1e-30));
    return vec4f(sums.primary.rgb * turned, weight);
}

fn specular_from(nearby: Nearby, pixel: Pixel) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let probe = filtered_probe(nearby.indices[i]);
        let alike = lobe_weight(Probe(probe.position, probe.normal, probe.values.secondary.w), pixel.normal, pixel.roughness);
        sum += vec4f(probe.values.secondary.rgb, 1.0) * (nearby.weights[i] * alike);
    }
    return sum;
}

// Counts a frame as 1 where probes fit well, so that pixels near and far from one average alike.
fn capped(sum: vec4f) -> vec4f {
    return sum / max(sum.w, 0.5);
}

fn weighted(previous: vec4f, weight: f32) -> vec4f {
    return vec4f(previous.rgb * (params.view.exposure_change * weight), weight);
}

// The history fix of NVIDIA's Real-Time Denoisers: for a disoccluded pixel, one frame's light is several
// times as noisy as the history of a tile or two away.
fn borrowed_diffuse(pixel: Pixel, origin: Origin, share: f32) -> vec4f {
    let nearby = reproject_loosely(pixel, origin, HISTORY_FIX_TILES * f32(params.view.probe_spacing));
    let found = firstTrailingBit(dot(vec4u(nearby.weights > vec4f()), vec4u(1u, 2u, 4u, 8u)));
    let previous = textureLoad(previous_diffuse, previous_texel(nearby, i32(found & 3u)), 0);
    let weight = HISTORY_FIX_SHARE * kept_weight(previous.a, max(share, 1.0 / SLIDING_FRAMES), 1.0);
    return weighted(previous, select(0.0, weight, found < 4u));
}

// `share` is the least that this frame should have.
fn specular_history(previous: vec4f, share: f32, fit: f32, sharp: SharpLight, roughness: f32) -> vec4f {
    var light = previous.rgb * params.view.exposure_change;
    // A mirror's picture does not move with its surface, and has no noise to mistake for change.
    if share > 1.0 / STEADY_FRAMES && sharp.sum.w > 0.0 {
        light = mix(clamp(light, sharp.least, sharp.greatest), light, smoothstep(0.1, 0.25, roughness));
    }
    // A sharp reflection has one ray a probe, so it loses its history by degrees.
    return vec4f(light, 1.0) * mix(kept_weight(previous.a, share, fit), previous.a * (1.0 - share), sharp.share);
}

fn with_history(now: Sums, pixel: Pixel, origin: Origin, sharp: SharpLight) -> Sums {
    let reprojection = reproject(pixel, origin);
    let shares = blend_shares_at(pixel.place);
    let share = max(shares.x, moving_share(pixel, origin));
    let diffuse = previous_value(previous_diffuse, reprojection);
    var sums = Sums(now.diffuse + weighted(diffuse, kept_weight(diffuse.a, share, now.diffuse.a)), now.specular);
    if is_glossy(pixel) {
        let specular_share = max(max(share, shares.y), reflection_share(pixel));
        sums.specular += specular_history(previous_value(previous_specular, reprojection), specular_share, now.specular.a, sharp, pixel.roughness);
    }
    if diffuse.a == 0.0 {
        sums.diffuse += borrowed_diffuse(pixel, origin, share);
    }
    return sums;
}

fn pixel_sums(pixel: Pixel, origin: Origin) -> Sums {
    let nearby = nearby_probes(pixel);
    var sums = Sums(capped(diffuse_from(nearby.sums, dot(nearby.weights, vec4f(1.0)), pixel)), vec4f());
    var sharp = SharpLight();
    if is_glossy(pixel) {
        sharp = sharp_light(pixel);
        sums.specular = mix(capped(specular_from(nearby, pixel)), sharp.sum, sharp.share);
    }
    if params.view.has_history != 0u {
        sums = with_history(sums, pixel, origin, sharp);
    }
    if sums.diffuse.w < UNFITTED {
        let distant = distant_probes(pixel);
        sums.diffuse += diffuse_from(distant.sums, distant.weight, pixel);
    }
    return sums;
}

fn result_of(sum: vec4f, pixel: vec2u) -> vec4f {
    return dithered(vec4f(min(sum.rgb / max(sum.w, 1e-30), vec3f(MAX_HALF)), sum.w), pixel);
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    let origin = pixel_origin(pixel);
    if params.view.keeps_history != 0u {
        textureStore(geometry_out, own.texel, vec4u(pack_geometry(pixel)));
    }
    var sums = Sums();
    if pixel.size > 0.0 {
        sums = pixel_sums(pixel, origin);
    }
    let diffuse = result_of(sums.diffuse, own.pixel);
    textureStore(diffuse_out, own.texel, diffuse);
    if params.view.reflections != 0u {
        // Diffuse light stands in where no probe has a like lobe.
        var specular = vec4f(diffuse.rgb, 0.0);
        if pixel.roughness >= 0.0 {
            specular = result_of(sums.specular + 1e-9 * sums.diffuse, own.pixel);
        }
        textureStore(specular_out, own.texel, specular);
    }
}
