// Lights each chosen surfel with one shadow ray and one bounce ray. The bounce ray reads the last frame's
// radiance, so every frame adds a bounce.

var<uniform> params: InjectParams;
var<storage, read_write> surfaces: array<Surface>;
var<storage, read_write> radiance: array<u32>;

// Three mantissas of 16 bits, their exponent, and an age in frames.
fn pack_light(light: vec3f, age: u32) -> vec2u {
    let parts = share_exponent(light, 16u, 0.5);
    return vec2u(parts.x | (parts.y << 16u), parts.z | (parts.w << 16u) | (min(age, 255u) << 24u));
}

fn unpack_light(words: vec2u) -> vec3f {
    return apply_exponent(vec4u(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, (words.y >> 16u) & 0xffu), 16u);
}

// Frames to average over. An error in a room of albedo a shrinks by (1 - a) / frames each frame, so
// the average stays short until the bounces have built up, and only then grows to remove noise.
fn averaged_frames(age: u32) -> f32 {
    return max(1.0 + f32(age) / 16.0, 0.5 * f32(age) - 16.0);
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

@compute @workgroup_size(SURFEL_THREADS)
fn light_surfels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = folded_group(group) * SURFEL_THREADS + lane;
    let counts = 2u * params.surfel_capacity;
    if slot >= radiance[counts + params.turn] {
        return;
    }
    let entry = radiance[counts + 2u + slot];
    let index = entry & ~JUST_VOXELIZED;
    let surfel = surfels[index];
    let level = cell_level(surfel.cell);
    let face = surfel_face(surfel);
    let seed = hash3(vec3u(surfel.cell, face, surfel.links.x ^ surfel.links.y));
    // A surfel that is lit out of turn takes a ray from far along the sequence.
    let frame = params.frame + surfel.cell / BRICK_CELLS;
    let turn = frame / params.period + (frame % params.period) * 0x5555u;
    let for_bounce = lattice_point(turn, seed);
    let for_light = lattice_point(turn, hash3(seed));
    let jitter = unit_floats(hash3(seed + params.frame));

    // One of its faces stands for the surfel this frame.
    let link = 4 * cell_place(surfel.cell) + part_place(nth_part(surfel.links, u32(for_bounce.z * f32(count_parts(surfel.links)))));
    let up = axis_step(face / 2u);
    let node = link + up * i32(face & 1u);
    if level < clipmap.finest || !level_holds(level, node, 0) {
        return;
    }
    let surface = surfaces[index];
    let normal = normalize(vec3f(surface.normal + node - link) - vec3f(up) * 0.5);
    let on_face = vec3f(link) + select(jitter, vec3f(1.0), up != vec3i());
    let position = world_point(level, on_face);
    let start = approach(level, node, on_face + (2.0 * staircase_height(normal) - 0.5) * normal, 2u);

    var reservoir = Reservoir(LightSample(), 0.0, dot(jitter, vec3f(up)));
    offer_punctual(&reservoir, position, normal, 1.0 / clipmap.levels[level].scale, for_light.y);
    offer_sampled(&reservoir, position, normal, for_light);
    let direct = shadowed_light(reservoir, position, start);

    // The bounce ray is far noisier than the shadow ray and its light changes more slowly, so it has a
    // longer average of its own.
    let age = surface.light.y >> 24u;
    let calm = min(age, params.calm_frames);
    var bounced = vec3f();
    if params.bounces != 0u {
        let direction = cosine_direction(normal, for_bounce.xy);
        let found = find_surfel(start, direction);
        bounced = unpack_light(surface.light);
        if age == 0u || !is_new(found.surfel) {
            let arriving = found_light(found, direction, lights.older_radiance);
            // Surfels on a moving object die young, but the bounces around them have long built up.
            let among_settled = (entry & JUST_VOXELIZED) != 0u && params.calm_frames >= CAUGHT_UP;
            let lived = min(f32(age + params.period), averaged_frames(IN_MOTION)) * f32(among_settled);
            bounced = blended(bounced, arriving, min(max(averaged_frames(calm), lived), params.most_bounce_frames));
        }
    }
    surfaces[index].light = pack_light(bounced, age + params.period);
    let albedo = vec3f(surface.albedo) / (f32(SUM_STEPS) * f32(max(surface.weight, 1u)));
    let before = unpack_rgbe(radiance[lights.older_radiance + index]);
    let reflected = blended(before, albedo * (direct + bounced), min(0.5 * (f32(calm) - f32(IN_MOTION)), params.most_bounce_frames - 3.0));
    radiance[lights.newest_radiance + index] = pack_rgbe_dithered(reflected, for_light.z);
}

// One that has no light yet, as many have on a moving object. To count it as black would darken the room.
fn is_new(surfel: u32) -> bool {
    return surfel != NO_SURFEL && surfel != 0u && radiance[lights.older_radiance + surfel] == 0u;
}

fn blended(before: vec3f, now: vec3f, frames: f32) -> vec3f {
    let share = f32(params.period) / max(frames, f32(params.period));
    return before * (1.0 - share) + sound_light(now) * share;
}
