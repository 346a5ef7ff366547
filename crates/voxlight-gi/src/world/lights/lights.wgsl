// Estimates the light that arrives at a point. Results are irradiance over pi: the mean incoming
// radiance, which a diffuse albedo multiplies.
//
// Emitters and bright spots of the sky get next-event estimation, and share their light with the rays
// that happen to find them by multiple importance sampling (MIS).

import crate::world::trace::PASSAGE;
import self::AREA;
import self::SKY;
import voxlight_voxel::pool::PATCHES;
import const self::PUNCTUAL_QUADS;

// With more punctual lights than this, each estimate weighs a different subset.
const MAX_CANDIDATES = 32u;
// Most points on an emitter face away or lie far off, and weighing one costs far less than a ray.
const EMITTER_CANDIDATES = 4u;
// A twentieth of a blurred spot's flux lies more than this many blurs from its middle.
const BLURRED_REACH = 20.0;
// What a ray meets that reaches the sky or its end.
const NO_SURFEL = 0xffffffffu;

struct LightSample {
    // What would arrive with nothing in the way, over the chance of drawing this sample.
    light: vec3f,
    direction: vec3f,
    // 0 for a light at infinity.
    distance: f32,
    // The side that an emitter shines from, or zero.
    normal: vec3f,
}

// Keeps one of many samples for the shadow ray, in proportion to its light. Talbot et al. 2005,
// "Importance Resampling for Global Illumination".
struct Reservoir {
    kept: LightSample,
    total: f32,
    // Uniform in [0, 1), and made so again after each choice.
    random: f32,
}

fn offer(reservoir: ptr<function, Reservoir>, candidate: LightSample) {
    let weight = luminance(sanitized(candidate.light));
    if weight > 0.0 {
        (*reservoir).total += weight;
        let chance = weight / (*reservoir).total;
        let random = (*reservoir).random;
        if random < chance {
            (*reservoir).kept = candidate;
            (*reservoir).random = random / chance;
        } else {
            (*reservoir).random = (random - chance) / max(1.0 - chance, 1e-9);
        }
    }
}

// A zero normal takes light from every side in full.
fn received(normal: vec3f, direction: vec3f) -> f32 {
    return select(saturate(dot(normal, direction)), 1.0, all(normal == vec3f()));
}

// `blur` is the size of the receiver. A lamp that is nearer its plane than that is taken to be so far
// from it, which spreads the same flux over a spot that samples can find. In the air, a lamp grows no
// brighter within it.
fn punctual_sample(index: u32, position: vec3f, normal: vec3f, blur: f32, random: vec2f) -> LightSample {
    let record = lights.first_punctual + PUNCTUAL_QUADS * index;
    let place = light_quad(record);
    let power = light_quad(record + 1u);
    let cone = light_quad(record + 2u);
    let width = light_quad(record + 3u);
    let height = light_quad(record + 4u);
    let source = PunctualLight(place.xyz, place.w, power.rgb, power.w, cone.xyz, cone.w, width.xyz, width.w, height.xyz, height.w);
    let arrival = sampled_arrival(source, position, random);
    let above = arrival.distance * dot(normal, arrival.to_light) + source.radius;
    var blurred = arrival;
    if above > 0.0 && above < blur && arrival.distance < BLURRED_REACH * blur {
        blurred = sampled_arrival(source, position - (blur - above) * normal, random);
    }
    let near = min((blurred.distance + source.radius) / blur, 1.0);
    let light = blurred.irradiance * (near * near * received(normal, blurred.to_light) / PI);
    return LightSample(light, arrival.to_light, arrival.distance * place.w, source.cone_axis * source.is_flat);
}

// Ranges of the punctual lights.
fn steady_lights() -> vec2u {
    return vec2u(0u, lights.steady_punctual);
}

fn changing_lights() -> vec2u {
    return vec2u(lights.steady_punctual, lights.punctual);
}

fn offer_punctual(reservoir: ptr<function, Reservoir>, range: vec2u, position: vec3f, normal: vec3f, blur: f32, random: f32) {
    let stride = (range.y - range.x + MAX_CANDIDATES - 1u) / MAX_CANDIDATES;
    let on_light = unit_floats(hash3(vec3u(bitcast<u32>(random)))).xy;
    for (var index = range.x + u32(random * f32(stride)); index < range.y; index += stride) {
        var candidate = punctual_sample(index, position, normal, blur, on_light);
        candidate.light *= f32(stride);
        offer(reservoir, candidate);
    }
}

