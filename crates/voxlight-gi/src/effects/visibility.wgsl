// How much of its surroundings, and of each light, a surface can see.

var traced: texture_2d<u32>;
var filtered: texture_2d<u32>;
var earlier_occlusion: texture_2d<f32>;
var earlier_shadows: texture_2d<f32>;
var earlier_weights: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var traced_out: texture_storage_2d<rgba32uint, write>;
var filtered_out: texture_storage_2d<rgba32uint, write>;
var occlusion_out: texture_storage_2d<rgba16float, write>;
var shadows_out: texture_storage_2d<rgba16float, write>;
var weights_out: texture_storage_2d<r32float, write>;

// Column 0: the mean of the rays that escape, as vectors, and their share. Column 1: each light's share.
alias Visibility = mat2x4f;

fn pack_visibility(seen: Visibility) -> vec4u {
    return vec4u(pack2x16float(seen[0].xy), pack2x16float(seen[0].zw), pack2x16float(seen[1].xy), pack2x16float(seen[1].zw));
}

fn unpack_visibility(words: vec4u) -> Visibility {
    return Visibility(vec4f(unpack2x16float(words.x), unpack2x16float(words.y)), vec4f(unpack2x16float(words.z), unpack2x16float(words.w)));
}

fn has_occlusion() -> bool {
    return params.effects.occlusion_radius > 0.0;
}

fn has_shadows() -> bool {
    return params.effects.shadow_count != 0u;
}

// A direction within the cone that the light fills, and in w the distance to its surface.
fn toward_light(light: ShadowParams, position: vec3f, random: vec2f) -> vec4f {
    let offset = light.centre - position * light.is_local;
    let apart = max(length(offset), 1e-20);
    let sine = min(light.radius / apart, 1.0);
    let local = sphere_cap_point(random, sqrt(1.0 - sine * sine));
    return vec4f(frame_around(offset / apart) * local, select(1e30, apart - light.radius, light.is_local > 0.0));
}

fn escapes(start: RayStart, ray: vec4f) -> bool {
    let origin = world_point(min(start.level, clipmap.coarsest), start.point);
    let reach = min(ray.w, distance(origin, ray_exit(start, ray.xyz)));
    return reach <= 0.0 || !trace_ray(start, origin + reach * ray.xyz).blocked;
}

@compute @workgroup_size(TILE, TILE)
fn trace_visibility(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let pixel = probe_pixel(thread.xy);
    if pixel.size <= 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    let start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    let level = min(start.level, clipmap.coarsest);
    var open = vec4f();
    var lit = vec4f();
    for (var round = 0u; round < params.rounds; round++) {
        let random = probe_random(thread.xy, params.rounds, round);
        if has_occlusion() {
            let direction = cosine_direction(pixel.normal, random.xy);
            open += vec4f(direction, 1.0) * f32(escapes(start, vec4f(direction, params.effects.occlusion_radius)));
        }
        for (var channel = 0u; channel < params.effects.shadow_count; channel++) {
            let light = params.effects.shadows[channel];
            var ray = toward_light(light, pixel.position, random.xy);
            // Stop clear of the staircase that stands for a bulb.
            ray.w -= 2.0 / clipmap.levels[level].scale;
            // A bumped normal may face away from a light that its neighbours see.
            if light.is_used != 0u && dot(ray.xyz, pixel.normal) > -0.25 {
                lit += vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(channel)) * f32(escapes(start, ray));
            }
        }
    }
    textureStore(traced_out, thread.xy, pack_visibility(Visibility(open, lit) * (1.0 / f32(params.rounds))));
}

// Shadows have edges, so they always take the narrow tent.
@compute @workgroup_size(TILE, TILE)
fn filter_visibility(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.probes) {
        return;
    }
    let words = textureLoad(probe_surfaces, thread.xy, 0);
    if words.w == 0u {
        return;
    }
    let own = unpack_probe(words);
    let tile = tile_size(own.position);
    let radius = select(2, params.filter_radius, has_occlusion());
    let centre = vec2i(thread.xy);
    let first = max(centre - radius + 1, vec2i());
    let end = min(centre + radius, vec2i(params.probes));
    var sums = Visibility();
    var totals = vec2f();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let other = textureLoad(probe_surfaces, vec2i(x, y), 0);
            let seen = unpack_visibility(textureLoad(traced, vec2i(x, y), 0));
            let alike = select(likeness(unpack_probe(other), own.position, own.normal, tile), 0.0, other.w == 0u);
            let tents = vec2f(max(vec2i(radius, 2) - abs(x - centre.x), vec2i()) * max(vec2i(radius, 2) - abs(y - centre.y), vec2i()));
            sums += Visibility(seen[0] * (alike * tents.x), seen[1] * (alike * tents.y));
            totals += alike * tents;
        }
    }
    textureStore(filtered_out, thread.xy, pack_visibility(Visibility(sums[0] / totals.x, sums[1] / totals.y)));
}

