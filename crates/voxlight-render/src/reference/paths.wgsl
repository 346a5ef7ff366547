// Kajiya 1986, "The Rendering Equation". Each vertex sends a ray to a punctual light, one to an
// emitter or the sky, and one along its BRDF that carries the path on.

import self::NEAREST;
import self::SOURCES;
import voxlight_gi::PUNCTUAL;
import voxlight_brdf::BRDF;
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

// The BRDF times the cosine. No light comes from under the triangle, however its normals lean.
fn reflectance(surface: Surface, brdf: Brdf, to_light: vec3f) -> vec3f {
    let cosine = dot(surface.normal, to_light);
    if cosine <= 0.0 || dot(surface.face_normal, to_light) <= 0.0 {
        return vec3f();
    }
    return evaluate_brdf(brdf, surface.normal, surface.to_viewer, to_light, false) * cosine;
}

fn specular_chance(brdf: Brdf) -> f32 {
    let specular = brightness(brdf.specular_albedo);
    return specular / max(specular + brightness(brdf.diffuse_albedo), 1e-20);
}

// Of the mixture of a cosine lobe and GGX's visible normals.
fn brdf_density(surface: Surface, brdf: Brdf, direction: vec3f) -> f32 {
    let alpha = brdf.roughness * brdf.roughness;
    let across = cross(surface.normal, normalize(surface.to_viewer + direction));
    let glossy = ggx_distribution(alpha, dot(across, across)) / (2.0 * (brdf.nv + smith_root(alpha, brdf.nv)));
    return mix(saturate(dot(surface.normal, direction)) / PI, glossy, specular_chance(brdf));
}

// Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering".
fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = min(other / own, 1e15);
    return 1.0 / (1.0 + ratio * ratio);
}

// One shadow ray, to a light that is drawn in proportion to what it would add.
fn punctual_light(surface: Surface, brdf: Brdf) -> vec3f {
    let stride = (frame.light_count + MAX_CANDIDATES - 1u) / MAX_CANDIDATES;
    var random = draw_pair();
    var total = 0.0;
    var kept: Arrival;
    for (var light = u32(random.x * f32(stride)); light < frame.light_count; light += stride) {
        var arrival = light_arrival(lights[light], surface.position);
        arrival.irradiance *= reflectance(surface, brdf, arrival.to_light);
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
    if total == 0.0 || any_surface(Ray(surface.ray_origin, kept.to_light), kept.distance * SHORT_OF_LIGHT, ray_key()).x != 0u {
        return vec3f();
    }
    return kept.irradiance / brightness(kept.irradiance) * total * f32(stride);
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

fn source_light(surface: Surface, brdf: Brdf, at_sky: bool) -> vec3f {
    let aim = aim_at_source(surface.ray_origin, draw_bits(), at_sky, draw_pair());
    let reflected = reflectance(surface, brdf, aim.direction);
    let ray = Ray(surface.ray_origin, aim.direction);
    let density = source_density(ray, aim.seen);
    let key = ray_key();
    if !(density > 0.0) || all(reflected == vec3f()) || any(nearest_surface(ray, key) != aim.seen) {
        return vec3f();
    }
    let weight = power_heuristic(density, brdf_density(surface, brdf, aim.direction)) / density;
    return surface_at(ray, aim.seen).emission * reflected * weight;
}

fn shown_lobes(whole: Brdf) -> Brdf {
    var brdf = whole;
    brdf.diffuse_albedo *= params.diffuse;
    brdf.specular_albedo *= params.specular;
    brdf.f0 *= params.specular;
    brdf.f90 *= params.specular;
    return brdf;
}

fn path_light(first: Surface) -> vec3f {
    var surface = first;
    var light = first.emission * params.direct;
    var throughput = vec3f(1.0);
    for (var bounce = 0u; bounce < MAX_BOUNCES; bounce++) {
        // What a vertex draws must not depend on which rays those before it went without.
        draws = 16u * bounce;
        let choices = draw_pair();
        let turn = draw_pair();
        let survival = draw_pair().x;
        let key = ray_key();
        var brdf = make_brdf(surface.base_color, surface.metallic, surface.roughness, surface.specular, dot(surface.normal, surface.to_viewer));
        light += throughput * punctual_light(surface, brdf) * select(1.0, params.direct, bounce == 0u);
        if bounce == 0u {
            brdf = shown_lobes(brdf);
        }
        if has_sources() {
            draws = 16u * bounce + 8u;
            light += throughput * source_light(surface, brdf, choices.x < sky_share());
        }

        var direction = cosine_direction(surface.normal, turn);
        if choices.y < specular_chance(brdf) {
            direction = glossy_direction(surface.normal, surface.to_viewer, brdf.roughness, turn);
        }
        let density = brdf_density(surface, brdf, direction);
        throughput *= reflectance(surface, brdf, direction) / max(density, 1e-20);
        let strength = max(throughput.r, max(throughput.g, throughput.b));
        let chance = select(f32(strength > 0.0), min(strength, 0.95), bounce >= FIRST_ROULETTE);
        if !(survival < chance) {
            break;
        }
        throughput /= chance;
        let ray = Ray(surface.ray_origin, direction);
        let seen = nearest_surface(ray, key);
        surface = surface_at(ray, seen);
        if any(surface.emission > vec3f()) {
            light += throughput * surface.emission * power_heuristic(density, source_density(ray, seen));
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
    let seen = textureLoad(visibility, pixel, 0).xy;
    var color = sky_radiance(normalize(camera_ray(vec2f(pixel) + 0.5).direction)) * params.direct;
    if seen.x != 0u {
        color = path_light(visible_surface(pixel, vec2u(1u), seen));
    }
    textureStore(radiance, pixel, usable_texel(color));
}
