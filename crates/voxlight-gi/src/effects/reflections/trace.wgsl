// Voxels say how far a glossy ray goes. The screen then says exactly what it meets, if it shows it.
// The importer defines `trace_glossy`.

import crate::math::GLOSSY;
import crate::world::cache::INTERPOLATION;
import self::SCREEN_RAY;

var surfaces_out: texture_storage_2d<rgba32uint, write>;
var traced_out: texture_storage_2d<rgba16float, write>;

// A highlight that is seen in a reflection is at least this rough, or it would sparkle.
const REFLECTED_ROUGHNESS = 0.25;

struct Met {
    light: vec3f,
    on_screen: ScreenHit,
    is_from_voxels: bool,
}

fn voxel_light(pixel: Pixel, hit: Hit, weight: vec3f, direction: vec3f, origin: vec3f) -> vec3f {
    var surfel = NO_SURFEL;
    if hit.blocked {
        surfel = hit_surfel(hit);
    }
    if pixel.roughness < CLEAR_ROUGHNESS && surfel == NO_SURFEL {
        return weight * sky_detail(direction);
    }
    if pixel.roughness < CLEAR_ROUGHNESS && surfel != 0u {
        return weight * interpolated_light(hit, surfel, origin, direction, unit_floats(hash3(bitcast<vec3u>(direction))));
    }
    return specular_light(Found(surfel, 0.0, weight), direction, params.view.cache_frame).radiance;
}

fn follow_reflection(pixel: Pixel, first: RayStart, direction: vec3f) -> Met {
    var start = first;
    var origin = pixel.position + pixel.size * pixel.normal;
    var hit: Hit;
    var weight = vec3f(1.0);
    var found: ScreenHit;
    // A ray may clip the voxels of an outline that the screen shows it to clear. Then it goes on.
    for (var segment = 0u; segment < 2u; segment++) {
        let exit = ray_exit(start, direction);
        let passage = trace_glossy(start, exit);
        hit = passage.hit;
        weight *= passage.weight;
        if !has_picture() || (hit.blocked && hit.face == NO_FACE) {
            break;
        }
        let voxel = 1.0 / clipmap.levels[min(max(hit.level, start.level), clipmap.coarsest)].scale;
        let end = select(exit, hit_position(hit), hit.blocked) - params.view.camera;
        let distance = max(dot(end - origin, direction), 0.0);
        found = trace_screen(origin, direction, distance, voxel);
        if !hit.blocked || !found.ends_in_open || segment == 1u {
            break;
        }
        origin += (distance + OVERSHOOT * voxel) * direction;
        start = start_from_view(params.view.camera + origin, vec3f(), toward_viewer(origin));
    }
    if found.pixel.size > 0.0 {
        let previous = reproject(found.pixel, pixel_origin(found.pixel));
        if any(previous.weights > vec4f()) {
            return Met(weight * previous_light(previous), found, false);
        }
    }
    return Met(params.view.exposure * voxel_light(pixel, hit, weight, direction, world_point(min(start.level, clipmap.coarsest), start.point)), found, hit.blocked);
}

// What a white metal reflects of the punctual lights.
fn highlight(pixel: Pixel, start: RayStart, to_viewer: vec3f, random: vec2f) -> vec3f {
    let position = params.view.camera + pixel.position;
    var reservoir = Reservoir(LightSample(), 0.0, random.x);
    offer_punctual(&reservoir, vec2u(0u, lights.punctual), position, pixel.normal, pixel.size, random.y);
    let to_light = reservoir.kept.direction;
    let across = cross(pixel.normal, normalize(to_viewer + to_light));
    let roughness = max(pixel.roughness, REFLECTED_ROUGHNESS);
    let lobe = ggx_distribution(roughness * roughness, dot(across, across))
        * smith_visibility(roughness * roughness, dot(pixel.normal, to_viewer), dot(pixel.normal, to_light));
    return sanitized(params.view.exposure * PI * lobe * shadowed_light(reservoir, position, start));
}

// Lobes differ too much for probes to share one pattern. The second bounce must be unrelated to the first.
fn lattice_shift(place: vec2u, bounce: u32) -> vec3u {
    return select(hash3(vec3u(place, bounce)), kronecker_shift(vec3u(place, 0u)) + OFF_AXIS, bounce == 0u);
}

// A metal looks different from each side, so where a ray meets one the screen's colour is no answer.
// The light, and in w what the ray counts for, negated if that light is as coarse as the voxels.
fn sharp_light(first: Pixel, place: vec2u) -> vec4f {
    var pixel = first;
    var to_viewer = toward_viewer(pixel.position);
    var tint = vec3f(1.0);
    var light = vec3f();
    var weight = 1.0;
    for (var bounce = 0u; bounce < 2u; bounce++) {
        let random = lattice_point(params.view.sequence, lattice_shift(place, bounce));
        let start = start_from_view(params.view.camera + pixel.position, pixel.normal, toward_viewer(pixel.position));
        if bounce == 1u {
            light = highlight(pixel, start, to_viewer, random.zy);
        }
        let direction = glossy_ray(pixel.normal, to_viewer, pixel.roughness, random.xy * vec2f(1.0 - tail_share(pixel), 1.0));
        if bounce == 0u {
            weight = glossy_weight(pixel.normal, to_viewer, direction, pixel.roughness, metal_at(pixel.place).a);
        }
        let met = follow_reflection(pixel, start, direction);
        let finish = metal_at(met.on_screen.pixel.place);
        if bounce == 1u || met.on_screen.pixel.size <= 0.0 || finish.a * sharpness(met.on_screen.pixel.place) <= random.z {
            light += met.light;
            weight *= select(1.0, -1.0, met.is_from_voxels && bounce == 0u);
            break;
        }
        pixel = met.on_screen.pixel;
        to_viewer = -direction;
        tint = mix(finish.rgb, vec3f(1.0), schlick_weight(dot(pixel.normal, to_viewer)));
    }
    return vec4f(as_half(tint * light), weight);
}

@compute @workgroup_size(TILE, TILE)
fn trace_reflections(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.view.probes) {
        return;
    }
    let place = nearest_sample(min(thread.xy * params.view.probe_spacing + params.view.probe_offset, params.view.viewport - 1u));
    let pixel = read_pixel(place);
    if pixel.size <= 0.0 || sharpness(place) == 0.0 {
        textureStore(surfaces_out, thread.xy, vec4u());
        return;
    }
    textureStore(surfaces_out, thread.xy, pack_probe(pixel));
    textureStore(traced_out, thread.xy, sharp_light(pixel, thread.xy));
}
