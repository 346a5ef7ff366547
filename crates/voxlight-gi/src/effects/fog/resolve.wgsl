// Probes hold the fog's glow: the radiance that it would have if it were opaque, and in w the length
// of the line. The glow changes little at a depth edge. Each pixel finds its own opacity exactly.

import crate::screen::BLEND_SHARES;
import crate::screen::PROBES;
import crate::screen::REPROJECTION;
import self::MEDIUM;
import const self::WIDE_TILE;

var traced: texture_2d<f32>;
var glow: texture_2d<f32>;
var previous_glow: texture_2d<f32>;
var glow_out: texture_storage_2d<rgba32float, write>;
var fog_out: texture_storage_2d<rgba16float, write>;

// The tent takes in a whole run of the lattice.
const FOG_RADIUS = 4;

fn fog_probe_pixel(place: vec2u) -> vec2u {
    return min(place * params.view.probe_spacing + params.view.probe_offset, params.view.viewport - 1u);
}

fn line_of_sight(pixel: vec2u) -> Line {
    let point = unproject(pixel, 0.5);
    let within = point.xyz / point.w;
    let direction = -toward_viewer(within);
    // An orthographic camera's lines start on its plane.
    let origin = (within - params.view.ahead.xyz * dot(params.view.ahead.xyz, within)) * (1.0 - params.view.eye.w);
    let surface = pixel_position(pixel);
    let to_surface = select(ENDLESS, dot(surface.xyz - origin, direction), surface.w > 0.0);
    return Line(origin, direction, clamp(to_surface, 1e-12, params.medium.reach));
}

// Lines share their glow as far as they run together. It never quite reaches 0.
fn length_weight(a: f32, b: f32) -> f32 {
    let ratio = min(a, b) / max(a, b);
    let fourth = ratio * ratio * ratio * ratio;
    return max(fourth * fourth * fourth * fourth, 1e-20);
}

// The glow that the end of this line had, and in w how far it holds.
fn glow_before(pixel: vec2u, line: Line) -> vec4f {
    let origin = still_origin(pixel, vec4f(line.origin + line.length * line.direction, 1.0));
    if !was_within(origin, 1.0) {
        return vec4f();
    }
    let grid = (origin.place - vec2f(params.view.probe_offset)) / f32(params.view.probe_spacing);
    let last = vec2i((params.view.previous_viewport - 1u) / params.view.probe_spacing);
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = textureLoad(previous_glow, clamp(vec2i(floor(grid)) + corner, vec2i(), last), 0);
        sum += vec4f(texel.rgb, 1.0) * ((bilinear_weights(fract(grid))[i] + 1e-5) * length_weight(texel.w, line.length));
    }
    return vec4f(sum.rgb / sum.w * params.view.exposure_change, saturate(4.0 * sum.w));
}

@compute @workgroup_size(TILE, TILE)
fn filter_fog(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let pixel = fog_probe_pixel(thread.xy);
    let line = line_of_sight(pixel);
    let centre = vec2i(thread.xy);
    var sum = vec4f();
    for (var y = 1 - FOG_RADIUS; y < FOG_RADIUS; y++) {
        for (var x = 1 - FOG_RADIUS; x < FOG_RADIUS; x++) {
            let texel = textureLoad(traced, clamp(centre + vec2i(x, y), vec2i(), vec2i(params.view.probes) - 1), 0);
            let tent = f32((FOG_RADIUS - abs(x)) * (FOG_RADIUS - abs(y)));
            sum += vec4f(texel.rgb, 1.0) * (tent * length_weight(texel.w, line.length));
        }
    }
    var mean = sum.rgb / sum.w;
    if params.view.has_history != 0u {
        let before = glow_before(pixel, line);
        let shares = blend_shares_at(pixel);
        mean = mix(mean, before.rgb, (1.0 - max(max(shares.x, shares.y), sliding_share())) * before.w);
    }
    textureStore(glow_out, thread.xy, vec4f(mean, line.length));
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_fog(thread: SampleThread) {
    store_fog(thread);
}

// For every pixel. There is so little to do that launching small workgroups would take longer.
@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn resolve_fog_widely(thread: SampleThread) {
    store_fog(thread);
}

fn store_fog(thread: SampleThread) {
    let own = thread_sample(thread, params.view.viewport);
    if !own.exists {
        return;
    }
    let line = line_of_sight(own.pixel);
    let grid = probe_grid_point(own.pixel);
    var sum = vec4f();
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = textureLoad(glow, clamp(vec2i(floor(grid)) + corner, vec2i(), vec2i(params.view.probes) - 1), 0);
        sum += vec4f(texel.rgb, 1.0) * ((bilinear_weights(fract(grid))[i] + 1e-3) * length_weight(texel.w, line.length));
    }
    let passed = transmittance(line);
    let added = params.medium.albedo * sum.rgb / sum.w * (1.0 - passed);
    textureStore(fog_out, own.texel, vec4f(min(added, vec3f(MAX_HALF)), passed));
}
