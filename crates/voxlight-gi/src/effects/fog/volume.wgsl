// Fog at every depth, for transparent surfaces: froxels are lit, then summed from front to back, as in
// Wronski 2014, "Volumetric Fog". A froxel lies between its slice of the volume and the next.

import self::FOG_VOLUME;
import self::TRACING;
import const self::SLICES;

var froxels: texture_3d<f32>;
var volume_out: texture_storage_3d<rgba16float, write>;

// A longer history would stall on the rounding of half floats.
const FROXEL_FRAMES = 32.0;

fn slice_distance(slice: f32) -> f32 {
    return params.medium.reach * (exp2(FOG_OCTAVES * slice / f32(SLICES - 1u)) - 1.0) / (exp2(FOG_OCTAVES) - 1.0);
}

fn column_pixel(point: vec2f) -> vec2u {
    return min(vec2u(point / vec2f(textureDimensions(volume_out).xy) * vec2f(params.view.viewport)), params.view.viewport - 1u);
}

// The glow that a froxel's middle had, and in w whether it was in view.
fn froxel_before(place: vec3u) -> vec4f {
    let pixel = column_pixel(vec2f(place.xy) + 0.5);
    let line = line_of_sight(pixel);
    let distance = slice_distance(f32(place.z) + 0.5);
    let point = vec4f(line.origin + distance * line.direction, 1.0);
    let origin = still_origin(pixel, point);
    let uv = (vec2f(place.xy) + 0.5) / vec2f(textureDimensions(volume_out).xy) + (origin.place + 0.5) / vec2f(params.view.previous_viewport) - (vec2f(pixel) + 0.5) / vec2f(params.view.viewport);
    let distance_before = distance * dot(params.view.previous_ahead, point) / dot(params.view.ahead, point);
    let slice = fog_depth(distance_before / params.medium.reach) * f32(SLICES - 1u);
    let glow = textureSampleLevel(froxels, fog_sampler, vec3f(uv, slice / f32(SLICES)), 0.0).rgb;
    return vec4f(glow * params.view.exposure_change, f32(was_within(origin, 1.0)));
}

@compute @workgroup_size(TILE, TILE)
fn light_froxels(@builtin(global_invocation_id) place: vec3u) {
    if any(place >= textureDimensions(volume_out)) {
        return;
    }
    let within = lattice_point(params.view.sequence, kronecker_shift(place));
    let random = lattice_point(params.view.sequence, hash3(place));
    let pixel = column_pixel(vec2f(place.xy) + within.xy);
    let line = line_of_sight(pixel);
    // A froxel that a wall cuts or hides takes the light before the wall.
    let bounds = min(vec2f(slice_distance(f32(place.z)), slice_distance(f32(place.z) + 1.0)), vec2f(line.length));
    let point = line.origin + line.direction * mix(bounds.x, bounds.y, within.z);
    let light = direct_light(point, line.direction, random.xy).rgb + ambient_light(params.view.camera + point, -line.direction);
    var glow = as_half(light * params.view.exposure);
    if params.view.has_history != 0u {
        let before = froxel_before(place);
        let shares = blend_shares_at(pixel);
        glow = mix(glow, before.rgb, (1.0 - max(max(shares.x, shares.y), max(sliding_share(), 1.0 / FROXEL_FRAMES))) * before.w);
    }
    textureStore(volume_out, place, vec4f(as_half(glow), 1.0));
}

@compute @workgroup_size(TILE, TILE)
fn sum_froxels(@builtin(global_invocation_id) column: vec3u) {
    if any(column.xy >= textureDimensions(volume_out).xy) {
        return;
    }
    var line = line_of_sight(column_pixel(vec2f(column.xy) + 0.5));
    var fog = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var slice = 0u; slice < SLICES; slice++) {
        let place = vec3u(column.xy, slice);
        textureStore(volume_out, place, vec4f(as_half(fog.rgb), fog.a));
        line.length = slice_distance(f32(slice) + 1.0);
        let passed = transmittance(line);
        fog = vec4f(fog.rgb + params.medium.albedo * textureLoad(froxels, place, 0).rgb * (fog.a - passed), passed);
    }
}
