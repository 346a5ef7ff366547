// Traces the two samples of each queued surfel. It reads no cached light. The importer defines `HAS_SHEETS`.

import crate::world::lights::LIGHTS;
import crate::world::trace::RAY_QUEUE;
import self::QUEUE;

// Steady lamps, changing ones, and emitters with the sky's bright spots each get a shadow ray. Were
// they to share one, a lamp that flickers behind a wall would change which of the others it goes to.
const LIGHT_KINDS = 3u;
const QUEUE_SLOTS = (1u + LIGHT_KINDS) * TURN_THREADS;
const QUEUE_STARTS = TURN_THREADS;

struct QueuedRay {
    slot: u32,
    direction: vec3f,
    // Of the bounce ray, only the end.
    way: ShadowRay,
    light: vec3f,
}

// The rays of this thread's sample. The first is its bounce ray.
var<private> own_rays: array<QueuedRay, 1u + LIGHT_KINDS>;
var<private> own_ray_count: u32;

fn add_ray(lane: u32, direction: vec3f, way: ShadowRay, light: vec3f) {
    own_rays[own_ray_count] = QueuedRay(queue_ray(lane, way.end), direction, way, light);
    own_ray_count++;
}

// The index of the set bit that has `skipped` below it.
fn nth_part(parts: vec2u, skipped: u32) -> u32 {
    let high = skipped >= countOneBits(parts.x);
    var rest = skipped - select(0u, countOneBits(parts.x), high);
    var word = select(parts.x, parts.y, high);
    var index = select(0u, 32u, high);
    for (var width = 16u; width > 0u; width /= 2u) {
        let below = countOneBits(word & ((1u << width) - 1u));
        if rest >= below {
            rest -= below;
            word >>= width;
            index += width;
        }
    }
    return index;
}

fn add_shadow_rays(lane: u32, position: vec3f, normal: vec3f, start: RayStart, random: vec4f) {
    let voxel = 1.0 / clipmap.levels[start.level].scale;
    let has_kind = vec3(lights.steady_punctual != 0u, lights.punctual != lights.steady_punctual, has_sampled_lights());
    for (var kinds = dot(vec3u(has_kind), vec3u(1u, 2u, 4u)); kinds != 0u; kinds &= kinds - 1u) {
        let kind = firstTrailingBit(kinds);
        var reservoir = Reservoir(LightSample(), 0.0, random.w);
        if kind < 2u {
            offer_punctual(&reservoir, select(steady_lights(), changing_lights(), kind == 1u), position, normal, voxel, random.y);
        } else {
            offer_sampled(&reservoir, position, normal, random.xyz);
        }
        if reservoir.total > 0.0 {
            add_ray(lane, reservoir.kept.direction, shadow_ray(reservoir.kept, position, start), offered_light(reservoir));
        }
    }
}

// The side of a surfel that a sample gathers light on.
struct Side {
    is_back: bool,
    links: vec2u,
    // Its share of the albedo, over the chance of choosing it.
    weight: vec3f,
    // What is left of the number that chose it.
    random: f32,
}

fn choose_side(index: u32, random: f32) -> Side {
    let sheet = sheet_of(index);
    if all(sheet.diffused == vec3f()) {
        return Side(false, surfels[index].links, vec3f(1.0), random);
    }
    let share = saturate(sheet.diffused / max(surface_albedo(surfaces[index]), vec3f(1e-6)));
    let chance = clamp(luminance(share), 0.1, 0.9);
    if random < chance {
        return Side(true, sheet.links, share / chance, min(random / chance, 0.999));
    }
    return Side(false, surfels[index].links, (1.0 - share) / (1.0 - chance), min((random - chance) / (1.0 - chance), 0.999));
}

