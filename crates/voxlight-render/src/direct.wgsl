// The light of lamps, with traced shadows.

import crate::scene::BSDF;
import crate::scene::TRACE;
import self::NEAR_LIGHTS;

var soft_shadows: texture_2d<f32>;
var blocking_instances: texture_storage_2d<r32uint, read_write>;
var blocking_triangles: texture_storage_2d<r32uint, read_write>;

// A pixel that more lights reach than this draws among them, and frames average the noise away.
const MAX_SHADOW_RAYS = 8u;

var<private> picks: array<u32, MAX_SHADOW_RAYS>;
// What each adds if nothing blocks it.
var<private> unshadowed: array<vec3f, MAX_SHADOW_RAYS>;
// The point of every area light that this frame takes.
var<private> on_light: vec2f;

// If so, `find_near_lights` must have run.
fn is_crowded() -> bool {
    return frame.light_count > MAX_SHADOW_RAYS;
}

fn arrival_at(light: u32, position: vec3f) -> Arrival {
    if IS_PLAIN {
        return light_arrival(lights[light], position);
    }
    return sampled_arrival(lights[light], position, on_light);
}

// The light's arrival, with its irradiance on the surface as it is tilted.
fn incidence(light: u32, weight: f32, surface: Surface) -> Arrival {
    var arrival = arrival_at(light, surface.position);
    arrival.irradiance *= weight * incident_cosine(surface, arrival.to_light);
    return arrival;
}

fn importance(arrival: Arrival) -> f32 {
    return dot(arrival.irradiance, vec3f(1.0));
}

struct Picking {
    count: u32,
    // Turns importance into chance, or is 0 if every light is taken.
    scale: f32,
}

fn chance(arrival: Arrival, scale: f32) -> f32 {
    return select(f32(importance(arrival) > 0.0), min(importance(arrival) * scale, 1.0), scale > 0.0);
}

// Systematic sampling: lights lie end to end, each as long as its chance, and a comb of unit pitch
// picks among them. A light with its share of the total or more is never missed.
fn pick_lights(surface: Surface, pixel: vec2u) -> Picking {
    // One number makes both draws, so that frames cover their pairs evenly.
    let draw = dither(pixel) * f32(max(faint_stride, 1u));
    let first = first_candidate(u32(draw));
    var total = 0.0;
    var reaching = 0u;
    for (var next = first; next.light < frame.light_count; next = next_candidate(next)) {
        let share = importance(incidence(next.light, next.weight, surface));
        total += share;
        reaching += u32(share > 0.0);
    }
    var picking = Picking(0u, select(0.0, f32(MAX_SHADOW_RAYS) / total, reaching > MAX_SHADOW_RAYS));
    var to_next_tooth = 1.0 - fract(draw);
    for (var next = first; next.light < frame.light_count; next = next_candidate(next)) {
        to_next_tooth -= chance(incidence(next.light, next.weight, surface), picking.scale);
        if to_next_tooth <= 0.0 && picking.count < MAX_SHADOW_RAYS {
            to_next_tooth += 1.0;
            picks[picking.count] = next.light;
            picking.count++;
        }
    }
    return picking;
}

// What shadowed a pixel in the last frame mostly still does, and one triangle costs far less than a
// search: Haines and Greenberg 1986, "The Light Buffer". Only a pixel's first ray is remembered.
fn is_shadowed(ray: Ray, reach: f32, pixel: vec2u, is_first: bool) -> bool {
    begin_shadow_ray();
    var last = 0u;
    if is_first {
        last = textureLoad(blocking_instances, pixel).x;
        let triangle = textureLoad(blocking_triangles, pixel).x;
        if last != 0u {
            let in_mesh = mesh_ray(last - 1u, ray);
            if triangle_blocks(last - 1u, triangle, in_mesh, axes_across(in_mesh.direction), reach, pixel) {
                return true;
            }
        }
    }
    let found = any_surface(ray, reach, pixel);
    if is_first && (found.x | last) != 0u {
        textureStore(blocking_instances, pixel, vec4u(found.x));
        textureStore(blocking_triangles, pixel, vec4u(found.y));
    }
    return found.x != 0u;
}

fn direct_light(surface: Surface, bsdf: Bsdf, own: Sample) -> vec3f {
    on_light = vec2f(independent_dither(own.pixel, 1u), independent_dither(own.pixel, 2u));
    var picking = Picking(frame.light_count, 0.0);
    if is_crowded() {
        picking = pick_lights(surface, own.pixel);
    }
    var reflected = vec3f();
    var rays = 0u;
    for (var pick = 0u; pick < picking.count; pick++) {
        var light = pick;
        var weight = 1.0;
        if is_crowded() {
            light = picks[pick];
            weight = candidate_weight(light);
        }
        let arrival = incidence(light, weight, surface);
        if importance(arrival) > 0.0 {
            let lobes = evaluate_bsdf(bsdf, surface, arrival.to_light, params.from_table != 0u);
            let added = lobes * arrival.irradiance / chance(arrival, picking.scale);
            let soft = params.soft_lights == vec4u(light);
            if any(soft) && !is_behind(surface, arrival.to_light) {
                reflected += added * dot(textureLoad(soft_shadows, own.texel, 0), vec4f(soft));
            } else {
                picks[rays] = light;
                unshadowed[rays] = added;
                rays++;
            }
        }
    }
    // Rays come last, so that all lanes trace together and the material holds no registers by then.
    for (var ray = 0u; ray < rays; ray++) {
        let arrival = arrival_at(picks[ray], surface.position);
        let origin = select(origin_toward(surface, arrival.to_light), surface.ray_origin, IS_PLAIN);
        if !is_shadowed(Ray(origin, arrival.to_light), arrival.distance * SHORT_OF_LIGHT, own.pixel, ray == 0u) {
            reflected += unshadowed[ray] * passed_light;
        }
    }
    return reflected;
}
