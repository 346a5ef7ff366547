// How much of its surroundings, and of each light, a surface can see.

// Occlusion, then below it the shadows.
var traced: texture_2d<f32>;
var filtered: texture_2d<u32>;
var earlier_occlusion: texture_2d<f32>;
var earlier_shadows: texture_2d<f32>;
var earlier_weights: texture_2d<f32>;
var surfaces_out: texture_storage_2d<rgba32uint, write>;
var traced_out: texture_storage_2d<rgba16float, write>;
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

// Probes that are averaged along each axis. Shadows have edges, so they always take 2.
fn occlusion_run() -> u32 {
    return select(2u, 4u, is_changing());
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

// Occlusion and shadows take different threads, since a pass lasts as long as its slowest.
@compute @workgroup_size(TILE, TILE)
fn trace_visibility(@builtin(global_invocation_id) thread: vec3u) {
    let for_shadows = thread.y >= params.probes.y;
    let place = thread.xy - vec2u(0u, select(0u, params.probes.y, for_shadows));
    if any(place >= params.probes) || !select(has_occlusion(), has_shadows(), for_shadows) {
        return;
    }
    let pixel = probe_pixel(place);
    if for_shadows == has_shadows() {
        textureStore(surfaces_out, place, select(vec4u(), pack_probe(pixel), pixel.size > 0.0));
    }
    if pixel.size <= 0.0 {
        return;
    }
    let start = start_from_view(params.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
    let voxel = 1.0 / clipmap.levels[min(start.level, clipmap.coarsest)].scale;
    var sum = vec4f();
    for (var round = 0u; round < params.rounds; round++) {
        let random = pattern_random(place, select(occlusion_run(), 2u, for_shadows), params.rounds, round).xy;
        for (var channel = 0u; channel < select(1u, params.effects.shadow_count, for_shadows); channel++) {
            var ray = vec4f(cosine_direction(pixel.normal, random), params.effects.occlusion_radius);
            var value = vec4f(ray.xyz, 1.0);
            var wanted = true;
            if for_shadows {
                let light = params.effects.shadows[channel];
                ray = toward_light(light, pixel.position, random);
                // Stop clear of the staircase that stands for a bulb.
                ray.w -= 2.0 * voxel;
                value = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(channel));
                // A bumped normal may face away from a light that its neighbours see.
                wanted = light.is_used != 0u && dot(ray.xyz, pixel.normal) > -0.25;
            }
            if wanted && escapes(start, ray) {
                sum += value;
            }
        }
    }
    textureStore(traced_out, thread.xy, sum / f32(params.rounds));
}

// A tent of 3 × 3 probes weighs a run of 2 × 2 evenly, and a box of 4 × 4 a run of that size. The box
// has no middle, so it leans each way in turn.
@compute @workgroup_size(TILE, TILE)
fn filter_visibility(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w == 0u {
        return;
    }
    let own = unpack_probe(words);
    let tile = tile_size(own.position);
    let boxed = has_occlusion() && occlusion_run() == 4u;
    let lean = 2 * i32(params.sequence & 1u) - 1;
    var sums = Visibility();
    var totals = vec2f();
    for (var y = -1; y <= 1 + i32(boxed); y++) {
        for (var x = -1; x <= 1 + i32(boxed); x++) {
            let place = clamp(vec2i(thread.xy) + lean * vec2i(x, y), vec2i(), vec2i(params.probes) - 1);
            let other = textureLoad(probe_surfaces, place, 0);
            let tent = f32((2 - abs(x)) * (2 - abs(y)));
            let alike = select(likeness(unpack_probe(other), own.position, own.normal, tile), 0.0, other.w == 0u);
            let weights = alike * vec2f(select(tent, 1.0, boxed), tent);
            let shadows = textureLoad(traced, place + vec2i(0, i32(params.probes.y)), 0);
            sums += Visibility(textureLoad(traced, place, 0) * weights.x, shadows * weights.y);
            totals += weights;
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
    if has_occlusion() {
        mean[0] = earlier_value(earlier_occlusion, earlier);
    }
    if has_shadows() {
        mean[1] = earlier_value(earlier_shadows, earlier);
    }
    // Under an open sky, cosine-weighted rays have a mean length of 2/3.
    mean[0] = vec4f(mean[0].xyz * mean[0].w * (2.0 / 3.0), mean[0].w);
    return Seen(mean, earlier_value(earlier_weights, earlier).x * params.diffuse_kept);
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn resolve_visibility(thread: SampleThread) {
    let own = thread_sample(thread, params.viewport);
    if !own.exists {
        return;
    }
    let pixel = read_pixel(own.pixel);
    var seen = Seen();
    if pixel.size > 0.0 {
        let grid = probe_grid_point(own.pixel);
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
        textureStore(occlusion_out, own.texel, dithered(vec4f(bent, select(1.0, saturate(mean[0].w), known)), own.pixel));
    }
    if has_shadows() {
        textureStore(shadows_out, own.texel, dithered(select(vec4f(1.0), saturate(mean[1]), known), own.pixel));
    }
    if params.remembered != 0u {
        textureStore(weights_out, own.texel, vec4f(seen.weight));
    }
}