// The first of `count` records whose cumulative chance, in w, is above `random`.
fn choose_record(first: u32, stride: u32, count: u32, random: f32) -> u32 {
    var low = 0u;
    var high = count - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if light_quad(first + stride * middle).w > random {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return first + stride * low;
}

// The share of an emitter's light that is left for rays to find; the rest is sampled. It follows
// the emitter's solid angle, like Veach and Guibas's power heuristic.
fn mis_weight(area: f32, distance: f32) -> f32 {
    let remoteness = 8.0 * distance * distance / max(area, 1e-30);
    return 1.0 / (1.0 + min(remoteness * remoteness, 1e30));
}

// An emitter's record: its instance, its patches, the chance of choosing it, the cumulative chance.
fn emitter_sample(position: vec3f, normal: vec3f, random: vec3f) -> LightSample {
    let record = choose_record(lights.first_emitter, 1u, lights.emitters, random.z);
    let instance = light_table[record].x;
    let patches = light_table[record].y;
    let point = emitter_point(instance, patches, random.xy);
    let corners = triangle_corners(instance, point.triangle, clipmap.reference);
    let weights = point.weights;
    let offset = corners * weights - position;
    let distance = length(offset);
    let direction = offset / distance;

    let material = instance_material(instance);
    var facing = 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (material_flags(material) & MATERIAL_DOUBLE_SIDED) != 0u && dot(facing, direction) > 0.0 {
        facing = -facing;
    }
    let paint = triangle_paint(instance, point.triangle);
    let glow = paint_for(MATERIAL_EMISSION_ON_SECOND_UVS, paint, instance, point.triangle);
    // One point stands for a part of the triangle, as one of several hundred that a pixel averages.
    // Patches are cut to the finest mip, and a coarser one would spread light beyond them.
    let glow_area = select(0.0, widest_sample(glow.uvs) / 16.0, patches == NO_PATCHES);
    let coverage = material_coverage(material, paint.uvs * weights, widest_sample(paint.uvs) / 16.0, (paint.colors * weights).a);
    let emitted = material_emission(material, glow.uvs * weights, glow_area) * coverage;
    let form = max(-dot(facing, direction), 0.0) * received(normal, direction) / (PI * distance * distance);
    // No ray finds what lies beyond the voxels.
    let is_in_reach = all(position + offset >= clipmap.least) && all(position + offset <= clipmap.greatest);
    let share = 1.0 - select(0.0, mis_weight(bitcast<f32>(instance_tag(instance)), distance), is_in_reach);
    return LightSample(emitted * form * share * point.triangles / light_quad(record).z, direction, distance, normalize(facing));
}

fn has_sampled_lights() -> bool {
    return lights.emitters + lights.spots != 0u;
}

// Emitters and spots of the sky: the lights that a host does not draw itself.
fn offer_sampled(reservoir: ptr<function, Reservoir>, position: vec3f, normal: vec3f, random: vec3f) {
    // Lavapipe 26.2 crashes if a kernel's first read of a uniform is in the condition of a loop.
    let candidates = select(0u, EMITTER_CANDIDATES, lights.emitters != 0u);
    for (var i = 0u; i < candidates; i++) {
        let share = 1.0 / f32(EMITTER_CANDIDATES);
        var candidate = emitter_sample(position, normal, vec3f((random.x + f32(i)) * share, fract(random.yz + f32(i) * vec2f(0.75, 0.25))));
        candidate.light *= share;
        offer(reservoir, candidate);
    }
    if lights.spots != 0u {
        let record = choose_record(lights.first_spot, 2u, lights.spots, random.x);
        let direction = light_quad(record).xyz;
        let light = light_quad(record + 1u).rgb * received(normal, direction) / PI;
        offer(reservoir, LightSample(light, direction, 0.0, vec3f()));
    }
}

// The light of all that was offered, were the kept sample in sight. The total must not be zero.
fn offered_light(reservoir: Reservoir) -> vec3f {
    return reservoir.kept.light * (reservoir.total / luminance(reservoir.kept.light));
}

fn shadowed_light(reservoir: Reservoir, position: vec3f, start: RayStart) -> vec3f {
    if reservoir.total > 0.0 {
        let ray = shadow_ray(reservoir.kept, position, start);
        return offered_light(reservoir) * visibility_along(ray, trace_passage(start, ray.end, false));
    }
    return vec3f();
}

struct ShadowRay {
    end: vec3f,
    // The finest that holds its end.
    level: u32,
    // As in its `LightSample`.
    normal: vec3f,
}

fn shadow_ray(light: LightSample, position: vec3f, start: RayStart) -> ShadowRay {
    var end = ray_exit(start, light.direction);
    var level = clipmap.coarsest;
    if light.distance > 0.0 {
        // Stop on the light's side of any wall, and clear of the staircase that stands for an emitter.
        let source = position + light.distance * light.direction;
        level = min(level_at(source, start.level, 0), level);
        end = world_point(level, air_near(level, level_point(level, source), light.normal * staircase_height(light.normal)).point);
    }
    return ShadowRay(end, level, light.normal);
}

fn visibility_along(ray: ShadowRay, passage: Passage) -> vec3f {
    let hit = passage.hit;
    if !hit.blocked {
        // A grazing ray may have gone on in a coarser level.
        return select(passage.weight, vec3f(), hit.level > ray.level && is_walled_off(hit.level, level_point(hit.level, ray.end)));
    }
    // An emitter can stand out of its own plane where it is about as thin as a voxel.
    let off_plane = abs(dot(hit_position(hit) - ray.end, ray.normal)) * clipmap.levels[hit.level].scale;
    if any(ray.normal != vec3f()) && off_plane < 1.5 && any(surface_emission(surfaces[hit_surfel(hit)]) > vec3f()) {
        return passage.weight;
    }
    return vec3f();
}

// What a ray met, how far it went, and the factor on the light there.
struct Found {
    surfel: u32,
    distance: f32,
    weight: vec3f,
}

fn find_surfel(start: RayStart, direction: vec3f) -> Found {
    return found_at(trace_passage(start, ray_exit(start, direction), true), start);
}

fn found_at(passage: Passage, start: RayStart) -> Found {
    let hit = passage.hit;
    if !hit.blocked {
        return Found(NO_SURFEL, 1e30, passage.weight);
    }
    return Found(hit_surfel(hit), distance(hit_position(hit), world_point(start.level, start.point)), passage.weight);
}

// What a diffuse ray gets straight from the sky or an emitter.
fn emitted_light(found: Found, direction: vec3f) -> vec3f {
    if found.surfel == NO_SURFEL {
        let sky = sky_texel(direction);
        return sky.rgb * sky.w * found.weight;
    }
    if lights.emitters != 0u && surface_emits(surfaces[found.surfel]) {
        return found.weight * surface_emission(surfaces[found.surfel]) * mis_weight(bitcast<f32>(surfaces[found.surfel].emitter_area), found.distance);
    }
    return vec3f();
}
