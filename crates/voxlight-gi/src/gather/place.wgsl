// Picks each tile's probe, and its `ProbeRays`.

// Still the earlier frame's.
var<storage> filtered_probes: array<PackedProbe>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var starts_out: texture_storage_2d<rgba32uint, write>;

// The share of the light's lean that rays take on, and the most: it weighs a ray by up to 5.4.
const GUIDANCE = 0.5;
const MAX_GUIDE = 0.4;

// Toward the side that the light came from in the earlier frame. Where few frames are averaged, this
// lessens the noise of light from one side.
fn earlier_guide(pixel: Pixel) -> vec3f {
    let place = earlier_place(pixel.position);
    let first = floor(place.xy / f32(params.probe_spacing) - 0.5);
    var sum = vec4f();
    for (var i = 0u; i < 4u; i++) {
        let cell = vec2u(clamp(first + vec2f(corner_offset(i).xy), vec2f(), params.last_probe));
        let probe = unpack_filtered(filtered_probes[cell.y * params.probes.x + cell.x]);
        let facing = saturate(2.0 * dot(probe.normal, pixel.normal) - 1.0);
        sum += vec4f(probe.values.side, 1.0) * (facing * facing);
    }
    let lean = (sum.xyz - pixel.normal * dot(sum.xyz, pixel.normal)) / (sum.w + 0.1);
    return lean * min(GUIDANCE, MAX_GUIDE / max(length(lean), 1e-9));
}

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
    var guide = vec3f();
    if params.diffuse_kept > 0.0 && is_changing() {
        guide = earlier_guide(pixel);
    }
    let start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    let cell = cell_size(min(thread.xy * params.probe_spacing + params.probe_offset, params.viewport - 1u));
    let rounds = select(params.rounds, params.coarse_rounds, all(cell == vec2u(4u)));
    textureStore(starts_out, thread.xy, pack_probe_rays(ProbeRays(start, rounds, guide)));
}
