// Kajiya 1986, "The Rendering Equation". Each vertex sends a ray to a punctual light, one to an
// emitter or the sky, and one along its BSDF that carries the path on. All pass through glass.
// It only lists them in `rays`, for the kernel to trace.

import crate::scene::BSDF;
import crate::scene::SIGHT;
import self::DRAWS;
import self::SOURCES;
import voxlight_gi::AREA;
import struct self::PathParams;

var<uniform> params: PathParams;
var<storage> lights: array<PunctualLight>;

const MAX_BOUNCES = 64u;
// Before this bounce, roulette spares a path that has this share of the throughput that it set out with.
const FULL_ROULETTE = 3u;
const SPARED_SHARE = 0.5;
// A shadow ray plays it too, if it would add less than this share to its path's light so far.
const FAINT_SHARE = 0.25;
// With more punctual lights than this, each vertex weighs a different subset.
const MAX_CANDIDATES = 64u;
// Or the reflection in a pane would be too seldom drawn.
const MAX_PASSING_CHANCE = 0.85;

struct Path {
    bounce: u32,
    // The ray that it last took, and the triangle that this met.
    ray: Ray,
    seen: vec2u,
    light: vec3f,
    // Zero once it has ended.
    throughput: vec3f,
    // Its greatest channel after the first vertex.
    first_strength: f32,
    // Whether it has only passed straight on so far. If not, where it last scattered, and the density of that.
    is_in_view: bool,
    scattered_at: vec3f,
    density: f32,
}

// It brings `light` if what it finds is `aimed`.
struct PathRay {
    ray: Ray,
    reach: f32,
    shadow_reach: f32,
    key: u32,
    aimed: vec2u,
    light: vec3f,
}

var<private> path: Path;
// The one that carries the path on comes last.
var<private> rays: array<PathRay, 3>;
var<private> ray_count: u32;

fn begin_path(ray: Ray, seen: vec2u) {
    path = Path(0u, ray, seen, vec3f(), vec3f(1.0), 1.0, true, vec3f(), 0.0);
}

fn send(ray: PathRay) {
    rays[ray_count] = ray;
    ray_count++;
}

fn brightness(color: vec3f) -> f32 {
    return color.r + color.g + color.b;
}