struct Seen {
    sums: Visibility,
    weight: f32,
}

fn add_seen(seen: ptr<function, Seen>, pixel: Pixel, wanted: vec2i, nearness: f32, least: f32) {
    let place = clamp(wanted, vec2i(), vec2i(params.probes) - 1);
    let words = textureLoad(probe_surfaces, place, 0);
    let weight = select(nearness * probe_weight(unpack_probe(words), pixel, least), 0.0, words.w == 0u);
    (*seen).sums += unpack_visibility(textureLoad(filtered, place, 0)) * weight;
    (*seen).weight += weight;
}

fn earlier_seen(pixel: Pixel) -> Seen {
    let earlier = reproject(pixel);
    var mean = Visibility();
    var weight = 0.0;
    for (var i = 0; i < 4; i++) {
        let texel = earlier_texel(earlier, i);
        weight += earlier.weights[i] * textureLoad(earlier_weights, texel, 0).x;
        if has_occlusion() {
            mean[0] += earlier.weights[i] * textureLoad(earlier_occlusion, texel, 0);
        }
        if has_shadows() {
            mean[1] += earlier.weights[i] * textureLoad(earlier_shadows, texel, 0);
        }
    }
    // Under an open sky, cosine-weighted rays have a mean length of 2/3.
    mean[0] = vec4f(mean[0].xyz * mean[0].w * (2.0 / 3.0), mean[0].w);
    return Seen(mean, weight * params.diffuse_kept);
}

@compute @workgroup_size(TILE, TILE)
fn resolve_visibility(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.viewport) {
        return;
    }
    let pixel = read_pixel(thread.xy);
    var seen = Seen();
    if pixel.size > 0.0 {
        let grid = probe_grid_point(thread.xy);
        let first = vec2i(floor(grid));
        for (var i = 0; i < 4; i++) {
            let corner = vec2i(i & 1, i >> 1u);
            add_seen(&seen, pixel, first + corner, bilinear_weight(fract(grid), corner) + 0.02, 0.0);
        }
        let share = 1.0 / max(seen.weight, 0.5);
        seen = Seen(seen.sums * share, seen.weight * share);
        if params.diffuse_kept > 0.0 {
            var earlier = earlier_seen(pixel);
            // While things move, a shadow that all the probes have gained or lost leaves no trail.
            if is_changing() && seen.weight > 0.5 {
                let now = seen.sums[1] / seen.weight;
                let slack = 0.05 + 2.0 * sqrt(saturate(now * (1.0 - now)));
                earlier.sums[1] = clamp(earlier.sums[1], now - slack, now + slack);
            }
            seen = Seen(seen.sums + earlier.sums * earlier.weight, seen.weight + earlier.weight);
        }
        if seen.weight < 0.02 {
            for (var i = 0; i < 16; i++) {
                add_seen(&seen, pixel, first + vec2i(i & 3, i >> 2u) - 1, 0.05, 0.01);
            }
        }
    }
    // The sky, and a speck that no probe is near, are open and lit.
    let known = seen.weight > 0.0;
    let mean = seen.sums * (1.0 / max(seen.weight, 1e-30));
    if has_occlusion() {
        let bent = select(vec3f(), normalize(mean[0].xyz + 1e-3 * pixel.normal), pixel.size > 0.0);
        textureStore(occlusion_out, thread.xy, dithered(vec4f(bent, select(1.0, saturate(mean[0].w), known)), thread.xy));
    }
    if has_shadows() {
        textureStore(shadows_out, thread.xy, dithered(select(vec4f(1.0), saturate(mean[1]), known), thread.xy));
    }
    if params.remembered != 0u {
        textureStore(weights_out, thread.xy, vec4f(seen.weight));
    }
}
