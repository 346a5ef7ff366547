// Kajiya 1986, "The Rendering Equation". Each vertex sends a ray to a punctual light, one to an
// emitter or the sky, and one along its BSDF that carries the path on. All pass through glass.

import crate::scene::BSDF;
import crate::scene::NEAREST;
import self::SOURCES;
import voxlight_gi::AREA;
import const self::TILE;
import struct self::PathParams;

var<uniform> params: PathParams;
var<storage> lights: array<PunctualLight>;
var radiance: texture_storage_2d<rgba32float, write>;

const MAX_BOUNCES = 64u;
// Before this bounce no path is ended by chance.
const FIRST_ROULETTE = 3u;
// With more punctual lights than this, each vertex weighs a different subset.
const MAX_CANDIDATES = 64u;
// Or the reflection in a pane would be too seldom drawn.
const MAX_PASSING_CHANCE = 0.85;

var<private> pixel_seed: u32;
var<private> draws: u32;

fn next_seed() -> u32 {
    draws++;
    return mix_bits(pixel_seed + draws * 0x9e3779b9u);
}

// This frame's point of Sobol's sequence, shuffled and scrambled anew for each draw of each pixel.
// Burley 2020, "Practical Hash-based Owen Scrambling".
fn draw_bits() -> vec2u {
    let seed = next_seed();
    let index = shuffled_frame(seed);
    // The second dimension's matrix is Pascal's triangle, modulo 2.
    var second = index ^ (index >> 16u);
    second ^= (second & 0xff00ff00u) >> 8u;
    second ^= (second & 0xf0f0f0f0u) >> 4u;
    second ^= (second & 0xccccccccu) >> 2u;
    second ^= (second & 0xaaaaaaaau) >> 1u;
    return reverseBits(vec2u(permute_upward(index + mix_bits(seed)), permute_upward(second + mix_bits(~seed))));
}

fn draw_pair() -> vec2f {
    let bits = draw_bits();
    return vec2f(unit_interval(bits.x), unit_interval(bits.y));
}

// Stands in for the pixel where alpha is drawn, so that each ray of a path draws for itself.
fn ray_key() -> vec2u {
    return vec2u(next_seed(), 0u);
}

fn brightness(color: vec3f) -> f32 {
    return color.r + color.g + color.b;
}

// The BSDF times the cosine.
fn reflectance(surface: Surface, bsdf: Bsdf, to_light: vec3f) -> vec3f {
    let cosine = incident_cosine(surface, to_light);
    if cosine <= 0.0 {
        return vec3f();
    }
    return evaluate_bsdf(bsdf, surface, to_light, false) * cosine;
}

// Of drawing GGX's visible normals, a cosine lobe in front, one behind, and passing straight on.
fn lobe_chances(bsdf: Bsdf) -> vec4f {
    let lobes = vec3f(brightness(bsdf.brdf.specular_albedo), brightness(bsdf.brdf.diffuse_albedo), brightness(bsdf.diffused));
    let scattered = brightness(lobes);
    let passing = min(brightness(bsdf.passed) / max(brightness(bsdf.passed) + scattered, 1e-20), select(1.0, MAX_PASSING_CHANCE, scattered > 0.0));
    return vec4f(lobes / max(scattered, 1e-20) * (1.0 - passing), passing);
}

fn bsdf_density(surface: Surface, bsdf: Bsdf, direction: vec3f) -> f32 {
    let alpha = bsdf.brdf.roughness * bsdf.brdf.roughness;
    let across = cross(surface.normal, normalize_or(surface.to_viewer + direction, surface.normal));
    let glossy = ggx_distribution(alpha, dot(across, across)) / (2.0 * (bsdf.brdf.nv + smith_root(alpha, bsdf.brdf.nv)));
    let cosine = dot(surface.normal, direction);
    return dot(lobe_chances(bsdf).xyz, vec3f(glossy * f32(cosine > 0.0), saturate(cosine) / PI, saturate(-cosine) / PI));
}

// Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering".
fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = min(other / own, 1e15);
    return 1.0 / (1.0 + ratio * ratio);
}

// One shadow ray, to a light that is drawn in proportion to what it would add.
fn punctual_light(surface: Surface, bsdf: Bsdf) -> vec3f {
    let stride = (frame.light_count + MAX_CANDIDATES - 1u) / MAX_CANDIDATES;
    var random = draw_pair();
    let on_light = draw_pair();
    var total = 0.0;
    var kept: Arrival;
    for (var light = u32(random.x * f32(stride)); light < frame.light_count; light += stride) {
        var arrival = sampled_arrival(lights[light], surface.position, on_light);
        arrival.irradiance *= reflectance(surface, bsdf, arrival.to_light);
        let weight = brightness(arrival.irradiance);
        if weight > 0.0 {
            total += weight;
            let chance = weight / total;
            if random.y < chance {
                kept = arrival;
                random.y /= chance;
            } else {
                random.y = (random.y - chance) / max(1.0 - chance, 1e-9);
            }
        }
    }
    begin_shadow_ray();
    if total == 0.0 || any_surface(Ray(origin_toward(surface, kept.to_light), kept.to_light), kept.distance * SHORT_OF_LIGHT, ray_key()).x != 0u {
        return vec3f();
    }
    return passed_light * kept.irradiance / brightness(kept.irradiance) * total * f32(stride);
}