fn send_shadow_ray(ray: PathRay, survival: f32) {
    let chance = select(1.0, min(brightness(ray.light) / max(FAINT_SHARE * brightness(path.light), 1e-30), 1.0), path.bounce > 0u);
    if survival < chance && any(ray.light > vec3f()) {
        var survivor = ray;
        survivor.light /= chance;
        send(survivor);
    }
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
fn send_to_punctual_light(surface: Surface, bsdf: Bsdf, survival: f32) {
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
    let shown = select(1.0, params.direct, path.is_in_view);
    if total * shown > 0.0 {
        let light = path.throughput * kept.irradiance / brightness(kept.irradiance) * total * f32(stride);
        let reach = kept.distance * SHORT_OF_LIGHT;
        send_shadow_ray(PathRay(Ray(origin_toward(surface, kept.to_light), kept.to_light), reach, reach, next_seed(), vec2u(), light), survival);
    }
}

// The ray has to meet the very triangle that it is aimed at, so that of two in one place only one shines.
fn send_to_source(surface: Surface, bsdf: Bsdf, at_sky: bool, survival: f32) {
    let aim = aim_at_source(surface.ray_origin, draw_bits(), at_sky, draw_pair());
    let reflected = reflectance(surface, bsdf, aim.direction);
    let ray = Ray(origin_toward(surface, aim.direction), aim.direction);
    let density = source_density(ray, aim.seen);
    if !(density > 0.0) || all(reflected == vec3f()) {
        return;
    }
    var emission: vec3f;
    var shadow_reach = FAR;
    if at_sky {
        emission = sky_radiance(ray.direction);
    } else {
        let emitter = surface_along(ray, ray, ray, aim.seen);
        emission = emitter.emission;
        shadow_reach = SHORT_OF_LIGHT * distance(emitter.position, ray.origin);
    }
    let weight = power_heuristic(density, bsdf_density(surface, bsdf, aim.direction)) / density;
    let light = path.throughput * emission * reflected * weight;
    send_shadow_ray(PathRay(ray, 2.0 * shadow_reach, shadow_reach, next_seed(), aim.seen, light), survival);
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

// Draws the direction in which the path leaves `surface`.
fn scatter(surface: Surface, bsdf: Bsdf, choice: f32, turn: vec2f) {
    let chances = lobe_chances(bsdf);
    var direction = -surface.to_viewer;
    if choice >= 1.0 - chances.w {
        path.throughput *= bsdf.passed / chances.w;
    } else {
        direction = cosine_direction(surface.normal * select(1.0, -1.0, choice >= 1.0 - chances.w - chances.z), turn);
        if choice < chances.x {
            direction = glossy_direction(surface.normal, surface.to_viewer, bsdf.brdf.roughness, turn);
        }
        // A facet's reflection that goes below the surface is lost, not transmitted.
        let is_lost = choice < chances.x && dot(surface.normal, direction) <= 0.0;
        path.density = bsdf_density(surface, bsdf, direction);
        path.throughput *= f32(!is_lost) * reflectance(surface, bsdf, direction) / max(path.density, 1e-20);
        path.scattered_at = origin_toward(surface, direction);
        path.is_in_view = false;
    }
    path.ray = Ray(origin_toward(surface, direction), direction);
}

// Arvo and Kirk 1990, "Particle Transport and Image Synthesis". Strength is measured against the
// path's own start, since noise shows as much on a dark surface as on a light one.
fn play_roulette(survival: f32) {
    let strength = max(path.throughput.r, max(path.throughput.g, path.throughput.b));
    if path.bounce == 0u {
        path.first_strength = min(strength, 1.0);
    }
    let share = strength / max(path.first_strength, 1e-30);
    let chance = select(min(share / SPARED_SHARE, 1.0), min(share, 0.95), path.bounce >= FULL_ROULETTE);
    path.throughput = select(vec3f(), path.throughput / chance, survival < chance && path.bounce < MAX_BOUNCES);
}

fn goes_on() -> bool {
    return any(path.throughput > vec3f());
}

// Adds what is emitted where the path's ray ends.
fn add_emission(emission: vec3f) {
    if path.is_in_view {
        path.light += path.throughput * emission * params.direct;
    } else if any(emission > vec3f()) {
        let other = source_density(Ray(path.scattered_at, path.ray.direction), path.seen);
        path.light += path.throughput * emission * power_heuristic(path.density, other);
    }
}

// Past the first vertex textures are read at full detail, since paths filter them by their number.
fn vertex_surface(pixel: vec2u) -> Surface {
    var beside = array(path.ray, path.ray);
    if path.bounce == 0u {
        beside = array(camera_ray(vec2f(pixel) + vec2f(1.5, 0.5)), camera_ray(vec2f(pixel) + vec2f(0.5, 1.5)));
    }
    let surface = surface_along(path.ray, beside[0], beside[1], path.seen);
    if path.is_in_view {
        return as_seen(surface);
    }
    return surface;
}

// Shades the triangle that the path has come to, and lists the rays that leave it.
fn visit_vertex(pixel: vec2u) {
    let surface = vertex_surface(pixel);
    add_emission(surface.emission);
    // What a vertex draws must not depend on which rays those before it went without.
    draws = 16u * path.bounce;
    let choices = draw_pair();
    let turn = draw_pair();
    let survival = draw_pair();
    let key = next_seed();
    var bsdf = make_bsdf(surface);
    send_to_punctual_light(surface, bsdf, survival.y);
    if path.is_in_view {
        bsdf = shown_lobes(bsdf);
    }
    if has_sources() {
        draws = 16u * path.bounce + 8u;
        send_to_source(surface, bsdf, choices.x < sky_share(), survival.y);
    }
    scatter(surface, bsdf, choices.y, turn);
    play_roulette(survival.x);
    path.bounce++;
    if goes_on() {
        send(PathRay(path.ray, FAR, 0.0, key, vec2u(), vec3f()));
    }
}