// `number` is 0 for the witness. Returns the factor on all the light that its rays find.
fn queue_sample(lane: u32, index: u32, number: u32) -> vec3f {
    let surfel = surfels[index];
    let level = cell_level(surfel.cell);
    let face = surfel_face(surfel);
    let place = vec3u(cell_place(surfel.cell)) & vec3u((4u << clipmap.brick_bits) - 1u);
    let seed = hash3(vec3u(level, face, 0u));
    let for_bounce = lattice_point(number, seed + kronecker_shift(place));
    let for_light = lattice_point(number, seed + kronecker_shift(place.yzx).yzx);
    let jitter = unit_floats(hash3(vec3u(surfel.cell, face, number)));

    // One of its faces stands for the surfel.
    let side = choose_side(index, for_bounce.z);
    let link = 4 * cell_place(surfel.cell) + part_place(nth_part(side.links, u32(side.random * f32(count_parts(side.links)))));
    let up = axis_step(face / 2u);
    let node = link + up * i32((face & 1u) ^ u32(side.is_back));
    if !level_holds(level, node, 0) {
        return vec3f();
    }
    let normal = normalize(surface_normal(index) * select(1.0, -1.0, side.is_back) + vec3f(node - link) - vec3f(up) * 0.5);
    let on_face = vec3f(link) + select(jitter, vec3f(1.0), up != vec3i());
    let start = approach(level, node, on_face + (2.0 * staircase_height(normal) - 0.5) * clearance(normal) * normal, 2u);

    let plane = surface_plane(surfaces[index], link);
    let height = select(0.0, clamp(dot(plane, vec4f(on_face, 1.0)), -1.0, 1.0), plain_crossings(surfaces[index]) != 0u);
    let direction = cosine_direction(normal, for_bounce.xy);
    share_start(lane, start);
    // The sky and large emitters are found by this ray, so it is traced for a single bounce too.
    add_ray(lane, direction, ShadowRay(ray_exit(start, direction), 0u, vec3f()), vec3f());
    add_shadow_rays(lane, world_point(level, on_face - height * plane.xyz), normal, start, vec4f(for_light, dot(jitter, vec3f(up))));
    return side.weight;
}

// The queue's rays stop at glass, so those that met some are traced anew.
fn passage_of(ray: QueuedRay, gathers: bool) -> Passage {
    let hit = queued_hit(ray.slot);
    if HAS_SHEETS && hit.blocked && is_clear(hit_surfel(hit)) {
        return trace_passage(queued_start(ray.slot), ray.way.end, gathers);
    }
    return Passage(hit, vec3f(1.0));
}

fn traced_sample(weight: vec3f) -> TracedSample {
    var found = Found(0u, 0.0, vec3f());
    var direct = vec3f();
    // The directions that it comes from, times their luminance.
    var heading = vec3f();
    for (var i = 0u; i < own_ray_count; i++) {
        let ray = own_rays[i];
        let passage = passage_of(ray, i == 0u);
        var light: vec3f;
        if i == 0u {
            found = found_at(passage, queued_start(ray.slot));
            light = emitted_light(found, ray.direction);
        } else {
            light = ray.light * visibility_along(ray.way, passage);
        }
        direct += light;
        heading += luminance(light) * ray.direction;
    }
    let met = select(found.surfel, 0u, found.surfel == NO_SURFEL || params.bounces == 0u);
    let bounce = select(vec3f(1.0), own_rays[0].direction, own_ray_count != 0u);
    let directions = pack_normal(select(heading, bounce, all(heading == vec3f())), 8u) | (pack_normal(bounce, 8u) << 16u);
    return TracedSample(pack_rgbe(weight * direct), met, pack_rgbe(weight * found.weight), directions);
}

// Workgroups take witnesses and fresh samples by turns.
@compute @workgroup_size(TURN_THREADS)
fn trace_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) / params.sample_count * TURN_THREADS + lane;
    let which = folded_group(group) % params.sample_count;
    let has_turn = is_queued(slot);
    var weight = vec3f();
    clear_ray_queue(lane);
    if has_turn {
        let number = which * (1u + unpack_state(relight_queue.turns[slot].state).turns);
        weight = queue_sample(lane, relight_queue.turns[slot].surfel, number);
    }
    trace_ray_queue();
    if has_turn {
        relight_queue.turns[slot].samples[which] = traced_sample(weight);
    }
}