// Textures are read at full detail, since paths filter them by their number.
fn surface_at(ray: Ray, seen: vec2u) -> Surface {
    if seen.x == 0u {
        var sky: Surface;
        sky.emission = sky_radiance(ray.direction);
        return sky;
    }
    return surface_along(ray, ray, ray, seen);
}

// The emission that a ray brings from the source that it is aimed at.
fn aimed_light(first: Ray, aimed: vec2u, key: vec2u) -> vec3f {
    var ray = first;
    var passed = vec3f(1.0);
    for (var layer = 0u; layer < MAX_LAYERS && any(passed > vec3f()); layer++) {
        let seen = nearest_surface(ray, 1e30, false, key);
        let is_aimed = all(seen == aimed);
        if !is_aimed && (seen.x == 0u || instances[seen.x - 1u].is_clear == 0u) {
            break;
        }
        let surface = surface_at(ray, seen);
        if is_aimed {
            return passed * surface.emission;
        }
        passed *= make_bsdf(surface).passed;
        ray.origin = origin_toward(surface, ray.direction);
    }
    return vec3f();
}

fn source_light(surface: Surface, bsdf: Bsdf, at_sky: bool) -> vec3f {
    let aim = aim_at_source(surface.ray_origin, draw_bits(), at_sky, draw_pair());
    let reflected = reflectance(surface, bsdf, aim.direction);
    let ray = Ray(origin_toward(surface, aim.direction), aim.direction);
    let density = source_density(ray, aim.seen);
    let key = ray_key();
    if !(density > 0.0) || all(reflected == vec3f()) {
        return vec3f();
    }
    let weight = power_heuristic(density, bsdf_density(surface, bsdf, aim.direction)) / density;
    return aimed_light(ray, aim.seen, key) * reflected * weight;
}

fn shown_lobes(whole: Bsdf) -> Bsdf {
    var bsdf = whole;
    bsdf.diffused *= params.diffuse;
    bsdf.brdf.diffuse_albedo *= params.diffuse;
    bsdf.brdf.specular_albedo *= params.specular;
    bsdf.brdf.f0 *= params.specular;
    bsdf.brdf.f90 *= params.specular;
    return bsdf;
}

fn path_light(first: Surface) -> vec3f {
    var surface = first;
    var light = first.emission * params.direct;
    var throughput = vec3f(1.0);
    // Whether the path has only passed straight on so far. If not, the ray that it last scattered into.
    var is_in_view = true;
    var scattered: Ray;
    var density = 0.0;
    for (var bounce = 0u; bounce < MAX_BOUNCES; bounce++) {
        // What a vertex draws must not depend on which rays those before it went without.
        draws = 16u * bounce;
        let choices = draw_pair();
        let turn = draw_pair();
        let survival = draw_pair().x;
        let key = ray_key();
        var bsdf = make_bsdf(surface);
        light += throughput * punctual_light(surface, bsdf) * select(1.0, params.direct, is_in_view);
        if is_in_view {
            bsdf = shown_lobes(bsdf);
        }
        if has_sources() {
            draws = 16u * bounce + 8u;
            light += throughput * source_light(surface, bsdf, choices.x < sky_share());
        }

        let chances = lobe_chances(bsdf);
        var direction = -surface.to_viewer;
        if choices.y >= 1.0 - chances.w {
            throughput *= bsdf.passed / chances.w;
        } else {
            direction = cosine_direction(surface.normal * select(1.0, -1.0, choices.y >= 1.0 - chances.w - chances.z), turn);
            if choices.y < chances.x {
                direction = glossy_direction(surface.normal, surface.to_viewer, bsdf.brdf.roughness, turn);
            }
            // A facet's reflection that goes below the surface is lost, not transmitted.
            let is_lost = choices.y < chances.x && dot(surface.normal, direction) <= 0.0;
            density = bsdf_density(surface, bsdf, direction);
            throughput *= f32(!is_lost) * reflectance(surface, bsdf, direction) / max(density, 1e-20);
            scattered = Ray(origin_toward(surface, direction), direction);
            is_in_view = false;
        }
        let strength = max(throughput.r, max(throughput.g, throughput.b));
        let chance = select(f32(strength > 0.0), min(strength, 0.95), bounce >= FIRST_ROULETTE);
        if !(survival < chance) {
            break;
        }
        throughput /= chance;
        let ray = Ray(origin_toward(surface, direction), direction);
        let seen = nearest_surface(ray, 1e30, false, key);
        surface = surface_at(ray, seen);
        if is_in_view {
            surface = as_seen(surface);
            light += throughput * surface.emission * params.direct;
        } else if any(surface.emission > vec3f()) {
            light += throughput * surface.emission * power_heuristic(density, source_density(scattered, seen));
        }
        if seen.x == 0u {
            break;
        }
    }
    return light;
}

@compute @workgroup_size(TILE, TILE)
fn trace_paths(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(pixel >= frame.size) {
        return;
    }
    pixel_seed = hash3(thread).x;
    let opaque = textureLoad(visibility, pixel, 0).xy;
    let sight = sight_at(pixel, opaque);
    let clear = first_clear(sight, pixel);
    let seen = select(opaque, clear, clear.x != 0u);
    var color = sky_radiance(sight.ray.direction) * params.direct;
    if seen.x != 0u {
        color = path_light(visible_surface(pixel, vec2u(1u), seen));
    }
    textureStore(radiance, pixel, usable_texel(color));
}
